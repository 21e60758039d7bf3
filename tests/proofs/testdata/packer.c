/* Proves each step of the packer of format 2, from any state.
 *
 * Count a zero that waits as a byte used. Then a byte in uses at most one, a byte that follows a full group of 31
 * one more, and the end one more. Over a frame, with the two of its start, that comes to RHO_FRAME2_SIZE. */
#include "packer.h"

#include "frame2.c" /* for its static functions */

enum { MOST_ZEROS = 127 };

static uint8_t buffer[32 + MOST_ZEROS + 32];
static uint8_t *const end = buffer + sizeof buffer;

static size_t group_of(const rho_packer *packer) {
    return (size_t)(packer->next - packer->code);
}

/* Its room ends where its object does, so that a step past it is a fault. */
static rho_packer packer_with(size_t group, size_t zeros, size_t room) {
    return (rho_packer){end - room - group, end - room, zeros};
}

/* One turn of pack's loop takes a zero, or as many other bytes as the group has room for. */
void packer_step(void) {
    const size_t group = any_between(1, 32), zeros = any_between(0, MOST_ZEROS), size = any_between(1, 31);
    uint8_t bytes[31];
    for (size_t i = 0; i < sizeof bytes; i++) {
        ASSUME(bytes[i] != 0 || size == 1);
    }
    ASSUME(zeros > 0 || group == 32 || group + size <= 32);
    const bool closes = bytes[0] != 0 && (zeros > 0 || group == 32), closes_a_full_group = closes && zeros == 0;
    rho_packer packer = packer_with(group, zeros, zeros + size + closes_a_full_group);
    pack(&packer, bytes, size);
    PROVE(packer.zeros <= (size_t)(end - packer.next));
    PROVE(group_of(&packer) == (closes ? 1 : group) + (bytes[0] != 0 ? size : 0) && group_of(&packer) <= 32);
}

void packer_end(void) {
    const size_t zeros = any_between(0, MOST_ZEROS);
    rho_packer packer = packer_with(any_between(1, 32), zeros, zeros + 1);
    close_group(&packer);
    *packer.code = 0;
}

/* The send queue keeps less room than that for the end of a frame. */
void packer_close(void) {
    const size_t zeros = any_between(0, 100);
    rho_packer packer = packer_with(any_between(1, 32), zeros, room_to_close(zeros));
    const uint8_t *const before = packer.next;
    rho_packer_close(&packer, nondet_u32());
    PROVE(packer.next > before && packer.next <= end);
}
