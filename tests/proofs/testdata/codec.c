/* Proves the codec of MESSAGE, which is one of constructs.rho. */
#include "protocol.h"
#include "prove.h"

#define JOIN_NOW(a, b) a##b
#define JOIN(a, b) JOIN_NOW(a, b)
#define serialize JOIN(MESSAGE, _serialize)
#define deserialize JOIN(MESSAGE, _deserialize)

/* A message as firmware may hold it: any bytes, but for 0 or 1 in a bool. Returns whether it can be written. */
#define WRITABLE(Type) static bool writable_##Type(const Type *m)
/* Whether b, which was read, has the value of a. */
#define SAME(Type) static bool same_##Type(const Type *a, const Type *b)

#define BITS(type, member) (*(const type *)(const void *)&(member))
#define IS_BOOL(member) ASSUME(BITS(uint8_t, member) <= 1)
#define EQUAL(member) (a->member == b->member)

WRITABLE(Integers) { return true; }
SAME(Integers) { return EQUAL(a) && EQUAL(b) && EQUAL(c) && EQUAL(d) && EQUAL(e) && EQUAL(f) && EQUAL(g) && EQUAL(h); }

WRITABLE(Scalars) { IS_BOOL(m->on); return true; }
SAME(Scalars) {
    return BITS(uint32_t, a->single) == BITS(uint32_t, b->single) && BITS(uint64_t, a->twice) == BITS(uint64_t, b->twice) &&
           EQUAL(on) && EQUAL(mode) && EQUAL(state) && EQUAL(faults);
}

WRITABLE(Arrays) { IS_BOOL(m->switches[0]); IS_BOOL(m->switches[1]); return true; }
SAME(Arrays) {
    return EQUAL(name[0]) && (!a->name[0] || (EQUAL(name[1]) && (!a->name[1] || EQUAL(name[2])))) && b->name[3] == 0 &&
           EQUAL(axes[0]) && EQUAL(axes[1]) && EQUAL(switches[0]) && EQUAL(switches[1]);
}

#define SAME_LIST(list, member) \
    (EQUAL(list.count) && (a->list.count < 1 || EQUAL(list.items[0] member)) && (a->list.count < 2 || EQUAL(list.items[1] member)))
#define SAME_OPTION(option, member) (EQUAL(option.present) && b->option.value member == (a->option.present ? a->option.value member : 0))

WRITABLE(Lists) { IS_BOOL(m->spare.present); return m->levels.count <= 2; }
SAME(Lists) { return SAME_LIST(levels, ) && SAME_OPTION(spare, ); }

WRITABLE(Nested) { IS_BOOL(m->cells[0].on); IS_BOOL(m->cells[1].on); return true; }
SAME(Nested) { return EQUAL(cells[0].on) && EQUAL(cells[1].on); }

WRITABLE(NestedList) { IS_BOOL(m->cells.items[0].on); IS_BOOL(m->cells.items[1].on); return m->cells.count <= 2; }
SAME(NestedList) { return SAME_LIST(cells, .on); }

WRITABLE(NestedOption) { IS_BOOL(m->cell.present); IS_BOOL(m->cell.value.on); return true; }
SAME(NestedOption) { return SAME_OPTION(cell, .on); }

WRITABLE(HasClosed) {
    if (m->choice.tag == 3) IS_BOOL(m->choice.as.on);
    return m->choice.tag == 0 || m->choice.tag == 1 || m->choice.tag == 3;
}
SAME(HasClosed) {
    return EQUAL(choice.tag) && (a->choice.tag != 1 || EQUAL(choice.as.level)) && (a->choice.tag != 3 || EQUAL(choice.as.on));
}

WRITABLE(HasOpen) { return true; }
SAME(HasOpen) {
    return EQUAL(choice.tag) && (a->choice.tag == 0 || EQUAL(choice.as.unknown[0])) &&
           ((uint32_t)a->choice.tag <= 1 || EQUAL(choice.as.unknown[1]));
}

WRITABLE(Grown) { IS_BOOL(m->hours.present); return true; }
SAME(Grown) { return EQUAL(first) && EQUAL(limit) && SAME_OPTION(hours, ); }

#ifdef SHAPES
/* The walker's place in its tables must be known to CBMC, so a count, flag or tag that steers it takes these values in turn. */
static const SHAPE_TYPE shapes[] = {SHAPES};

static void give_shape(uint8_t *first_field, size_t shape) {
    for (size_t i = 0; i < sizeof shapes[0]; i++) {
        first_field[i] = (uint8_t)(shapes[shape] >> 8 * i);
    }
}

#define SHAPE_COUNT (sizeof shapes / sizeof shapes[0])
#define LENGTH WIRE_SIZE
#else
#define give_shape(first_field, shape)
#define SHAPE_COUNT 1
#define LENGTH any_between(0, WIRE_SIZE + 1)
#endif

static void read_any_bytes(size_t shape) {
    const size_t length = LENGTH;
    uint8_t *const in = any_bytes(length);
    give_shape(in + 1, shape);
    MESSAGE message;
    const size_t at = any_between(0, sizeof message - 1);
    const uint8_t before = ((const uint8_t *)&message)[at];
    if (!deserialize(in, length, &message)) {
        PROVE(((const uint8_t *)&message)[at] == before);
    }
}

static void write_and_read_back(size_t shape) {
    uint8_t bytes[sizeof(MESSAGE)], wire[WIRE_SIZE];
    give_shape(bytes, shape);
    const MESSAGE *const written = (const MESSAGE *)bytes;
    const bool writable = JOIN(writable_, MESSAGE)(written);
    PROVE(serialize(written, wire + 1, WIRE_SIZE - 1) == 0);
    const size_t size = serialize(written, wire, WIRE_SIZE);
    PROVE(size == (writable ? WIRE_SIZE : 0));
    if (size != 0) {
        MESSAGE read;
        PROVE(deserialize(wire, WIRE_SIZE, &read));
        PROVE(JOIN(same_, MESSAGE)(written, &read));
    }
}

void defaults_and_ranges(void) {
    Grown message;
    IS_BOOL(message.hours.present);
    PROVE(Grown_validate(&message) == (message.limit <= 100));
    PROVE((Grown_invalid_field(&message) == NULL) == (message.limit <= 100));
    Grown_init(&message);
    PROVE(message.first == 0 && message.limit == 80 && !message.hours.present);
}

void codec(void) {
    for (size_t shape = 0; shape < SHAPE_COUNT; shape++) {
        read_any_bytes(shape);
        /* On a branch, as no message may have this shape. */
        if (any_bool()) {
            write_and_read_back(shape);
        }
    }
}
