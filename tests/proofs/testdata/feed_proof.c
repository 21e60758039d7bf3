/* Proves that the channel's receive queue keeps its bytes in order, and the two loops for which channel_proof.c has stand-ins. */
#include "node.h"

DEFINE_UART(0, .write = NULL);

enum { SIZE = RECEIVE_QUEUE + 1 };

void channel_feed(void) {
    rho_node *const node = uart.node;
    node->head = any_between(0, SIZE - 1);
    node->tail = any_between(0, SIZE - 1);
    __CPROVER_havoc_object(uart_rho_queue_store);
    const size_t size = any_between(0, SIZE), at = any_between(0, SIZE - 1);
    const size_t before = (node->head + SIZE - node->tail) % SIZE, room = RECEIVE_QUEUE - before;
    uint8_t input[SIZE];
    const uint8_t *const bytes = input + SIZE - size, *const place = &uart.queue[(node->tail + at) % SIZE], old = *place;
    const size_t queued = rho_channel_feed(&uart, bytes, size);
    PROVE(queued == (size < room ? size : room) && node->head == (node->tail + before + queued) % SIZE);
    PROVE(at >= before + queued || *place == (at < before ? old : bytes[at - before]));

    rho_clear_bytes(input + SIZE - size, size);
    PROVE(at >= size || bytes[at] == 0);
}
