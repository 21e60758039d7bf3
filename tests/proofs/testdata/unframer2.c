/* Proves one step of the unframer of format 2, from any state that meets its invariant. */
#include "unframer2.h"

#include "prove.h"

enum { CAPACITY = RHO_UNFRAMER2_SIZE(3), MOST_BYTES = 3, MOST_ZEROS = 3 };

static bool invariant(const rho_unframer2 *unframer) {
    return unframer->length <= unframer->capacity + 256 && unframer->left <= 31 && unframer->zeros <= 512;
}

void unframer2_step(void) {
    const size_t capacity = CAPACITY, size = any_between(1, MOST_BYTES);
    uint8_t buffer[CAPACITY];
    rho_unframer2 unframer;
    rho_unframer2_init(&unframer, buffer, capacity);
    PROVE(invariant(&unframer));

    unframer.length = nondet_u32();
    unframer.left = nondet_u32();
    unframer.zeros = nondet_u32();
    unframer.crc = nondet_u32();
    ASSUME(invariant(&unframer));
    /* The crc is 0 until the buffer overflows. */
    ASSUME(unframer.length > capacity || unframer.crc == 0);

    uint8_t input[MOST_BYTES];
    const uint8_t *const start = input + MOST_BYTES - size, *bytes = start;
    /* Each zero is a turn of a loop. A longer run reaches no state that this one cannot start from. */
    ASSUME(unframer.zeros <= MOST_ZEROS);
    for (size_t i = 0; i + 1 < size; i++) {
        ASSUME(i < unframer.left || start[i] == 0 || (start[i] >= 8 && (start[i] & 7) <= MOST_ZEROS));
    }
    rho_frame2 frame;
    const rho_frame2_result result = rho_unframer2_feed(&unframer, &bytes, start + size, &frame);

    PROVE(bytes > start && bytes <= start + size && (result != RHO_FRAME2_NONE || bytes == start + size));
    PROVE(result != RHO_FRAME2_GOOD || lies_in(&frame, buffer, capacity));
    PROVE(unframer.buffer == buffer && unframer.capacity == capacity && invariant(&unframer));
    PROVE(unframer.length > capacity || unframer.crc == 0);
}
