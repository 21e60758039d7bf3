/* Volatile, or the compiler links the C library's much larger memset. */
static void rho_zero(void *object, size_t size)
{
    volatile uint8_t *bytes = (volatile uint8_t *)object;
    while (size > 0) bytes[--size] = 0;
}
