/* The send queue. Answers overtake events, yet seq must count frames as they go on the line.
 * So a frame waits without its seq and its check, and gets both when it is taken. */
#include "rho/channel_node.h"

/* Everything but events keeps its order, in the first ring. */
enum { CONTROL, EVENTS };

/* The words before a frame's bytes. */
enum {
    SIZE,   /* the bytes so far, or 0 if the next entry is at the ring's start */
    CHECK,  /* as for a seq of 0 */
    WEIGHT, /* what the top bit of seq adds to the check */
    STATE,  /* the packer's zeros, whether the frame is bulk, and the bytes since the open group's code */
    FRAME
};
enum { GROUP_MASK = 0x3F, BULK = 0x40, ZEROS_SHIFT = 7, TOP_SEQ_BIT = 0x20, HEAD_AT = 2 };

#define CRC32_POLYNOMIAL 0xEDB88320u
#define NO_ROOM ((size_t)-1)

static uint32_t *words_of(rho_channel *channel, size_t ring) {
    return channel->tx + (ring == EVENTS ? channel->ring_words[CONTROL] : 0);
}

static bool is_empty(const rho_ring *ring) {
    return RHO_LOAD(ring->put) == RHO_LOAD(ring->taken);
}

/* An entry has room for the codes of its last zeros, the check with two more codes, and the closing zero. */
static size_t words_in(const uint32_t *entry) {
    return FRAME + (size_t)((entry[SIZE] + ((entry[STATE] >> ZEROS_SHIFT) + 4) / 8 + 7 + 3) / 4);
}

/* Where an entry would go. Head never catches up with tail, which would look like an empty ring. */
static size_t find_room(rho_channel *channel, size_t which, size_t payload) {
    const rho_ring *ring = &channel->send_queue->rings[which];
    if (is_empty(ring)) {
        return 0;
    }
    /* RHO_ENTRY_WORDS or a little more, with no division. */
    const size_t body = RHO_UNFRAMER2_SIZE(payload), words = FRAME + (body + body / 32 + body / 512 + 2 + 2 + 4 + 3) / 4;
    const size_t head = ring->head, tail = RHO_LOAD(ring->tail);
    if (head < tail) {
        return tail - head > words ? head : NO_ROOM;
    }
    return channel->ring_words[which] - head >= words ? head : tail > words ? 0 : NO_ROOM;
}

/* The host does not repeat a call whose slot it has taken, so a waiting answer goes before the next frame is read. */
static bool has_room(rho_node *node) {
    rho_channel *channel = node->channel;
    rho_send_queue *queue = channel->send_queue;
    for (unsigned slot = 0; find_room(channel, CONTROL, channel->max_control) != NO_ROOM; slot++) {
        if (queue->waiting == 0) {
            return true;
        }
        if (queue->waiting & 1u << slot) {
            queue->waiting = (uint8_t)(queue->waiting ^ 1u << slot);
            rho_node_reply(node, channel->slots + slot);
        }
    }
    return false;
}

/* A CRC is linear: a bit of the head changes it by that bit's own CRC, run on over as many zeros. */
static uint32_t weight_of_top_bit(size_t length) {
    static const uint8_t zeros[32] = {0};
    uint32_t crc = ~(uint32_t)TOP_SEQ_BIT;
    for (; length > sizeof zeros; length -= sizeof zeros) {
        crc = rho_crc32(crc, zeros, sizeof zeros);
    }
    return ~rho_crc32(crc, zeros, length);
}

static RoboHubError put(rho_node *node, const uint8_t *data, size_t size) {
    rho_channel *channel = node->channel;
    const rho_header *header = &node->header;
    const bool has_tx = header->first == 0, own = header->fields > 0;
    const size_t which = has_tx || own ? CONTROL : EVENTS, at = find_room(channel, which, header->fields + size);
    /* The node sends a call of its own only when there is room, so this is a slot's answer. */
    if (at == NO_ROOM && has_tx && !own) {
        const unsigned slot = (unsigned)rho_load16(header->bytes + 3) >> RHO_COUNT_BITS;
        channel->send_queue->waiting = (uint8_t)(channel->send_queue->waiting | 1u << slot);
        rho_node_wake(node);
        return ROBOHUB_OK;
    }
    if (at == NO_ROOM) {
        return ROBOHUB_ERR_BUSY;
    }
    rho_ring *ring = &channel->send_queue->rings[which];
    uint32_t *words = words_of(channel, which), *entry = words + at;
    if (at == 0 && is_empty(ring)) {
        /* The taker leaves an empty ring alone, so it can start over, with all its room in one piece. */
        RHO_STORE(ring->tail, 0);
    } else if (at != ring->head && ring->head < channel->ring_words[which]) {
        words[ring->head + SIZE] = 0;
    }

    const bool bulk = own && (header->bytes[RHO_FIELDS_AT] == RHO_FROM_NODE + RHO_PIECE || header->bytes[RHO_FIELDS_AT] == RHO_DESCRIPTION);
    uint8_t *frame = (uint8_t *)(entry + FRAME);
    rho_packer packer;
    rho_packer_start(&packer, frame);
    entry[CHECK] = rho_packer_fill(&packer, header, data, size);
    entry[WEIGHT] = weight_of_top_bit(rho_header_size(header) + size);
    entry[SIZE] = (uint32_t)(packer.next - frame);
    entry[STATE] = (uint32_t)packer.zeros << ZEROS_SHIFT | (bulk ? (uint32_t)BULK : 0u) | (uint32_t)(packer.next - packer.code);
    ring->head = at + words_in(entry);
    RHO_STORE(ring->put, RHO_LOAD(ring->put) + 1);
    rho_node_wake(node);
    return ROBOHUB_OK;
}

