/* Proves each of the send queue's functions, from any state that meets its invariant. */
#include "node.h"
#include "packer.h"

#include "channel_queue.c" /* for the form of an entry */

/* Smaller than a true channel's, so that the proof covers every way to fill them. */
enum { MOST_PAYLOAD = 2, CONTROL_WORDS = 24, EVENT_WORDS = RHO_ENTRY_WORDS(MOST_PAYLOAD), MOST_ENTRIES = 3 };

static bool write(const uint8_t *bytes, size_t size, void *user) {
    PROVE_READABLE(bytes, size);
    return any_bool();
}

static rho_node node;
static rho_slot slots[SLOTS];
static rho_send_queue queue;
static uint32_t tx[CONTROL_WORDS + EVENT_WORDS];
static rho_channel uart = {
    .max_control = MOST_PAYLOAD, .max_event = MOST_PAYLOAD, .options.write = WRITES ? write : NULL,
    .tx = tx, .slots = slots, .send_queue = &queue, .ring_words = {CONTROL_WORDS, EVENT_WORDS},
};

static size_t offset_of(const void *in_tx) {
    return __CPROVER_POINTER_OFFSET(in_tx);
}

/* The rest of the channel, and the packer as its own proof finds it. */

void rho_node_lock(const rho_node *of) {}
void rho_node_unlock(const rho_node *of) {}
void rho_node_wake(const rho_node *of) {}
void rho_clear_bytes(void *object, size_t size) {}

static size_t filled_from, filled_to;

uint32_t rho_packer_fill(rho_packer *packer, const rho_header *header, const uint8_t *data, size_t size) {
    filled_from = offset_of(packer->code) - 1;
    set_any_packer(packer, packer->code - 1, rho_header_size(header) + size);
    filled_to = offset_of(packer->next);
    PROVE(filled_to <= sizeof tx);
    return nondet_u32();
}

void rho_packer_close(rho_packer *packer, uint32_t check) {
    const uint32_t *entry = front(&uart, queue.ring);
    PROVE(offset_of(packer->next) + room_to_close(packer->zeros) <= offset_of(entry) + 4 * words_in(entry));
    packer->next += any_between(1, room_to_close(packer->zeros));
}

/* What the channel's proofs find it to send. */
static RoboHubError put_any_frame(void) {
    rho_header header;
    const size_t size = nondet_u8();
    ASSUME((header.first == 0 || header.first == 2) && header.fields <= 22);
    ASSUME(header.fields + size <= (header.first == 0 || header.fields > 0 ? uart.max_control : uart.max_event));
    node.header = header;
    const bool is_a_slots = rho_load16(header.bytes + 3) >> RHO_COUNT_BITS < SLOTS;
    ASSUME(header.first != 0 || header.fields > 0 || is_a_slots || find_room(&uart, CONTROL, uart.max_control) != NO_ROOM);
    return put(&node, NULL, size);
}

void rho_node_reply(rho_node *of, const rho_slot *slot) {
    PROVE_READABLE(slot, sizeof *slot);
}

/* A ring's entries lie one after another from its tail to its head, and go back to its start once at most. */
static bool is_ring(size_t which) {
    const rho_ring *ring = &queue.rings[which];
    const size_t count = ring->put - ring->taken, size = uart.ring_words[which], tail = ring->tail;
    const uint32_t *words = words_of(&uart, which);
    if (count > (which == CONTROL ? MOST_ENTRIES : 1) || tail > size || ring->head > size) return false;
    size_t at = tail;
    bool wrapped = false;
    for (size_t i = 0; i < (which == CONTROL ? MOST_ENTRIES : 1) && i < count; i++) {
        if (at == size || words[at + SIZE] == 0) {
            if (wrapped) return false;
            wrapped = true;
            at = 0;
        }
        if (at + FRAME > size) return false;
        const uint32_t used = words[at + SIZE], state = words[at + STATE], zeros = state >> ZEROS_SHIFT, group = state & GROUP_MASK;
        if (used > 15 || zeros > 7 || used + zeros > 2 + RHO_FIELDS_AT + MOST_PAYLOAD || group < 1 || used <= group) return false;
        at += words_in(words + at);
        if (at > size || (wrapped && at >= tail)) return false;
    }
    return at == ring->head;
}

static bool is_taken_frame(void) {
    const uint32_t *entry = front(&uart, queue.ring);
    return entry && queue.frame == (const uint8_t *)(entry + FRAME) && queue.size <= 4 * (words_in(entry) - FRAME);
}

static bool invariant(void) {
    return queue.waiting < 1 << SLOTS && queue.ring <= EVENTS && is_ring(CONTROL) && is_ring(EVENTS) &&
           (!queue.frame || is_taken_frame());
}

static void start_in_any_state(void) {
    node.channel = &uart;
    PROVE(invariant());
    rho_send_queue any;
    any.frame = any_bool() ? (const uint8_t *)uart.tx + any_between(0, sizeof tx) : NULL;
    for (size_t i = 0; i < 2; i++) {
        /* Only the difference of the counts matters, so they start just before they wrap. */
        any.rings[i] = (rho_ring){nondet_u8() & 31, nondet_u8() & 31, SIZE_MAX + (nondet_u8() & 3), SIZE_MAX};
    }
    queue = any;
    __CPROVER_havoc_object(tx);
    ASSUME(invariant());
}

/* A new frame goes behind those that wait, and is written only within its own entry. */
void queue_put(void) {
    start_in_any_state();
    const size_t which = any_bool(), count = queue.rings[which].put;
    const uint32_t *first = front(&uart, which);
    put_any_frame();
    PROVE(invariant());
    PROVE(!first || front(&uart, which) == first);
    if (queue.rings[which].put != count) {
        const size_t start = offset_of(words_of(&uart, which)), end = start + 4 * queue.rings[which].head;
        PROVE(filled_from >= start + 4 * FRAME && filled_to <= end);
    }
}

void queue_take(void) {
    start_in_any_state();
    if (WRITES) {
        drain(&node);
        sleep_ms(&node);
    } else {
        size_t size;
        const uint8_t *frame = rho_channel_take(&uart, &size);
        PROVE_READABLE(frame, size);
    }
    PROVE(invariant());
}

/* For the payloads of a true channel too, an entry fits the room that was found for it. */
void queue_room(void) {
    const size_t payload = any_between(0, RHO_LONGEST_ANNOUNCE), size = nondet_u8();
    rho_channel larger = {.send_queue = &queue, .ring_words = {size}};
    rho_ring *const ring = &queue.rings[CONTROL];
    ring->head = any_between(0, size), ring->tail = any_between(0, size), ring->put = any_bool();
    ASSUME(size >= RHO_ENTRY_WORDS(payload));

    uint8_t frame[256];
    rho_packer packer;
    set_any_packer(&packer, frame, RHO_FIELDS_AT + payload);
    const uint32_t entry[FRAME] = {[SIZE] = (uint32_t)(packer.next - frame), [STATE] = (uint32_t)packer.zeros << ZEROS_SHIFT};
    const size_t at = find_room(&larger, CONTROL, payload), end = at + words_in(entry);
    PROVE(at == NO_ROOM || (end <= size && (is_empty(ring) || at >= ring->tail || end < ring->tail)));
}
