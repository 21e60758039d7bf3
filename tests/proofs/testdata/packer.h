/* What packer.c proves of the packer of format 2, and the channel's proofs rely on. */
#include "prove.h"
#include "rho/packer.h"

/* The most that closing a frame adds. */
static inline size_t room_to_close(size_t zeros) {
    return (zeros + 4) / 8 + 7;
}

/* Any state after count bytes: the start's two, one for each byte, and a code for each full group. */
static inline void set_any_packer(rho_packer *packer, uint8_t *out, size_t count) {
    PROVE(count < 4 * 31);
    const size_t used = nondet_u8(), group = any_between(1, 32);
    packer->zeros = nondet_u8();
    ASSUME(used > group && used + packer->zeros <= 2 + count + (count >= 31) + (count >= 62) + (count >= 93));
    packer->next = out + used;
    packer->code = packer->next - group;
}
