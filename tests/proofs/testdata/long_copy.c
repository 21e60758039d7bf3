/* Proves the copy that long messages share on a Cortex-M0, for each way in which its two ends can be aligned. */
#include "prove.h"

#include "protocol.c" /* for the function, which is static */

/* It takes every loop, whatever the alignment. */
enum { SIZE = 39 };

void long_copy(void) {
    for (size_t from = 0; from < 4; from++) {
        for (size_t to = 0; to < 2; to++) {
            const uint8_t *const source = any_bytes(from + SIZE) + from;
            uint8_t *const target = any_bytes(to + SIZE) + to;
            rho_copy_for_long(target, source, SIZE);
            const size_t at = any_between(0, SIZE - 1);
            PROVE(target[at] == source[at]);
        }
    }
}
