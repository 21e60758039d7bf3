/* Proves each way into the channel, from any state that meets its invariant.
 *
 * The channel lets go of its lock around every handler and callback. There the invariant is proved, and the state
 * becomes any that meets it. That stands for whatever a handler or another task does meanwhile, however often. */
#include "node.h"
#include "packer.h"
#include "unframer2.h"

static void acquire(void *mutex);
static void release(void *mutex);
static bool write(const uint8_t *bytes, size_t size, void *user);

static const rho_lock lock = {acquire, release, NULL};
DEFINE_UART(QUEUED ? RHO_SEND_QUEUE(64) : 0, .write = write, .lock = &lock, .build = "1");

#define node uart_rho_node
#define slots uart_rho_slot_store
#define calls_made uart_rho_call_store
#define transfer uart_rho_transfer

static bool locked, begun, had_room;
static robohub_event_handler subscriber;
static uint16_t current_tx;

/* The firmware. */

static bool write(const uint8_t *bytes, size_t size, void *user) {
    PROVE_READABLE(bytes, size);
    return any_bool();
}

static bool write_request(const void *message, uint8_t *out) {
    PROVE_WRITABLE(out, EDGE_REQUEST);
    return any_bool();
}

static void listen(int code, const uint8_t *in, size_t length, void (*callback)(void), void *user) {
    PROVE(!locked);
    PROVE_READABLE(in, length);
}

static void callback(void) {}

static const rho_rpc_for_edge edge_rpc = {0x3000, 0x3001, EDGE_REQUEST, write_request, listen};

static int run_transfer(rho_step_for_transfer *step) {
    PROVE(!locked);
    if (step->tag == rho_piece_for_transfer) {
        PROVE_WRITABLE(step->bytes, step->size);
        step->size = nondet_u32();
    }
    return nondet_int();
}

/* The bus. */

RoboHubError robohub_core_event_subscribe(robohub_event_id id, robohub_event_handler handler, void *user) {
    subscriber = handler;
    return ROBOHUB_OK;
}

uint16_t robohub_core_event_current_tx(void) {
    return current_tx;
}

rh_size robohub_core_event_subscribers(robohub_event_id id) {
    return nondet_u32();
}

RoboHubError robohub_core_event_publish_with_tx(robohub_event_id id, uint16_t tx_id, const void *payload, rh_size size) {
    PROVE(!locked);
    PROVE_READABLE(payload, size);
    return ROBOHUB_OK;
}

void rho_bus_refuse(RoboHubError error) {}

/* CBMC is slow to go through a struct by bytes. feed_proof.c proves the true ones. */

void rho_clear_bytes(void *object, size_t size) {
    PROVE_WRITABLE(object, size);
    if (object == &node) {
        node = (rho_node){0};
    } else if (object == slots) {
        slots[0] = slots[1] = (rho_slot){0};
    } else {
        PROVE(object == calls_made);
        calls_made[0] = calls_made[1] = calls_made[2] = (rho_edge_call){0};
    }
    PROVE(size == __CPROVER_OBJECT_SIZE(object));
}

void rho_copy_bytes(uint8_t *to, const uint8_t *from, size_t size) {
    PROVE(size > 0 && __CPROVER_w_ok(to, size) && __CPROVER_r_ok(from, size));
    if (__CPROVER_same_object(to, &transfer)) {
        PROVE(to == (uint8_t *)&transfer.step && size == sizeof transfer.step);
        transfer.step = *(const rho_step_for_transfer *)from;
    } else {
        PROVE(__CPROVER_same_object(to, uart_rho_answer_store));
        __CPROVER_havoc_object(uart_rho_answer_store);
    }
}

/* The framer and the send queue, as their own proofs find them. */

