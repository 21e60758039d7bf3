/* A libFuzzer target for options, reserved bytes, an open union, extensions and ranges. */
#include <assert.h>
#include <string.h>

#include "protocol.h"

/* Offsets in a Status on the wire. */
enum { COUNT = 2, STAGES = 4, STAGE_SIZE = 3, TAG = 10, LABEL = 17, LIMIT = 20, SPARE = 22, NAME = 26, END = 29 };

static bool is_readable(const uint8_t *in, size_t size) {
    if (size != LIMIT && size != SPARE && size != NAME && size < END) return false;
    if (in[0] != 1 || in[COUNT] > 2 || in[COUNT + 1] != 0 || in[LABEL] > 1) return false;
    for (size_t i = 0; i < in[COUNT]; i++) {
        if (in[STAGES + i * STAGE_SIZE] != 1) return false;
    }
    return size < NAME || in[SPARE] == 0 || (in[SPARE] == 1 && in[SPARE + 1] == 1);
}

static bool is_in_range(const Status *m) {
    return m->stages.items[0].duty <= 100 && m->stages.items[1].duty <= 100 && m->limit <= 100 && m->spare.value.duty <= 100 &&
           (m->order.tag != ORDER_TAG_RATE || (m->order.as.rate >= 1 && m->order.as.rate <= 500));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Status before, read, again;
    memset(&before, 0xAA, sizeof before);
    memset(&again, 0x55, sizeof again);
    memcpy(&read, &before, sizeof read);
    assert(Status_deserialize(data, size, &read) == is_readable(data, size));
    if (!is_readable(data, size)) {
        assert(memcmp(&read, &before, sizeof read) == 0);
        return 0;
    }
    assert(size > LIMIT || read.limit == 80);
    assert(size > SPARE || !read.spare.present);
    assert(size > NAME || memcmp(read.name, "ab\0", 4) == 0);
    assert(read.label.present || memcmp(read.label.value, "\0\0", 3) == 0);
    assert(Status_validate(&read) == is_in_range(&read) && (Status_invalid_field(&read) == NULL) == is_in_range(&read));

    uint8_t wire[END];
    assert(Status_serialize(&read, wire, sizeof wire) == sizeof wire);
    /* Writing changes a byte only to clear a leftover, or to make a true 1. */
    for (size_t i = 0; i < sizeof wire && i < size; i++) assert(wire[i] == data[i] || wire[i] <= 1);
    assert(read.order.tag <= ORDER_TAG_RATE || memcmp(wire + TAG, data + TAG, LABEL - TAG) == 0);
    assert(Status_deserialize(wire, sizeof wire, &again) && memcmp(&again, &read, sizeof read) == 0);
    return 0;
}