/* The oldest entry of a ring, or null. */
static uint32_t *front(rho_channel *channel, size_t which) {
    const rho_ring *ring = &channel->send_queue->rings[which];
    if (is_empty(ring)) {
        return NULL;
    }
    uint32_t *words = words_of(channel, which);
    const size_t tail = RHO_LOAD(ring->tail);
    return tail == channel->ring_words[which] || words[tail + SIZE] == 0 ? words : words + tail;
}

static void release(rho_channel *channel) {
    rho_send_queue *queue = channel->send_queue;
    if (queue->frame) {
        rho_ring *ring = &queue->rings[queue->ring];
        const uint32_t *entry = front(channel, queue->ring);
        RHO_STORE(ring->tail, (size_t)(entry - words_of(channel, queue->ring)) + words_in(entry));
        RHO_STORE(ring->taken, RHO_LOAD(ring->taken) + 1);
        queue->frame = NULL;
    }
}

static void close_frame(rho_send_queue *queue, uint32_t *entry) {
    const uint8_t seq = queue->seq++ & RHO_SEQ_MASK;
    uint32_t check = entry[CHECK], weight = entry[WEIGHT];
    for (unsigned bit = TOP_SEQ_BIT; bit != 0; bit >>= 1) {
        check ^= (seq & bit) != 0 ? weight : 0;
        weight = weight >> 1 ^ (weight & 1 ? CRC32_POLYNOMIAL : 0);
    }
    uint8_t *frame = (uint8_t *)(entry + FRAME);
    frame[HEAD_AT] |= seq;
    rho_packer packer = {frame + entry[SIZE] - (entry[STATE] & GROUP_MASK), frame + entry[SIZE], (size_t)(entry[STATE] >> ZEROS_SHIFT)};
    rho_packer_close(&packer, check);
    queue->frame = frame;
    queue->size = (size_t)(packer.next - frame);
}

/* Answers go first. A download could fill the line, so between its pieces events get as many bytes as it does. */
static void take(rho_channel *channel) {
    rho_send_queue *queue = channel->send_queue;
    uint32_t *control = front(channel, CONTROL), *event = front(channel, EVENTS);
    const bool bulk = control && (control[STATE] & BULK) != 0;
    if (event && (!control || (bulk && queue->credit > 0))) {
        queue->ring = EVENTS;
        close_frame(queue, event);
        queue->credit -= queue->size < queue->credit ? queue->size : queue->credit;
    } else if (control) {
        queue->ring = CONTROL;
        close_frame(queue, control);
        queue->credit = bulk ? queue->size : queue->credit;
    }
}

const uint8_t *rho_channel_take(rho_channel *channel, size_t *size) {
    *size = 0;
    if (!channel->send_queue || channel->options.write) {
        return NULL;
    }
    release(channel);
    take(channel);
    if (channel->send_queue->frame) {
        *size = channel->send_queue->size;
    }
    return channel->send_queue->frame;
}

/* A frame that `write` refuses stays taken, for the next poll. One poll writes about a queue's worth at most. */
static bool drain(rho_node *node) {
    rho_channel *channel = node->channel;
    rho_send_queue *queue = channel->send_queue;
    if (queue->waiting != 0) {
        (void)has_room(node);
    }
    if (!channel->options.write) {
        return false;
    }
    rho_node_unlock(node);
    if (!queue->frame) {
        take(channel);
    }
    const bool went = queue->frame && channel->options.write(queue->frame, queue->size, channel->options.user);
    if (went) {
        release(channel);
        queue->written += queue->size;
    }
    rho_node_lock(node);
    const bool again = went && queue->written / 4 < channel->ring_words[CONTROL] + channel->ring_words[EVENTS];
    if (!again) {
        queue->written = 0;
    }
    return again;
}

static uint32_t sleep_ms(const rho_node *node) {
    const rho_send_queue *queue = node->channel->send_queue;
    if (!node->channel->options.write || (is_empty(&queue->rings[CONTROL]) && is_empty(&queue->rings[EVENTS]))) {
        return queue->waiting != 0 ? 1 : RHO_FOREVER;
    }
    return queue->frame != NULL ? 1 : 0;
}

static void init(rho_channel *channel) {
    rho_clear_bytes(channel->send_queue, sizeof *channel->send_queue);
}

const struct rho_sender rho_queued_sender = {init, put, has_room, drain, sleep_ms};
