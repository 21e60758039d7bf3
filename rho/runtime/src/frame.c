#include "rho/frame.h"

#include "rho/unstuff.h"

enum {
    HEADER_SIZE = 6,
    CHECK_SIZE = 2,
    /* The COBS code of 254 bytes, and the only one that stands for no zero. */
    FULL_CODE = 0xFF
};

/* Has the same remainder by 255, and is less if the number is above that. The smallest processors cannot divide. */
static uint32_t fold(uint32_t number) {
    return (number >> 8) + (number & 0xFF);
}

/* Adds bytes to a Fletcher-16 check. A frame is too short for the plain sum to pass 2^25. */
static unsigned add_to_check(unsigned check, const uint8_t *bytes, size_t size) {
    uint32_t plain = check & 0xFF, running = check >> 8;
    ptrdiff_t i = -(ptrdiff_t)size;
    if (i < 0) {
        const uint8_t *end = bytes + size;
        RHO_AS_WRITTEN(end);
        do {
            plain += end[i];
            running += plain;
            if (running >> 31) {
                running = fold(running);
            }
            RHO_AS_WRITTEN(i);
        } while (++i < 0);
    }
    /* Folding ends at 1 to 255, where a remainder is 0 to 254, hence the step up and back. */
    plain++;
    running++;
    do {
        plain = fold(plain);
        running = fold(running);
    } while ((plain | running) > 0xFF);
    return (unsigned)(plain + (running << 8) - 0x101);
}

size_t rho_frame_encode(const rho_frame *frame, uint8_t *out, size_t capacity) {
    if (!frame || !out || frame->msg_id == 0 || (!frame->payload && frame->size > 0)) {
        return 0;
    }
    /* Each full run adds a byte to this. */
    uint32_t length = RHO_FRAME_SIZE(0) + (uint32_t)frame->size;
    if (length > capacity) {
        return 0;
    }
    const uint8_t header[HEADER_SIZE] = {
        (uint8_t)frame->msg_id, (uint8_t)(frame->msg_id >> 8),
        (uint8_t)frame->tx_id,  (uint8_t)(frame->tx_id >> 8),
        (uint8_t)frame->size,   (uint8_t)(frame->size >> 8),
    };
    const unsigned sums = add_to_check(add_to_check(0, header, HEADER_SIZE), frame->payload, frame->size);
    /* The frame's closing zero ends its last run, as any zero would. */
    const uint8_t trailer[CHECK_SIZE + 1] = {(uint8_t)sums, (uint8_t)(sums >> 8), 0};

    /* The open run starts at out, with the place for its code. The header, payload and trailer take turns. */
    size_t code = 1;
    const uint8_t *part = header, *next_part = frame->payload;
    size_t size = sizeof header, next_size = frame->size;
    for (;;) {
        if (size > 0) {
            ptrdiff_t i = -(ptrdiff_t)size;
            const uint8_t *end = part + size;
            RHO_AS_WRITTEN(end);
            RHO_AS_WRITTEN(out);
            do {
                const uint8_t byte = end[i];
                out[code] = byte;
                if (byte == 0 || ++code == FULL_CODE) {
                    if (byte != 0 && ++length > capacity) {
                        return 0;
                    }
                    *out = (uint8_t)code;
                    out += code;
                    code = 1;
                }
                RHO_AS_WRITTEN(i);
            } while (++i < 0);
            if (part == trailer) {
                return (size_t)length;
            }
        }
        part = next_part;
        size = next_size;
        next_part = trailer;
        next_size = sizeof trailer;
    }
}

static void restart(rho_unframer *unframer) {
    unframer->length = 0;
    unframer->code = 0;
    unframer->left = 0;
}

void rho_unframer_init(rho_unframer *unframer, uint8_t *buffer, size_t capacity) {
    unframer->dropped = 0;
    unframer->buffer = buffer;
    unframer->capacity = capacity;
    restart(unframer);
}

static uint16_t load_u16(const uint8_t *bytes) {
    return (uint16_t)(bytes[0] + ((unsigned)bytes[1] << 8));
}

