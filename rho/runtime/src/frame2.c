#include "rho/frame2.h"

#include "rho/packer.h"

enum { LONGEST_GROUP = 31, CHECK_SIZE = 4, MOST_CUT = 255 };

/* The CRC-32 of any bytes that end with their own. */
#define GOOD_CHECK 0x2144DF1Cu

void rho_header_put(rho_header *header, uint32_t value, size_t size) {
    uint8_t *out = header->bytes + header->size;
    header->size = (uint8_t)(header->size + size);
    do {
        *out++ = (uint8_t)value;
        value >>= 8;
    } while (--size > 0);
}

void rho_header_open(rho_header *header, uint16_t msg_id, uint16_t tx_id) {
    header->size = tx_id != 0 ? 5 : 3;
    header->bytes[0] = tx_id != 0 ? RHO_HEAD_WITH_TX : RHO_HEAD_PLAIN;
    header->bytes[1] = (uint8_t)msg_id;
    header->bytes[2] = (uint8_t)(msg_id >> 8);
    header->bytes[3] = (uint8_t)tx_id;
    header->bytes[4] = (uint8_t)(tx_id >> 8);
}

/* Ends the open group and its run of zeros, and leaves room for the next code. */
static void close_group(rho_packer *packer) {
    uint8_t *next = packer->next;
    *packer->code = (uint8_t)((size_t)(next - packer->code - 1) << 3 | (packer->zeros & 7));
    uint8_t code = 7;
    for (size_t eights = packer->zeros >> 3, worth = 64; eights > 0;) {
        if (eights >= worth) {
            *next++ = code;
            eights -= worth;
        } else {
            code--;
            worth >>= 1;
        }
    }
    packer->zeros = 0;
    packer->code = next;
    packer->next = next + 1;
}

/* Copies up to size bytes, which is not 0, but stops at a zero. Returns how many it copied. */
static size_t copy_run(uint8_t *to, const uint8_t *from, size_t size) {
    size_t i = 0;
    do {
        const uint8_t byte = from[i];
        if (byte == 0) {
            break;
        }
        to[i] = byte;
    } while (++i != size);
    return i;
}

static void pack(rho_packer *packer, const uint8_t *bytes, size_t size) {
    while (size > 0) {
        size_t run = 1;
        if (*bytes == 0) {
            packer->zeros++;
        } else {
            size_t room = LONGEST_GROUP + 1 - (size_t)(packer->next - packer->code);
            if (room == 0 || packer->zeros > 0) {
                close_group(packer);
                room = LONGEST_GROUP;
            }
            run = copy_run(packer->next, bytes, size < room ? size : room);
            packer->next += run;
        }
        bytes += run;
        size -= run;
    }
}

uint32_t rho_packer_open(rho_packer *packer, uint8_t *out, const rho_header *header, const uint8_t *data, size_t size) {
    /* The leading zero parts the frame from any noise before it. */
    out[0] = 0;
    packer->code = out + 1;
    packer->next = out + 2;
    packer->zeros = 0;
    pack(packer, header->bytes, header->size);
    pack(packer, data, size);
    return rho_crc32(rho_crc32(0, header->bytes, header->size), data, size);
}

void rho_packer_close(rho_packer *packer, uint32_t check) {
    const uint8_t bytes[CHECK_SIZE] = {(uint8_t)check, (uint8_t)(check >> 8), (uint8_t)(check >> 16), (uint8_t)(check >> 24)};
    pack(packer, bytes, CHECK_SIZE);
    close_group(packer);
    *packer->code = 0;
}

size_t rho_frame2_encode(const rho_frame2 *frame, uint8_t *out, size_t capacity) {
    if (!frame || !out || (!frame->payload && frame->size > 0) || capacity < RHO_FRAME2_SIZE((uint32_t)frame->size)) {
        return 0;
    }
    rho_header header;
    rho_header_open(&header, frame->msg_id, frame->tx_id);
    header.bytes[0] = (uint8_t)(header.bytes[0] | (frame->seq & RHO_SEQ_MASK));
    rho_packer packer;
    rho_packer_close(&packer, rho_packer_open(&packer, out, &header, frame->payload, frame->size));
    return (size_t)(packer.next - out);
}

