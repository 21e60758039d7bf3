#include "rho/frame2.h"

#include "rho/packer.h"

enum { LONGEST_GROUP = 31, CHECK_SIZE = 4, MOST_CUT = 255 };

/* The CRC-32 of any bytes that end with their own. */
#define GOOD_CHECK 0x2144DF1Cu

uint32_t rho_load32(const uint8_t *bytes) {
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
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

uint32_t rho_packer_fill(rho_packer *packer, const rho_header *header, const uint8_t *data, size_t size) {
    const uint8_t *head = header->bytes + header->first;
    const size_t head_size = rho_header_size(header);
    pack(packer, head, head_size);
    pack(packer, data, size);
    return rho_crc32(rho_crc32(0, head, head_size), data, size);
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
    header.fields = 0;
    rho_header_address(&header, RHO_IDS(frame->msg_id, frame->tx_id), frame->seq);
    rho_packer packer;
    rho_packer_start(&packer, out);
    rho_packer_close(&packer, rho_packer_fill(&packer, &header, frame->payload, frame->size));
    return (size_t)(packer.next - out);
}

void rho_unframer2_init(rho_unframer2 *unframer, uint8_t *buffer, size_t capacity) {
    unframer->buffer = buffer;
    unframer->capacity = capacity;
    unframer->length = 0;
    unframer->left = 0;
    unframer->zeros = 0;
    unframer->crc = 0;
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

/* Is copy_run for bytes that seldom hold a zero, and may copy past one. Counting down saves an instruction a byte. */
static size_t copy_group(uint8_t *to, const uint8_t *from, size_t size) {
    size_t i = size - 1;
    do {
        if ((to[i] = from[i]) == 0) {
            size = i;
        }
    } while (i-- > 0);
    return size;
}

static rho_frame2_result parse(const rho_unframer2 *unframer, rho_frame2 *frame) {
    const uint8_t *body = unframer->buffer;
    const size_t length = unframer->length - CHECK_SIZE;
    /* A length below 0 wraps round. */
    const bool whole_in_buffer = length <= unframer->capacity - CHECK_SIZE;
    if (unframer->left > 0 || (whole_in_buffer ? rho_crc32(0, body, length) != rho_load32(body + length) : unframer->crc != GOOD_CHECK)) {
        return RHO_FRAME2_DAMAGED;
    }
    const unsigned head = body[0];
    if (head >= RHO_HEAD_NEWER) {
        return RHO_FRAME2_NEWER;
    }
    frame->seq = (uint8_t)(head & RHO_SEQ_MASK);
    frame->msg_id = rho_load16(body + 1);
    frame->tx_id = 0;
    size_t start = 3;
    if (head >= RHO_HEAD_WITH_TX) {
        start = 5;
        frame->tx_id = rho_load16(body + 3);
        if (frame->tx_id == 0) {
            return RHO_FRAME2_DAMAGED;
        }
    }
    frame->payload = body + start;
    /* The size of a frame that is too short wraps round, and so is too long. */
    const size_t size = length - start, whole = unframer->capacity - RHO_UNFRAMER2_SIZE(0);
    frame->size = (uint16_t)(size < whole ? size : whole);
    return head < RHO_HEAD_PLAIN || size > whole + MOST_CUT || size != (uint16_t)size ? RHO_FRAME2_DAMAGED : RHO_FRAME2_GOOD;
}

rho_frame2_result rho_unframer2_feed(rho_unframer2 *unframer, const uint8_t **bytes, const uint8_t *end, rho_frame2 *frame) {
    while (*bytes != end) {
        const uint8_t *in = *bytes;
        const uint8_t byte = *in;
        size_t run = unframer->left;
        if (byte != 0 && run > 0) {
            if (run > (size_t)(end - in)) {
                run = (size_t)(end - in);
            }
            if (unframer->length + run <= unframer->capacity) {
                run = copy_group(unframer->buffer + unframer->length, in, run);
                unframer->length += run;
            } else {
                run = 1;
                append(unframer, byte, 1);
            }
            unframer->left -= run;
            *bytes = in + run;
            continue;
        }
        *bytes = in + 1;
        if (unframer->zeros > 0) {
            append(unframer, 0, unframer->zeros);
        }
        if (byte != 0) {
            unframer->left = (size_t)byte >> 3;
            unframer->zeros = byte >= 8 ? (size_t)byte & 7u : (size_t)4 << byte;
        } else if ((unframer->length | run) != 0) {
            const rho_frame2_result result = parse(unframer, frame);
            unframer->length = unframer->left = unframer->zeros = 0;
            unframer->crc = 0;
            return result;
        }
    }
    return RHO_FRAME2_NONE;
}
