/* Writes and reads a message through one function, which sets its fields or checks them. */
#include "answers.h"
#include "check.h"

static bool setting;

#define FIELD(place, value) \
    if (setting) place = value; else CHECK(place == value)
#define TEXT(place, text) \
    if (setting) __builtin_memcpy(place, text, sizeof text); else CHECK(SAME(place, text, sizeof text))

#define ROOM 400

static uint8_t message_room[ROOM] __attribute__((aligned(8))), wire_room[ROOM] __attribute__((aligned(8)));

static void *dirty(uint8_t *room, size_t offset) { return (uint8_t *)__builtin_memset(room, 0xAA, ROOM) + offset; }

/* Whether a room is untouched, apart from size bytes at start. */
static bool is_dirty_around(const uint8_t *room, const void *start, size_t size)
{
    const size_t offset = (size_t)((const uint8_t *)start - room);
    for (size_t i = 0; i < ROOM; i++) {
        if ((i < offset || i >= offset + size) && room[i] != 0xAA) return false;
    }
    return true;
}

/* Tries the bytes at each address modulo 4, and the message too if its type may lie anywhere. */
#define TEST(Type, fields, input)                                                                       \
    for (size_t shift = 0; shift < 16; shift += __alignof__(Type) == 1 ? 1u : 4u) {                     \
        const size_t size = sizeof answer_##fields;                                                     \
        Type *m = (Type *)dirty(message_room, shift % 4);                                               \
        uint8_t *wire = (uint8_t *)dirty(wire_room, shift / 4);                                         \
        setting = true;                                                                                 \
        fields(m);                                                                                      \
        CHECK(Type##_serialize(m, wire, size - 1) == 0);                                                \
        CHECK(Type##_serialize(m, wire, size) == size && SAME(wire, answer_##fields, size));            \
        CHECK(is_dirty_around(wire_room, wire, size));                                                  \
                                                                                                        \
        dirty(message_room, 0);                                                                         \
        __builtin_memcpy(wire, answer_##input, sizeof answer_##input);                                  \
        CHECK(!Type##_deserialize(wire, size - 1, m) && is_dirty_around(message_room, m, 0));           \
        CHECK(Type##_deserialize(wire, sizeof answer_##input, m) && is_dirty_around(message_room, m, sizeof *m)); \
        setting = false;                                                                                \
        fields(m);                                                                                      \
    }
