#ifndef rho_copy
/* The size is a constant, so a small one becomes a few stores. */
RHO_INLINE void rho_zeros_for_bytes(void *target, size_t size)
{
    static const uint8_t zeros[16] = {0};
    if (size <= sizeof zeros) rho_copy(target, zeros, size);
    else __builtin_memset(target, 0, size);
}
#else
#define rho_zeros_for_bytes(target, size) __builtin_memset(target, 0, size)
#endif
