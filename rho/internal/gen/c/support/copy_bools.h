/* Works on bytes, since any value but zero is true on the wire, and a bool may hold only 0 or 1. */
#if defined(__thumb__) && !defined(__thumb2__)
/* On a Cortex-M0 a call is no shorter. */
__attribute__((always_inline))
#endif
static inline void rho_copy_bools(void *to, const void *from, size_t count)
{
    for (size_t i = 0; i < count; i++) ((uint8_t *)to)[i] = ((const uint8_t *)from)[i] != 0;
}