void rho_unframer2_init(rho_unframer2 *unframer, uint8_t *buffer, size_t capacity) {
    unframer->buffer = buffer;
    unframer->capacity = capacity;
    unframer->length = 0;
    unframer->left = 0;
    unframer->zeros = 0;
}

/* Past the buffer a byte only joins the check. Past what may be cut, not even that. */
static void append(rho_unframer2 *unframer, uint8_t byte, size_t count) {
    size_t length = unframer->length;
    for (; count > 0 && length <= unframer->capacity + MOST_CUT; count--, length++) {
        if (length < unframer->capacity) {
            unframer->buffer[length] = byte;
            continue;
        }
        if (length == unframer->capacity) {
            unframer->crc = rho_crc32(0, unframer->buffer, length);
        }
        unframer->crc = rho_crc32(unframer->crc, &byte, 1);
    }
    unframer->length = length;
}

static rho_frame2_result parse(const rho_unframer2 *unframer, rho_frame2 *frame) {
    const uint8_t *body = unframer->buffer;
    const size_t length = unframer->length, capacity = unframer->capacity;
    if (unframer->left > 0 || length <= CHECK_SIZE || length > capacity + MOST_CUT ||
        (length > capacity ? unframer->crc : rho_crc32(0, body, length)) != GOOD_CHECK || body[0] < RHO_HEAD_PLAIN) {
        return RHO_FRAME2_DAMAGED;
    }
    if (body[0] >= RHO_HEAD_NEWER) {
        return RHO_FRAME2_NEWER;
    }
    size_t start = 3;
    frame->tx_id = 0;
    if (body[0] >= RHO_HEAD_WITH_TX) {
        start = 5;
        frame->tx_id = rho_load16(body + 3);
        if (frame->tx_id == 0) {
            return RHO_FRAME2_DAMAGED;
        }
    }
    const size_t size = length - start - CHECK_SIZE, whole = capacity - RHO_UNFRAMER2_SIZE(0);
    if (length < start + CHECK_SIZE || size > whole + MOST_CUT || size != (uint16_t)size) {
        return RHO_FRAME2_DAMAGED;
    }
    frame->seq = body[0] & RHO_SEQ_MASK;
    frame->msg_id = rho_load16(body + 1);
    frame->size = (uint16_t)(size < whole ? size : whole);
    frame->payload = body + start;
    return RHO_FRAME2_GOOD;
}

rho_frame2_result rho_unframer2_feed(rho_unframer2 *unframer, const uint8_t **bytes, const uint8_t *end, rho_frame2 *frame) {
    rho_frame2_result result = RHO_FRAME2_NONE;
    const uint8_t *in = *bytes;
    while (in != end) {
        const uint8_t byte = *in;
        if (byte != 0 && unframer->left > 0) {
            size_t run = (size_t)(end - in) < unframer->left ? (size_t)(end - in) : unframer->left;
            if (unframer->length + run <= unframer->capacity) {
                run = copy_run(unframer->buffer + unframer->length, in, run);
                unframer->length += run;
            } else {
                run = 1;
                append(unframer, byte, 1);
            }
            unframer->left -= run;
            in += run;
            continue;
        }
        in++;
        if (unframer->zeros > 0) {
            append(unframer, 0, unframer->zeros);
        }
        if (byte != 0) {
            unframer->left = byte >> 3;
            unframer->zeros = byte >= 8 ? byte & 7u : 4u << byte;
        } else if (unframer->length > 0 || unframer->left > 0) {
            result = parse(unframer, frame);
            unframer->length = unframer->left = unframer->zeros = 0;
            break;
        }
    }
    *bytes = in;
    return result;
}
