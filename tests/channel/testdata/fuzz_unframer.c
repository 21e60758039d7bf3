/* The first two bytes give the buffer's size and the size of a piece. In any pieces a stream gives the
 * same results, and a good frame is the same once it has been written and read again. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "rho/frame2.h"

static void write_and_read(const rho_frame2 *frame) {
    const size_t room = RHO_FRAME2_SIZE((size_t)frame->size), capacity = RHO_UNFRAMER2_SIZE((size_t)frame->size);
    uint8_t *out = malloc(room), *buffer = malloc(capacity);
    const uint8_t *in = out;
    rho_unframer2 unframer;
    rho_frame2 again;
    rho_unframer2_init(&unframer, buffer, capacity);
    assert(rho_unframer2_feed(&unframer, &in, out + rho_frame2_encode(frame, out, room), &again) == RHO_FRAME2_GOOD);
    assert(again.msg_id == frame->msg_id && again.tx_id == frame->tx_id && again.seq == frame->seq && again.size == frame->size);
    assert(memcmp(again.payload, frame->payload, frame->size) == 0);
    free(out);
    free(buffer);
}

/* Returns a digest of each result and its place. */
static uint32_t read_all(const uint8_t *data, size_t size, size_t largest, size_t piece) {
    uint8_t *buffer = malloc(RHO_UNFRAMER2_SIZE(largest));
    rho_unframer2 unframer;
    rho_unframer2_init(&unframer, buffer, RHO_UNFRAMER2_SIZE(largest));
    uint32_t digest = 0;
    for (const uint8_t *in = data, *end = data + size; in != end;) {
        rho_frame2 frame;
        const rho_frame2_result result = rho_unframer2_feed(&unframer, &in, (size_t)(end - in) < piece ? end : in + piece, &frame);
        if (result != RHO_FRAME2_NONE) {
            digest = digest * 31 + (uint32_t)(in - data) * 4 + (uint32_t)result;
        }
        if (result == RHO_FRAME2_GOOD) {
            assert(frame.size <= largest);
            write_and_read(&frame);
            digest = rho_crc32(digest, frame.payload, frame.size);
        }
    }
    free(buffer);
    return digest;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size >= 2) {
        assert(read_all(data + 2, size - 2, data[0], 1u + data[1]) == read_all(data + 2, size - 2, data[0], size));
        write_and_read(&(rho_frame2){data[0], data[1], (uint16_t)size, data[0] & 63, data});
    }
    return 0;
}
