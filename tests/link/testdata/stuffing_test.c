/* The framer and the link's queue work on many bytes at a time. Here they must agree, on random
 * streams cut at random, with the unframer that takes one byte. Every buffer is of its exact size. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "rho/link.h"

enum { ID = 0x0101, MAX_PAYLOAD = 800, FRAMES_IN_A_STREAM = 6 };

static size_t below(size_t limit) {
    static uint32_t state = 1;
    state = state * 1664525u + 1013904223u;
    return (state >> 8) % limit;
}

/* Has no zeros, a few or many. Its size is often one that ends near a full run. */
static size_t random_payload(uint8_t *payload) {
    const size_t size = below(2) ? below(40) : 254 * (1 + below(3)) - below(12);
    const size_t one_zero_in = (size_t)1 << (5 * below(4) + 1);
    for (size_t i = 0; i < size; i++) {
        payload[i] = below(one_zero_in) == 0 ? 0 : (uint8_t)(below(2) ? 0xFF : 1 + below(255));
    }
    return size;
}

/* Checks too that the frame needs exactly the room that it takes. */
static size_t append_frame(uint8_t *out) {
    uint8_t payload[MAX_PAYLOAD];
    const rho_frame frame = {ID, 0, (uint16_t)random_payload(payload), payload};
    const size_t length = rho_frame_encode(&frame, out, RHO_FRAME_SIZE(MAX_PAYLOAD));
    assert(length > 0 && length <= RHO_FRAME_SIZE((size_t)frame.size));
    for (size_t room = length - 4; room <= length; room++) {
        uint8_t *exact = (uint8_t *)malloc(room);
        assert(rho_frame_encode(&frame, exact, room) == (room == length ? length : 0));
        assert(room < length || memcmp(exact, out, length) == 0);
        free(exact);
    }
    return length;
}

/* The payloads that a receiver found, each after its size. */
typedef struct {
    uint8_t bytes[FRAMES_IN_A_STREAM * (sizeof(size_t) + MAX_PAYLOAD)];
    size_t length;
} findings;

static void note(findings *found, const void *payload, size_t size) {
    memcpy(found->bytes + found->length, &size, sizeof size);
    memcpy(found->bytes + found->length + sizeof size, payload, size);
    found->length += sizeof size + size;
}

static uint32_t push_all(const uint8_t *stream, size_t length, uint8_t *buffer, size_t capacity, findings *found) {
    rho_unframer unframer;
    rho_frame frame;
    rho_unframer_init(&unframer, buffer, capacity);
    for (size_t i = 0; i < length; i++) {
        if (rho_unframer_push(&unframer, stream[i], &frame)) {
            note(found, frame.payload, frame.size);
        }
    }
    return unframer.dropped;
}

static size_t random_piece(size_t length) {
    const size_t piece = 1 + below(below(2) ? 8 : 700);
    return piece < length ? piece : length;
}

/* A user may push some bytes and feed others. */
static uint32_t feed_all(const uint8_t *stream, size_t length, uint8_t *buffer, size_t capacity, findings *found) {
    rho_unframer unframer;
    rho_frame frame;
    rho_unframer_init(&unframer, buffer, capacity);
    while (length > 0) {
        size_t piece = random_piece(length);
        length -= piece;
        if (piece == 1 && rho_unframer_push(&unframer, *stream++, &frame)) {
            note(found, frame.payload, frame.size);
        }
        for (piece = piece == 1 ? 0 : piece; rho_unframer_feed(&unframer, &stream, &piece, &frame);) {
            note(found, frame.payload, frame.size);
        }
    }
    return unframer.dropped;
}

static void hear(robohub_event_id id, const void *payload, rh_size size, void *user) {
    (void)id;
    note((findings *)user, payload, size);
}

static bool write_nothing(const uint8_t *bytes, size_t size, void *user) {
    (void)bytes, (void)size, (void)user;
    abort();
}

static uint32_t link_all(const uint8_t *stream, size_t length, uint8_t *buffer, size_t capacity, findings *found) {
    static const rho_link_id ids = {ID, 0, NULL};
    static rho_link link;
    uint8_t tx[RHO_LINK_TX_SIZE(0)];
    const size_t queue_size = 1 + random_piece(1000);
    const rho_link_config config = {&ids, write_nothing, NULL, (uint8_t *)malloc(queue_size), queue_size, buffer, capacity, tx, sizeof tx, NULL};
    assert(rho_link_init(&link, &config) == ROBOHUB_OK && robohub_core_event_subscribe(ID, hear, found) == ROBOHUB_OK);
    size_t room = queue_size - 1, lost = 0;
    while (length > 0) {
        const size_t piece = random_piece(length), queued = rho_link_feed(&link, stream, piece);
        assert(queued == (piece < room ? piece : room));
        stream += queued;
        length -= queued;
        room -= queued;
        lost += piece - queued;
        if (length == 0 || below(2)) {
            rho_link_poll(&link);
            room = queue_size - 1;
        }
    }
    assert(link.lost == lost);
    robohub_core_event_unsubscribe(ID, hear, found);
    free(config.queue);
    return link.unframer.dropped;
}

static void test_one_stream(uint32_t *dropped_in_all, size_t *found_in_all) {
    static uint8_t stream[FRAMES_IN_A_STREAM * RHO_FRAME_SIZE(MAX_PAYLOAD)];
    size_t length = 0, capacity = 0;
    for (int i = 0; i < FRAMES_IN_A_STREAM; i++) {
        const size_t size = append_frame(stream + length);
        /* The last frame just fits, or just does not. */
        capacity = size + 1 - below(size < 16 ? 4 : 8);
        if (below(4) == 0) {
            stream[length + below(size)] = (uint8_t)(below(2) ? below(256) : 0);
        }
        length += size;
    }
    capacity = capacity < RHO_UNFRAMER_SIZE(0) ? RHO_UNFRAMER_SIZE(0) : capacity;
    uint8_t *buffer = (uint8_t *)malloc(capacity);
    static findings pushed, fed, linked;
    pushed.length = fed.length = linked.length = 0;
    const uint32_t dropped = push_all(stream, length, buffer, capacity, &pushed);
    assert(feed_all(stream, length, buffer, capacity, &fed) == dropped);
    assert(link_all(stream, length, buffer, capacity, &linked) == dropped);
    assert(fed.length == pushed.length && memcmp(fed.bytes, pushed.bytes, pushed.length) == 0);
    assert(linked.length == pushed.length && memcmp(linked.bytes, pushed.bytes, pushed.length) == 0);
    free(buffer);
    *dropped_in_all += dropped;
    *found_in_all += pushed.length;
}

int main(void) {
    uint32_t dropped = 0;
    size_t found = 0;
    for (int i = 0; i < 1000; i++) {
        test_one_stream(&dropped, &found);
    }
    assert(dropped > 1000 && found > 100000);
    return 0;
}
