/* Stands in for crc32.c. What holds with any result holds with the true one. */
#include "prove.h"
#include "rho/frame2.h"

uint32_t rho_crc32(uint32_t crc, const uint8_t *bytes, size_t size) {
    (void)crc;
    PROVE_READABLE(bytes, size);
    return nondet_u32();
}
