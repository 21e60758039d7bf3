#include "rho/frame.h"

enum {
    HEADER_SIZE = 6,
    CHECK_SIZE = 2,
    /* The COBS code of 254 bytes, and the only one that stands for no zero. */
    FULL_CODE = 0xFF
};

/* Adds bytes to a Fletcher-16 check. It subtracts for the remainder, since the
 * smallest processors cannot divide. */
static unsigned add_to_check(unsigned check, const uint8_t *bytes, size_t size) {
    unsigned plain = check & 0xFF, running = check >> 8;
    for (size_t i = 0; i < size; i++) {
        plain += bytes[i];
        if (plain >= 255) {
            plain -= 255;
        }
        running += plain;
        if (running >= 255) {
            running -= 255;
        }
    }
    return plain | running << 8;
}

typedef struct {
    uint8_t *code; /* where the open run's code goes */
    uint8_t *next;
    const uint8_t *end;
} stuffer;

/* COBS-encodes bytes. It stops at the end, where there is no room for the closing zero. */
static void stuff(stuffer *out, const uint8_t *bytes, size_t size) {
    uint8_t *next = out->next;
    for (size_t i = 0; i < size && next != out->end; i++) {
        const uint8_t byte = bytes[i];
        if (byte != 0) {
            *next++ = byte;
            if (next - out->code != FULL_CODE || next == out->end) {
                continue;
            }
        }
        uint8_t *code = out->code;
        out->code = next;
        *code = (uint8_t)(next - code);
        next++;
    }
    out->next = next;
}

size_t rho_frame_encode(const rho_frame *frame, uint8_t *out, size_t capacity) {
    if (!frame || !out || capacity < RHO_FRAME_SIZE(0) || frame->msg_id == 0 || (!frame->payload && frame->size > 0)) {
        return 0;
    }
    const uint8_t header[HEADER_SIZE] = {
        (uint8_t)frame->msg_id, (uint8_t)(frame->msg_id >> 8),
        (uint8_t)frame->tx_id,  (uint8_t)(frame->tx_id >> 8),
        (uint8_t)frame->size,   (uint8_t)(frame->size >> 8),
    };
    const unsigned sums = add_to_check(add_to_check(0, header, HEADER_SIZE), frame->payload, frame->size);
    const uint8_t check[CHECK_SIZE] = {(uint8_t)sums, (uint8_t)(sums >> 8)};

    stuffer stuffed = {out, out + 1, out + capacity};
    stuff(&stuffed, header, HEADER_SIZE);
    stuff(&stuffed, frame->payload, frame->size);
    stuff(&stuffed, check, CHECK_SIZE);
    if (stuffed.next == stuffed.end) {
        return 0;
    }
    *stuffed.code = (uint8_t)(stuffed.next - stuffed.code);
    *stuffed.next++ = 0;
    return (size_t)(stuffed.next - out);
}

static void restart(rho_unframer *unframer) {
    unframer->length = 0;
    unframer->code = 0;
    unframer->left = 0;
    unframer->overflowed = false;
}

void rho_unframer_init(rho_unframer *unframer, uint8_t *buffer, size_t capacity) {
    unframer->dropped = 0;
    unframer->buffer = buffer;
    unframer->capacity = capacity;
    restart(unframer);
}

static uint16_t load_u16(const uint8_t *bytes) {
    return (uint16_t)(bytes[0] | (unsigned)bytes[1] << 8);
}

static bool parse(const rho_unframer *unframer, rho_frame *frame) {
    if (unframer->left > 0 || unframer->overflowed || unframer->length < HEADER_SIZE + CHECK_SIZE) {
        return false;
    }
    const uint8_t *body = unframer->buffer;
    const size_t end = unframer->length - CHECK_SIZE;
    frame->msg_id = load_u16(body);
    frame->tx_id = load_u16(body + 2);
    frame->size = load_u16(body + 4);
    frame->payload = body + HEADER_SIZE;
    return frame->msg_id != 0 && frame->size == end - HEADER_SIZE && add_to_check(0, body, end) == load_u16(body + end);
}

bool rho_unframer_push(rho_unframer *unframer, uint8_t byte, rho_frame *frame) {
    const uint8_t code = unframer->code; /* 0 before a frame's first byte */
    if (byte == 0) {
        const bool good = parse(unframer, frame);
        if (!good && code != 0) {
            unframer->dropped++;
        }
        restart(unframer);
        return good;
    }
    if (unframer->left > 0) {
        unframer->left--;
    } else {
        unframer->code = byte;
        unframer->left = (uint8_t)(byte - 1);
        if (code == 0 || code == FULL_CODE) {
            return false;
        }
        byte = 0;
    }
    if (unframer->length < unframer->capacity) {
        unframer->buffer[unframer->length++] = byte;
    } else {
        unframer->overflowed = true;
    }
    return false;
}

bool rho_unframer_feed(rho_unframer *unframer, const uint8_t **bytes, size_t *size, rho_frame *frame) {
    while (*size > 0) {
        --*size;
        if (rho_unframer_push(unframer, *(*bytes)++, frame)) {
            return true;
        }
    }
    return false;
}
