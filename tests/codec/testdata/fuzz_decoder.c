/* A libFuzzer target for the C decoder, which asserts what docs/language.md says of a read. */
#include <assert.h>
#include <string.h>

#include "protocol.h"

static void assert_zeros(const void *from, const void *end)
{
    for (const uint8_t *byte = from; byte != end; byte++) assert(*byte == 0);
}

static void assert_text(const char text[5]) { assert_zeros(text + strlen(text), text + 5); }

static void assert_point(Point point)
{
    uint8_t on;
    memcpy(&on, &point.on, 1);
    assert(on <= 1);
}

static void assert_target(const Target *target)
{
    assert(target->tag <= TARGET_TAG_NAMES);
    if (target->tag == TARGET_TAG_POINT) assert_point(target->as.point);
    if (target->tag != TARGET_TAG_NAMES) return;
    assert(target->as.names.count <= SLOTS);
    for (size_t i = 0; i < SLOTS; i++) assert_text(target->as.names.items[i]);
}

static void assert_valid(const Every *m)
{
    assert_text(m->name);
    assert_point(m->home);
    assert(m->way.count <= SLOTS && m->counts.count <= SLOTS);
    for (size_t i = 0; i < SLOTS; i++) assert_point(m->way.items[i]);
    assert_zeros(m->way.items + m->way.count, m->way.items + SLOTS);
    assert(m->next.tag == COMMAND_TAG_NONE || m->next.tag == COMMAND_TAG_GO || m->next.tag == COMMAND_TAG_RPM);
    if (m->next.tag == COMMAND_TAG_GO) assert_target(&m->next.as.go);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Every before, read, again;
    memset(&before, 0xAA, sizeof before);
    memset(&again, 0x55, sizeof again);
    memcpy(&read, &before, sizeof read);
    if (!Every_deserialize(data, size, &read)) {
        assert(memcmp(&read, &before, sizeof read) == 0);
        return 0;
    }
    assert(size >= EVERY_WIRE_SIZE);
    assert_valid(&read);

    uint8_t wire[EVERY_WIRE_SIZE];
    assert(Every_serialize(&read, wire, sizeof wire) == sizeof wire);
    /* Writing changes a byte only to clear a leftover, or to make a true 1. */
    for (size_t i = 0; i < sizeof wire; i++) assert(wire[i] == data[i] || wire[i] <= 1);
    assert(Every_deserialize(wire, sizeof wire, &again) && memcmp(&again, &read, sizeof read) == 0);
    return 0;
}
