/* Prints each frame of standard input as "MSG_ID TX_ID PAYLOAD ENCODED", with
 * the last two in hex, and then the count of dropped ones.
 *
 *     framer MAX_PAYLOAD BLOCK_SIZE */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

#include "hex.h"
#include "rho/frame.h"

/* Encodes into the very end of the buffer, where the sanitizer sees an overrun. */
static void print_frame(const rho_frame *frame) {
    const size_t room = RHO_FRAME_SIZE((size_t)frame->size);
    uint8_t *out = malloc(room);
    const size_t size = rho_frame_encode(frame, out, room);
    assert(size > 0);
    for (size_t missing = 1; missing <= size && missing < 300; missing++) {
        assert(rho_frame_encode(frame, out + room - (size - missing), size - missing) == 0);
    }
    assert(rho_frame_encode(frame, out + room - size, size) == size);
    printf("%u %u", frame->msg_id, frame->tx_id);
    print_hex(frame->payload, frame->size);
    print_hex(out + room - size, size);
    putchar('\n');
    free(out);
}

int main(int argc, char **argv) {
    assert(argc == 3);
    const size_t capacity = RHO_UNFRAMER_SIZE(strtoul(argv[1], NULL, 10)), block_size = strtoul(argv[2], NULL, 10);
    uint8_t *buffer = malloc(capacity), *block = malloc(block_size);
    rho_unframer unframer;
    rho_unframer_init(&unframer, buffer, capacity);
    for (size_t size; (size = fread(block, 1, block_size, stdin)) > 0;) {
        const uint8_t *bytes = block;
        rho_frame frame;
        while (rho_unframer_feed(&unframer, &bytes, &size, &frame)) {
            print_frame(&frame);
        }
    }
    printf("dropped %lu\n", (unsigned long)unframer.dropped);
    free(buffer);
    free(block);
    return 0;
}
