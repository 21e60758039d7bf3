#if defined(__arm__) && defined(__OPTIMIZE__)
/* On a Cortex-M, a call to memcpy costs more than most messages, so copies are unrolled here. */
#define RHO_INLINE static inline __attribute__((always_inline))

RHO_INLINE void rho_copy2(uint8_t *to, const uint8_t *from)
{
    to[0] = from[0];
    to[1] = from[1];
}

RHO_INLINE void rho_copy4(uint8_t *to, const uint8_t *from)
{
#ifdef __ARM_FEATURE_UNALIGNED
    typedef struct __attribute__((packed, may_alias)) { uint32_t bits; } rho_word;
    ((rho_word *)to)->bits = ((const rho_word *)from)->bits;
#else
    rho_copy2(to, from);
    rho_copy2(to + 2, from + 2);
#endif
}

RHO_INLINE void rho_copy8(uint8_t *to, const uint8_t *from)
{
    rho_copy4(to, from);
    rho_copy4(to + 4, from + 4);
}

__attribute__((noinline, unused)) static void rho_copy_blocks(uint8_t *to, const uint8_t *from, size_t size)
{
    const uint8_t *end = from + size;
    do {
        rho_copy8(to, from);
        rho_copy8(to + 8, from + 8);
        to += 16;
        from += 16;
    } while (from != end);
}

/* The size is a constant, so no test of it remains. */
RHO_INLINE void rho_copy(void *target, const void *source, size_t size)
{
    uint8_t *to = (uint8_t *)target;
    const uint8_t *from = (const uint8_t *)source;
    const size_t blocks = size & ~(size_t)15;
    if (size & 1) to[size - 1] = from[size - 1];
    if (size & 2) rho_copy2(to + (size & ~(size_t)3), from + (size & ~(size_t)3));
    if (size & 4) rho_copy4(to + (size & ~(size_t)7), from + (size & ~(size_t)7));
    if (size & 8) rho_copy8(to + blocks, from + blocks);
    if (size == 16) {
        rho_copy8(to, from);
        rho_copy8(to + 8, from + 8);
    } else if (size > 16) {
        rho_copy_blocks(to, from, blocks);
    }
}
#else
#define rho_copy __builtin_memcpy
#endif
