/* Prints each frame of format 2 in standard input as "MSG_ID TX_ID PAYLOAD ENCODED",
 * with the last two in hex, or as "damaged" or "newer".
 *
 *     framer2 MAX_PAYLOAD BLOCK_SIZE */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

#include "hex.h"
#include "rho/frame2.h"

/* The buffer has no more than the promised room, so the sanitizer sees an overrun. */
static void print_frame(const rho_frame2 *frame) {
    const size_t room = RHO_FRAME2_SIZE((size_t)frame->size);
    uint8_t *out = malloc(room);
    assert(rho_frame2_encode(frame, out, room - 1) == 0);
    printf("%u %u", frame->msg_id, frame->tx_id);
    print_hex(frame->payload, frame->size);
    print_hex(out, rho_frame2_encode(frame, out, room));
    putchar('\n');
    free(out);
}

int main(int argc, char **argv) {
    assert(argc == 3);
    const size_t capacity = RHO_UNFRAMER2_SIZE(strtoul(argv[1], NULL, 10)), block_size = strtoul(argv[2], NULL, 10);
    uint8_t *buffer = malloc(capacity), *block = malloc(block_size);
    rho_unframer2 unframer;
    rho_unframer2_init(&unframer, buffer, capacity);
    for (size_t size; (size = fread(block, 1, block_size, stdin)) > 0;) {
        const uint8_t *bytes = block;
        rho_frame2 frame;
        for (rho_frame2_result result; (result = rho_unframer2_feed(&unframer, &bytes, block + size, &frame)) != RHO_FRAME2_NONE;) {
            if (result == RHO_FRAME2_GOOD) {
                print_frame(&frame);
            } else {
                puts(result == RHO_FRAME2_NEWER ? "newer" : "damaged");
            }
        }
    }
    free(buffer);
    free(block);
    return 0;
}
