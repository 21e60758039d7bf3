/* Proves the framer and unframer of format 1. */
#include "prove.h"
#include "rho/frame.h"

enum { CAPACITY = RHO_UNFRAMER_SIZE(2), SIZE = 2 };

/* The invariant is length <= capacity, and the rest of the state is free. */
void unframer_step(void) {
    const size_t capacity = CAPACITY, size = 2;
    uint8_t buffer[CAPACITY];
    rho_unframer unframer;
    rho_unframer_init(&unframer, buffer, capacity);
    PROVE(unframer.length <= capacity);

    rho_unframer any;
    unframer = any;
    unframer.buffer = buffer;
    unframer.capacity = capacity;
    ASSUME(unframer.length <= capacity);

    uint8_t start[2];
    const uint8_t *bytes = start;
    size_t left = size;
    rho_frame frame;
    if (any_bool() ? rho_unframer_push(&unframer, nondet_u8(), &frame) : rho_unframer_feed(&unframer, &bytes, &left, &frame)) {
        PROVE(frame.msg_id != 0 && frame.payload == buffer + 6 && RHO_UNFRAMER_SIZE(frame.size) <= capacity);
    }
    PROVE(left <= size && bytes == start + (size - left));
    PROVE(unframer.buffer == buffer && unframer.capacity == capacity && unframer.length <= capacity);
}

void encode_into_any_room(void) {
    const size_t size = any_between(0, 4), capacity = any_between(0, RHO_FRAME_SIZE(4) + 1);
    const rho_frame frame = {nondet_u16(), nondet_u16(), (uint16_t)size, any_bytes(size)};
    const size_t length = rho_frame_encode(&frame, any_bytes(capacity), capacity);
    PROVE(length <= capacity && length <= RHO_FRAME_SIZE(size));
    PROVE(length > 0 || frame.msg_id == 0 || capacity < RHO_FRAME_SIZE(size));
}

void write_and_read_back(void) {
    uint8_t payload[SIZE], line[RHO_FRAME_SIZE(SIZE)], buffer[RHO_UNFRAMER_SIZE(SIZE)];
    const rho_frame written = {0x0201, 0x0300, SIZE, payload};
    size_t left = rho_frame_encode(&written, line, sizeof line);

    rho_unframer unframer;
    rho_unframer_init(&unframer, buffer, sizeof buffer);
    rho_frame read;
    PROVE(left == sizeof line);
    for (size_t i = 0; i < sizeof line; i++) {
        PROVE(rho_unframer_push(&unframer, line[i], &read) == (i == sizeof line - 1));
    }
    const size_t at = any_between(0, SIZE - 1);
    PROVE(read.msg_id == written.msg_id && read.tx_id == written.tx_id && read.size == SIZE && read.payload[at] == payload[at]);
}