bool rho_unframer_end(rho_unframer *unframer, rho_frame *frame) {
    const size_t length = unframer->length;
    const unsigned left = unframer->left;
    /* The code is 0 before a frame's first byte. */
    if (unframer->code == 0) {
        return false;
    }
    restart(unframer);
    if (left == 0 && length >= HEADER_SIZE + CHECK_SIZE) {
        const uint8_t *body = unframer->buffer;
        const size_t checked = length - CHECK_SIZE;
        const uint8_t *check = body + checked;
        RHO_AS_WRITTEN(check);
        frame->payload = body + HEADER_SIZE;
        frame->tx_id = load_u16(body + 2);
        frame->msg_id = load_u16(body);
        if (frame->msg_id != 0) {
            frame->size = load_u16(body + 4);
            if ((uint32_t)frame->size + HEADER_SIZE == checked && add_to_check(0, body, checked) == load_u16(check)) {
                return true;
            }
        }
    }
    unframer->dropped++;
    return false;
}

/* Each byte that finds the buffer full leaves a run unfinished, and so the frame is dropped at its end. */
static void overflow(rho_unframer *unframer) {
    unframer->left = 1;
}

/* Whether a zero comes between this code's run and the next. */
static bool stands_for_zero(uint8_t code) {
    return code != 0 && code != FULL_CODE;
}

bool rho_unframer_push(rho_unframer *unframer, uint8_t byte, rho_frame *frame) {
    if (byte == 0) {
        return rho_unframer_end(unframer, frame);
    }
    if (unframer->left > 0) {
        unframer->left--;
    } else {
        const bool zero_due = stands_for_zero(unframer->code);
        unframer->code = byte;
        unframer->left = (uint8_t)(byte - 1);
        if (!zero_due) {
            return false;
        }
        byte = 0;
    }
    if (unframer->length < unframer->capacity) {
        unframer->buffer[unframer->length++] = byte;
    } else {
        overflow(unframer);
    }
    return false;
}

RHO_APART size_t rho_unframer_unstuff(rho_unframer *unframer, const uint8_t *bytes, size_t size) {
    /* So many bytes are sure to be data, or codes that take the place of a zero. */
    size_t most = unframer->left;
    if (stands_for_zero(unframer->code)) {
        most += FULL_CODE;
    }
    const size_t room = unframer->capacity - unframer->length;
    if (most == 0) {
        unframer->code = bytes[0];
        unframer->left = (uint8_t)(bytes[0] - 1);
        return 1;
    }
    if (room == 0) {
        overflow(unframer);
        return 1;
    }
    most = most < room ? most : room;
    size = size < most ? size : most;

    /* They are copied as they are, and then each code among them becomes its zero. */
    uint8_t *to = unframer->buffer + unframer->length + size;
    const uint8_t *end = bytes + size;
    RHO_AS_WRITTEN(to);
    RHO_AS_WRITTEN(end);
    ptrdiff_t i = -(ptrdiff_t)size;
    do {
        if (end[i] == 0) {
            break;
        }
        to[i] = end[i];
        RHO_AS_WRITTEN(i);
    } while (++i < 0);

    ptrdiff_t code_at = unframer->left - (ptrdiff_t)size;
    while (code_at < i) {
        const uint8_t code = to[code_at];
        to[code_at] = 0;
        unframer->code = code;
        code_at += code;
    }
    unframer->left = (uint8_t)(code_at - i);
    size -= (size_t)-i;
    unframer->length += size;
    return size;
}

bool rho_unframer_feed(rho_unframer *unframer, const uint8_t **bytes, size_t *size, rho_frame *frame) {
    bool good = false;
    while (!good && *size > 0) {
        size_t taken = 1;
        if (**bytes == 0) {
            good = rho_unframer_end(unframer, frame);
        } else {
            taken = rho_unframer_unstuff(unframer, *bytes, *size);
        }
        *bytes += taken;
        *size -= taken;
    }
    return good;
}
