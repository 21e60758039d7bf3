/* Holds the codec for size, whose names begin with Small, to the one for speed, on damaged bytes and structs.
 * messages.h includes both, and defines MESSAGES. All bytes of a struct must agree, so
 * where there is padding, which only the codec for size zeroes, FILL is 0. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "messages.h"

typedef struct {
    const char *name;
    size_t struct_size, wire_size;
    size_t (*write[2])(const void *, uint8_t *, size_t);
    bool (*read[2])(const uint8_t *, size_t, void *);
} codec;

#define ADAPT(T)                                                                                                      \
    static size_t write_##T(const void *m, uint8_t *out, size_t size) { return T##_serialize(m, out, size); }         \
    static bool read_##T(const uint8_t *in, size_t size, void *m) { return T##_deserialize(in, size, m); }
#define ADAPT_BOTH(T, SIZE) ADAPT(T) ADAPT(Small##T)
#define ROW(T, SIZE) {#T, sizeof(T), SIZE, {write_##T, write_Small##T}, {read_##T, read_Small##T}},

MESSAGES(ADAPT_BOTH)
static const codec codecs[] = {MESSAGES(ROW)};

static unsigned long verdicts[2][2];

static size_t below(size_t limit)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (size_t)(state >> 33) % limit;
}

static uint8_t *filled(size_t size) { return memset(malloc(size), FILL, size); }

static void require(bool holds, const codec *c, const char *what)
{
    if (holds) return;
    printf("%s: the codecs differ in %s\n", c->name, what);
    exit(1);
}

/* Counts, tags and flags matter most when they are small. */
static void damage(uint8_t *bytes, size_t size, bool any)
{
    for (size_t n = 1 + below(3); n-- > 0;) bytes[below(size)] = (uint8_t)below(!any ? 2 : below(4) ? 6 : 256);
}

/* Each keeps the damage that was accepted, and so wanders through the valid values. */
static void compare_reads(const codec *c, uint8_t *wire, uint8_t *message)
{
    const size_t length = below(3) ? c->wire_size : 1 + below(c->wire_size);
    uint8_t *in = memcpy(malloc(length), wire, length), *first = filled(c->struct_size), *second = filled(c->struct_size);
    damage(in, length, true);
    const bool accepted = c->read[0](in, length, first);
    require(c->read[1](in, length, second) == accepted, c, "the verdict of a read");
    require(memcmp(first, second, c->struct_size) == 0, c, "the struct after a read");
    verdicts[0][accepted]++;
    if (accepted) memcpy(wire, in, length), memcpy(message, first, c->struct_size);
    free(in), free(first), free(second);
}

static void compare_writes(const codec *c, uint8_t *wire, const uint8_t *valid)
{
    uint8_t *message = memcpy(malloc(c->struct_size), valid, c->struct_size), *first = filled(c->wire_size), *second = filled(c->wire_size);
    /* The byte may be a bool's. */
    damage(message, c->struct_size, false);
    const size_t size = c->write[0](message, first, c->wire_size);
    require(c->write[1](message, second, c->wire_size) == size, c, "the result of a write");
    require(memcmp(first, second, size) == 0, c, "the bytes written");
    verdicts[1][size > 0]++;
    if (below(4) == 0) memcpy(wire, first, size);
    free(message), free(first), free(second);
}

int main(void)
{
    for (const codec *c = codecs; c < codecs + sizeof codecs / sizeof *c; c++) {
        uint8_t *wire = filled(c->wire_size), *message = calloc(1, c->struct_size);
        require(c->write[1](message, wire, c->wire_size) == c->wire_size, c, "writing zeros");
        require(c->write[1](NULL, wire, c->wire_size) == 0 && c->write[1](message, NULL, c->wire_size) == 0, c, "writing with a null pointer");
        require(!c->read[1](NULL, c->wire_size, message) && !c->read[1](wire, c->wire_size, NULL), c, "reading with a null pointer");
        require(!c->read[1](wire, 0, message), c, "reading nothing");
        for (size_t round = 0; round < 10 + 1000000 / (1000 + c->wire_size); round++) {
            compare_reads(c, wire, message);
            compare_writes(c, wire, message);
        }
        free(wire), free(message);
    }
    printf("reads: %lu refused, %lu accepted; writes: %lu refused, %lu accepted\n", verdicts[0][0], verdicts[0][1], verdicts[1][0], verdicts[1][1]);
    return !(verdicts[0][0] && verdicts[0][1] && verdicts[1][0] && verdicts[1][1]);
}
