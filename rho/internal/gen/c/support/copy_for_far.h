#if !defined(rho_copy) && defined(__thumb__) && !defined(__thumb2__)
/* On a Cortex-M0 a load or a store reaches only 31 bytes past a pointer. The empty statement
 * makes the compiler work out these two once, where it would work out each byte's address. */
RHO_INLINE void rho_copy_for_far(void *target, const void *source, size_t size)
{
    __asm__("" : "+r"(target), "+r"(source));
    rho_copy(target, source, size);
}
#else
#define rho_copy_for_far(target, source, size) rho_copy(target, source, size)
#endif
