/* Proves that what leaves the send queue, which adds seq to the check afterwards, is the frame that the framer writes. */
#include "rho/channel_node.h"

#include "prove.h"

static rho_node node;
static rho_send_queue queue;
static uint32_t tx[RHO_ENTRY_WORDS(1)];
static rho_channel uart = {
    .max_event = 1, .node = &node, .tx = tx, .sender = &rho_queued_sender, .send_queue = &queue, .ring_words = {0, RHO_ENTRY_WORDS(1)},
};

void send_and_compare(void) {
    const uint8_t payload = 7;
    const rho_frame2 frame = {0x0201, 0, 1, nondet_u8(), &payload};
    node.channel = &uart;
    queue.seq = frame.seq;
    PROVE(rho_node_send(&node, frame.msg_id, &payload, 1) == ROBOHUB_OK);

    uint8_t expected[RHO_FRAME2_SIZE(1)];
    size_t size;
    const uint8_t *const taken = rho_channel_take(&uart, &size);
    PROVE(size == rho_frame2_encode(&frame, expected, sizeof expected));
    const size_t at = any_between(0, size - 1);
    PROVE(taken[at] == expected[at]);
}