uint32_t rho_load32(const uint8_t *bytes) {
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static void prove_sendable(const rho_header *header, const uint8_t *data, size_t size) {
    PROVE(locked && RHO_FIELDS_AT + header->fields <= sizeof header->bytes && header->fields + size <= uart.max_event);
    PROVE_READABLE(data, size);
}

uint32_t rho_packer_fill(rho_packer *packer, const rho_header *header, const uint8_t *data, size_t size) {
    prove_sendable(header, data, size);
    PROVE(packer->code == (uint8_t *)uart.tx + 1 && __CPROVER_w_ok(uart.tx, RHO_FRAME2_SIZE(uart.max_event)));
    packer->next = (uint8_t *)uart.tx + RHO_FRAME2_SIZE(uart.max_event);
    return 0;
}

void rho_packer_close(rho_packer *packer, uint32_t check) {}

static void make_any_frame(rho_frame2 *frame) {
    frame->msg_id = nondet_u16();
    frame->tx_id = nondet_u16();
    frame->size = nondet_u16();
    frame->seq = nondet_u8();
    frame->payload = uart.rx + (frame->tx_id != 0 ? 5 : 3);
    ASSUME(lies_in(frame, uart.rx, sizeof uart_rho_rx));
}

rho_frame2_result rho_unframer2_feed(rho_unframer2 *unframer, const uint8_t **bytes, const uint8_t *end, rho_frame2 *frame) {
    PROVE(unframer->buffer == uart_rho_rx && unframer->capacity == sizeof uart_rho_rx && *bytes < end);
    PROVE_READABLE(*bytes, (size_t)(end - *bytes));
    *bytes += any_between(1, (size_t)(end - *bytes));
    make_any_frame(frame);
    return (rho_frame2_result)any_between(RHO_FRAME2_NONE, RHO_FRAME2_NEWER);
}

static void queue_init(rho_channel *channel) {}

/* The queue takes a frame with a tx_id that finds no room for the answer of one of the slots. */
static RoboHubError queue_put(rho_node *to, const uint8_t *data, size_t size) {
    const rho_header *header = &to->header;
    prove_sendable(header, data, size);
    const bool has_tx = header->first == 0, own = header->fields > 0;
    PROVE(!(has_tx || own) || header->fields + size <= uart.max_control);
    PROVE(!has_tx || own || had_room || rho_load16(header->bytes + 3) >> RHO_COUNT_BITS < SLOTS);
    had_room = false;
    return any_bool() ? ROBOHUB_OK : ROBOHUB_ERR_BUSY;
}

static bool queue_has_room(rho_node *to) {
    PROVE(locked && to->header.fields == 0);
    had_room = any_bool();
    return had_room;
}

static bool queue_drain(rho_node *to) {
    release(NULL);
    acquire(NULL);
    return false;
}

static uint32_t queue_sleep_ms(const rho_node *to) {
    return nondet_u32();
}

const struct rho_sender rho_queued_sender = {queue_init, queue_put, queue_has_room, queue_drain, queue_sleep_ms};

/* The state. */

static bool is_slot(const rho_slot *slot) {
    return slot->tx_id >> RHO_COUNT_BITS < SLOTS & slot->size <= uart.max_answer;
}

static bool is_call(const rho_edge_call *call) {
    return (call->rpc == NULL | call->rpc == &edge_rpc) & call->count <= RHO_COUNT_MASK;
}

static bool invariant(void) {
    return node.header.fields == 0 & node.head <= RECEIVE_QUEUE & node.tail <= RECEIVE_QUEUE & node.describe_frames <= 4 &
           node.ticket - node.no_ticket - 1 < RHO_COUNT_MASK & is_slot(&slots[0]) & is_slot(&slots[1]) &
           is_call(&calls_made[0]) & is_call(&calls_made[1]) & is_call(&calls_made[2]) &
           (transfer.run == NULL | transfer.run == run_transfer) & transfer.tx_id >> RHO_COUNT_BITS < SLOTS;
}

/* What the start fixed stays, and so does what only the polling task changes. */
static void become_any_state(void) {
    rho_node any;
    any.channel = &uart;
    any.lock = &lock;
    any.ids = node.ids;
    any.no_ticket = node.no_ticket;
    any.unframer = node.unframer;
    any.tail = node.tail;
    any.head = node.head;
    any.describe_frames = node.describe_frames;
    any.calls = node.calls;
    any.transfers = node.transfers;
    any.started = any_bool(), any.polling = any_bool(), any.polled = any_bool();
    any.announced = any_bool(), any.published = any_bool(), any.prompted = any_bool();
    any.contested = any_bool(), any.promised = any_bool();
    any.header.fields = 0;
    node = any;

    rho_slot any_slots[SLOTS];
    slots[0] = any_slots[0], slots[1] = any_slots[1];
    for (size_t i = 0; i < EDGE_CALLS; i++) {
        rho_edge_call call;
        call.rpc = any_bool() ? &edge_rpc : NULL;
        call.started = any_bool();
        calls_made[i] = call;
    }
    rho_transfer any_transfer;
    any_transfer.run = any_bool() ? run_transfer : NULL;
    any_transfer.download = any_bool(), any_transfer.held = any_bool(), any_transfer.full = any_bool();
    transfer = any_transfer;
    __CPROVER_havoc_object(uart_rho_answer_store);
    had_room = false;
    ASSUME(invariant());
}

static void acquire(void *mutex) {
    PROVE(!locked);
    locked = true;
    if (begun) {
        become_any_state();
    }
}

static void release(void *mutex) {
    PROVE(locked && invariant());
    locked = false;
}

static int begin_transfer(uint16_t ticket) {
    rho_step_for_transfer step = {0};
    step.tx_id = ticket;
    return rho_handlers_for_a_transfer_need_rho_channel_h(run_transfer, &step, any_bool());
}

static void start_in_any_state(void) {
    for (size_t i = 0; i < 2; i++) {
        parts[i].size = any_between(0, 300);
        parts[i].bytes = any_bytes(parts[i].size);
    }
    parts[0].next = &parts[1];
    PROVE(rho_channel_init(&uart) == ROBOHUB_OK);
    PROVE(invariant());

    /* A node has the code for calls to the edge, and for transfers, from their first use. */
    if (EXTENDED) {
        rho_calls_for_the_edge_need_rho_channel_h(&uart, &edge_rpc, "", callback, NULL, 1);
        slots[0].ticket = (uint16_t)node.ticket;
        begin_transfer(slots[0].ticket);
        PROVE(node.calls && node.transfers);
    }
    node.head = nondet_u32(), node.tail = nondet_u32(), node.describe_frames = nondet_u8();
    __CPROVER_havoc_object(uart_rho_rx);
    become_any_state();
    begun = true;
}

static void prove_invariant(void) {
    PROVE(!locked && invariant());
}

#ifdef WITHOUT_RECEIVE
/* The proof `receive` is of the true one. */
bool rho_node_receive(rho_node *to, const rho_frame2 *frame) {
    PROVE(lies_in(frame, uart.rx, sizeof uart_rho_rx));
    release(NULL);
    node.describe_frames = nondet_u8() & 1;
    acquire(NULL);
    return any_bool();
}
#endif

void channel_receive(void) {
    start_in_any_state();
    rho_frame2 frame;
    make_any_frame(&frame);
    locked = true;
    rho_node_receive(&node, &frame);
    release(NULL);
}

/* Up to one byte waits, anywhere in the queue, and one frame of the description. Each further one is the same step again. */
void channel_poll(void) {
    start_in_any_state();
    ASSUME(node.describe_frames <= 1 && (node.head == node.tail || node.head == (node.tail + 1) % (RECEIVE_QUEUE + 1)));
    rho_channel_poll(&uart, nondet_u32());
    prove_invariant();
}

/* An event, or an answer to any call. */
void channel_publish(void) {
    start_in_any_state();
    const size_t size = nondet_u16();
    current_tx = nondet_u16();
    subscriber(nondet_u16(), any_bytes(size), size, &node);
    prove_invariant();
}

/* The rest of what firmware calls. */
void channel_calls(void) {
    start_in_any_state();
    switch (nondet_u8()) {
    case 0: rho_calls_for_the_edge_need_rho_channel_h(&uart, &edge_rpc, "", callback, NULL, nondet_u32()); break;
    case 1: begin_transfer(nondet_u16()); break;
    case 2: rho_channel_resume(nondet_u16()); break;
    default: rho_channel_sleep_ms(&uart, nondet_u32());
    }
    prove_invariant();
}
