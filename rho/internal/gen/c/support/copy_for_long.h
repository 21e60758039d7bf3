#if !defined(rho_copy) && defined(__thumb__) && !defined(__thumb2__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
/* On a Cortex-M0 each byte of an unrolled copy takes flash, so a long message calls code that is shared. */
typedef uint16_t __attribute__((may_alias)) rho_half_for_long;
typedef uint32_t __attribute__((may_alias)) rho_word_for_long;

/* These two copy a word from an aligned address, to an even one and to an odd one. */
RHO_INLINE void rho_even_for_long(void *to, const void *from)
{
    ((rho_half_for_long *)to)[0] = ((const rho_half_for_long *)from)[0];
    ((rho_half_for_long *)to)[1] = ((const rho_half_for_long *)from)[1];
}

RHO_INLINE void rho_odd_for_long(uint8_t *before, const void *from)
{
    const uint32_t word = *(const rho_word_for_long *)from;
    before[1] = (uint8_t)word;
    *(rho_half_for_long *)(void *)(before + 2) = (uint16_t)(word >> 8);
    before[4] = (uint8_t)(word >> 24);
}

__attribute__((noinline, unused)) static void rho_copy_for_long(void *target, const void *source, ptrdiff_t size)
{
    uint8_t *to = (uint8_t *)target;
    const uint8_t *from = (const uint8_t *)source;
    /* In a loop, size is short by a block, so that its sign ends the loop. Each empty
     * statement keeps GCC from working out apart, in more code, where a loop will end. */
    if (size >= 32) {
        const ptrdiff_t ahead = (ptrdiff_t)((0 - (uintptr_t)from) & 3);
        rho_copy(to, from, 3);
        to += ahead;
        from += ahead;
        size -= ahead;
        __asm__("" : "+r"(size));
        size -= 16;
        if ((uintptr_t)to & 1) {
            to--;
            do {
                __asm__("" : "+r"(to), "+r"(from), "+r"(size));
                rho_odd_for_long(to, from);
                rho_odd_for_long(to + 4, from + 4);
                rho_odd_for_long(to + 8, from + 8);
                rho_odd_for_long(to + 12, from + 12);
                to += 16;
                from += 16;
                size -= 16;
            } while (size >= 0);
            __asm__("" : "+r"(to));
            to++;
        } else do {
            __asm__("" : "+r"(to), "+r"(from), "+r"(size));
            rho_even_for_long(to, from);
            rho_even_for_long(to + 4, from + 4);
            to += 8;
            from += 8;
            size -= 8;
        } while (size >= 0);
        __asm__("" : "+r"(size));
        size += 16;
    }
    __asm__("" : "+r"(size));
    size -= 4;
    if (size >= 0) do {
        __asm__("" : "+r"(to), "+r"(from), "+r"(size));
        rho_copy4(to, from);
        to += 4;
        from += 4;
        size -= 4;
    } while (size >= 0);
    __asm__("" : "+r"(size));
    size += 3;
    if (size >= 0) do {
        to[size] = from[size];
        __asm__("" : "+r"(size));
        size--;
    } while (size >= 0);
}

/* Of two calls that move a nested message, picks the one that is not inlined. */
#define rho_pick_for_long(shared, unrolled) (void)shared
#else
#define rho_copy_for_long(target, source, size) rho_copy(target, source, size)
#define rho_pick_for_long(shared, unrolled) unrolled
#endif
