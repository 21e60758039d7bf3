/* Both C and C++. Each message's function sets its fields, or checks them. */
#include "known/v2/protocol.h"
#include "round_trip.h"
#ifndef __AVR__
#include "wide/v1/protocol.h"
#endif

/* Reaches a float by its bits. The member may be unaligned. */
static void float_bits(void *place, uint32_t bits)
{
    if (setting) __builtin_memcpy(place, &bits, 4); else CHECK(SAME(place, &bits, 4));
}

static void empty(Empty *m) { (void)m; }

static void odd(Odd *m)
{
    FIELD(m->flag, 0x7F);
    FIELD(m->t, 0x12345678);
    FIELD(m->v[0], 1.5f);
    FIELD(m->v[1], -2.5f);
    FIELD(m->v[2], 3000.0f);
}

static void scalars(Scalars *m)
{
    FIELD(m->on, true);
    FIELD(m->a, 0x81);
    FIELD(m->b, -2);
    FIELD(m->c, 0x8382);
    FIELD(m->d, -300);
    FIELD(m->e, 0x87868584);
    FIELD(m->f, -70000);
    FIELD(m->g, 0x8F8E8D8C8B8A8988);
    FIELD(m->h, -5000000000);
    float_bits(&m->x, 0x7FA00001);
}

static void extremes(Scalars *m)
{
    FIELD(m->on, false);
    FIELD(m->a, 0xFF);
    FIELD(m->b, -128);
    FIELD(m->c, HIGHEST_U16);
    FIELD(m->d, LOWEST_I16);
    FIELD(m->e, 0xFFFFFFFF);
    FIELD(m->f, LOWEST_I32);
    FIELD(m->g, HIGHEST_U64);
    FIELD(m->h, INT64_MIN);
    float_bits(&m->x, 0x80000000);
}

static void enums(Enums *m)
{
    FIELD(m->small, (Small)390);
    FIELD(m->mask, MASK_ALL);
    FIELD(m->modes[0], MODE_FAR);
    FIELD(m->modes[1], MODE_FAULT);
    CHECK((int32_t)m->small == 390 && (int32_t)m->modes[0] == 70000 && (int32_t)m->modes[1] == -1);
    CHECK(SAME(Mode_name(m->modes[0]), "FAR", 4) && SAME(Mask_name(m->mask), "ALL", 4) && *Small_name(m->small) == 0);
}

static void point(Point *m, int16_t x, int16_t y)
{
    FIELD(m->x, x);
    FIELD(m->y, y);
}

static void route(Route *m)
{
    TEXT(m->names[0], "abcd");
    TEXT(m->names[1], "a");
    FIELD(m->flags[0], true);
    FIELD(m->flags[1], false);
    FIELD(m->points.count, 2);
    point(&m->points.items[0], 0x0102, -2);
    point(&m->points.items[1], 0x0304, INT16_MIN);
    FIELD(m->grid[0][0], 0x1011);
    FIELD(m->grid[0][1], 0x1213);
    FIELD(m->grid[1][0], 0x1415);
    FIELD(m->grid[1][1], 0x1617);
    FIELD(m->commands[0].tag, COMMAND_TAG_NONE);
    FIELD(m->commands[1].tag, COMMAND_TAG_STOP);
    FIELD(m->commands[2].tag, COMMAND_TAG_RPM);
    FIELD(m->commands[2].as.rpm, 1.5f);
    FIELD(m->commands[3].tag, COMMAND_TAG_NAME);
    TEXT(m->commands[3].as.name, "hi");
    FIELD(m->commands[4].tag, COMMAND_TAG_STEPS);
    FIELD(m->commands[4].as.steps.count, 1);
    FIELD(m->commands[4].as.steps.items[0], -300);
    FIELD(m->commands[5].tag, COMMAND_TAG_TO);
    point(&m->commands[5].as.to, 0x0506, 0x0708);
}

static void block(Block *m)
{
    for (unsigned i = 0; i < 128; i++) {
        FIELD(m->words[i], (uint16_t)(0x0100 + i * 0x0202));
    }
    FIELD(m->longs[0], 0x1716151413121110);
    FIELD(m->longs[1], 0x1F1E1D1C1B1A1918);
    FIELD(m->few.count, 2);
    FIELD(m->few.items[0], 0x23222120);
    FIELD(m->few.items[1], 0x27262524);
    for (int32_t i = 0; i < 9; i++) {
        FIELD(m->ints[i], 0x33323130 + i * 0x04040404);
    }
}

#ifndef __AVR__
static void wide(Wide *m)
{
    FIELD(m->lead, 0x7F);
    FIELD(m->x, 3.141592653589793);
    FIELD(m->more[0], 1.5);
    FIELD(m->more[1], -2.5);
}
#endif

static void move_request(MoveRequest *m) { point(&m->to, 0x0102, 0x0304); }
static void move_error(MoveError *m) { FIELD(m->blocked_at, 0x1234); }
static void set_rate_hz_request(SetRateHzRequest *m) { FIELD(m->value, 1000); }

static void test_failures(void)
{
    Route *m = (Route *)dirty(message_room, 0);
    for (size_t i = 0; i < sizeof answer_route_faults; i++) {
        __builtin_memcpy(wire_room, answer_route, ROUTE_WIRE_SIZE);
        wire_room[answer_route_faults[i]]++;
        CHECK(!Route_deserialize(wire_room, ROOM, m) && is_dirty_around(message_room, m, 0));
    }
    CHECK(!Route_deserialize(NULL, ROOM, m) && !Route_deserialize(answer_route, ROUTE_WIRE_SIZE, NULL));

    setting = true;
    route(m);
    CHECK(Route_serialize(NULL, wire_room, ROOM) == 0 && Route_serialize(m, NULL, ROOM) == 0);
    m->points.count = MAX_POINTS + 1;
    CHECK(Route_serialize(m, wire_room, ROOM) == 0);
    route(m);
    m->commands[1].tag = (CommandTag)0x10001;
    CHECK(Route_serialize(m, wire_room, ROOM) == 0);
}

void test_codec(void)
{
    TEST(Empty, empty, empty)
    TEST(Odd, odd, odd)
    TEST(Scalars, scalars, scalars)
    TEST(Scalars, extremes, extremes)
    TEST(Enums, enums, enums)
    TEST(Route, route, route)
    TEST(Route, route, noisy_route)
    TEST(Block, block, block)
#ifndef __AVR__
    TEST(Wide, wide, wide)
#endif
    TEST(MoveRequest, move_request, move_request)
    TEST(MoveError, move_error, move_error)
    TEST(SetRateHzRequest, set_rate_hz_request, set_rate_hz_request)
    test_failures();
}
