/* What every proof uses. An uninitialised variable holds any value, and CBMC tries them all. */
#ifndef PROVE_H
#define PROVE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define ASSUME(condition) __CPROVER_assume(condition)
#define PROVE(condition) __CPROVER_assert(condition, #condition)

uint8_t nondet_u8(void);
uint16_t nondet_u16(void);
uint32_t nondet_u32(void);
int nondet_int(void);

static inline bool any_bool(void) {
    return nondet_u8() != 0;
}

static inline size_t any_between(size_t least, size_t most) {
    const size_t value = nondet_u32();
    ASSUME(value >= least && value <= most);
    return value;
}

/* An object of exactly this size, so that a step past it is a fault. */
static inline uint8_t *any_bytes(size_t size) {
    return __CPROVER_allocate(size, 0);
}

#define PROVE_READABLE(bytes, size) PROVE((size) == 0 || __CPROVER_r_ok(bytes, size))
#define PROVE_WRITABLE(bytes, size) PROVE((size) == 0 || __CPROVER_w_ok(bytes, size))

#endif
