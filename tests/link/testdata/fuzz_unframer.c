/* A libFuzzer target for the unframer. An accepted frame has an id, lies inside the buffer, and
 * encodes to the bytes that it came from. No input costs the frame after the next delimiter. */
#include <assert.h>
#include <string.h>

#include "rho/frame.h"

enum { MAX_PAYLOAD = 600 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t buffer[RHO_UNFRAMER_SIZE(MAX_PAYLOAD)], encoded[RHO_FRAME_SIZE(MAX_PAYLOAD)];
    rho_unframer unframer;
    rho_frame frame;
    rho_unframer_init(&unframer, buffer, sizeof buffer);
    for (size_t i = 0, start = 0; i <= size; i++) {
        const uint8_t byte = i < size ? data[i] : 0;
        if (rho_unframer_push(&unframer, byte, &frame)) {
            assert(frame.payload >= buffer && frame.payload + frame.size <= buffer + sizeof buffer);
            const size_t length = rho_frame_encode(&frame, encoded, sizeof encoded), received = i - start;
            /* A sender may leave out the code after a last full run. */
            assert(length == received + 1 || (length == received + 2 && encoded[received] == 1));
            assert(memcmp(encoded, data + start, received) == 0);
        }
        if (byte == 0) {
            start = i + 1;
        }
    }

    const rho_frame sent = {1, 2, (uint16_t)(size < MAX_PAYLOAD ? size : MAX_PAYLOAD), data};
    const uint8_t *bytes = encoded;
    size_t length = rho_frame_encode(&sent, encoded, sizeof encoded);
    assert(rho_unframer_feed(&unframer, &bytes, &length, &frame) && length == 0);
    assert(frame.msg_id == 1 && frame.tx_id == 2 && frame.size == sent.size);
    assert(memcmp(frame.payload, data, sent.size) == 0);
    return 0;
}
