/* Proves rho_crc32, for which the other proofs have a stand-in. */
#include "prove.h"
#include "rho/frame2.h"

void crc32(void) {
    const size_t size = any_between(0, 8);
    rho_crc32(nondet_u32(), any_bytes(size), size);

    const uint32_t before = nondet_u32();
    const uint8_t byte = nondet_u8();
    uint32_t bit_by_bit = ~before ^ byte;
    for (int bit = 0; bit < 8; bit++) {
        bit_by_bit = bit_by_bit >> 1 ^ (bit_by_bit & 1 ? 0xEDB88320u : 0);
    }
    PROVE(rho_crc32(before, &byte, 1) == ~bit_by_bit);
    PROVE(rho_crc32(before, NULL, 0) == before);
}
