/* Copies a size that is known only at run time. */
#ifndef rho_copy
static void rho_copy_items(void *to, const void *from, size_t size)
{
    const size_t blocks = size & ~(size_t)15;
    for (size_t i = blocks; i < size; i++) ((uint8_t *)to)[i] = ((const uint8_t *)from)[i];
    if (blocks > 0) rho_copy_blocks((uint8_t *)to, (const uint8_t *)from, blocks);
}
#else
#define rho_copy_items __builtin_memcpy
#endif
