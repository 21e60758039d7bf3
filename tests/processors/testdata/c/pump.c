/* Both C and C++, as codec.c is. This has what pump.rho adds to the language of known.rho. */
#include "pump/v4/protocol.h"
#include "round_trip.h"

/* Options.hours is deprecated. The header and protocol.c must be clean without this. */
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

static void narrow(Narrow *m)
{
    Faults faults = FAULTS_DRY | too_hot;
    faults |= FAULTS_STALLED | 0x80;
    faults ^= FAULTS_DRY;
    Rights rights = RIGHTS_READ | RIGHTS_MIDDLE | RIGHTS_ROOT;
    rights &= ~RIGHTS_MIDDLE;

    FIELD(m->gear, GEAR_TOP);
    FIELD(m->trim, (Trim)-2);
    FIELD(m->span, SPAN_WIDE);
    FIELD(m->depth, DEPTH_DEEP);
    FIELD(m->epoch, EPOCH_FIRST);
    FIELD(m->key, KEY_LAST);
    FIELD(m->faults, faults);
    FIELD(m->rights, rights);
    FIELD(m->gears[0], GEAR_RUN);
    FIELD(m->gears[1], (Gear)7);
    CHECK((int64_t)m->trim == -2 && (int64_t)m->span == 0x8001 && (int64_t)EPOCH_LATE == 5000000000);
    CHECK(sizeof m->gear == 1 && sizeof m->trim == 1 && sizeof m->span == 2 && sizeof m->depth == 4);
    CHECK(sizeof m->epoch == 8 && sizeof m->key == 8 && sizeof m->faults == 2 && sizeof m->rights == 8);
    CHECK(SAME(Gear_name(m->gear), "TOP", 4) && SAME(Epoch_name(m->epoch), "FIRST", 6) && SAME(Key_name(m->key), "LAST", 5));
    CHECK(SAME(Rights_name(RIGHTS_ROOT), "ROOT", 5) && *Faults_name(m->faults) == 0);
}

static void presence(Options *m, bool is)
{
    FIELD(m->inlet.present, is);
    FIELD(m->hours.present, is);
    FIELD(m->on.present, is);
    FIELD(m->at.present, is);
    FIELD(m->label.present, is);
    FIELD(m->few.present, is);
}

static void present(Options *m)
{
    presence(m, true);
    FIELD(m->inlet.value, -300);
    FIELD(m->hours.value, 0x87868584);
    FIELD(m->on.value, false);
    FIELD(m->at.value.x, 0x0102);
    FIELD(m->at.value.y, 0x0304);
    TEXT(m->label.value, "hi");
    FIELD(m->few.value.count, 1);
    FIELD(m->few.value.items[0], 0x0506);
}

/* A write meets dirt in the values, and a read leaves zeros there. */
static void absent(Options *m)
{
    presence(m, false);
    CHECK(setting || (m->inlet.value == 0 && m->hours.value == 0 && m->at.value.y == 0 && m->label.value[3] == 0 && m->few.value.count == 0));
}

static void orders(Orders *m)
{
    FIELD(m->lead, 0x7F);
    FIELD(m->check_sum, 0x1234);
    FIELD(m->orders[0].tag, ORDER_TAG_NONE);
    FIELD(m->orders[1].tag, ORDER_TAG_RATE);
    FIELD(m->orders[1].as.rate, 500);
    FIELD(m->orders[2].tag, (OrderTag)0x10001);
    for (uint8_t i = 0; i < sizeof m->orders[2].as.unknown; i++) {
        FIELD(m->orders[2].as.unknown[i], (uint8_t)(0xA1 + i));
    }
}

static void test_bad_options(void)
{
    Options *m = (Options *)dirty(message_room, 0);
    for (size_t i = 0; i < sizeof answer_present_faults; i++) {
        __builtin_memcpy(wire_room, answer_present, OPTIONS_WIRE_SIZE);
        wire_room[answer_present_faults[i]]++;
        CHECK(!Options_deserialize(wire_room, ROOM, m) && is_dirty_around(message_room, m, 0));
    }
}

static void test_defaults(void)
{
    Setup *m = (Setup *)dirty(message_room, 0);
    Setup_init(m);
    Setup_init(NULL);
    CHECK(is_dirty_around(message_room, m, sizeof *m) && m->gains[1].p == 1.5f && m->offset == -70000);
    CHECK(Setup_serialize(m, wire_room, ROOM) == sizeof answer_defaults && SAME(wire_room, answer_defaults, sizeof answer_defaults));
    CHECK(SETUP_MIN_WIRE_SIZE == 46 && SETUP_WIRE_SIZE == 65 && LOOP_MIN_WIRE_SIZE == 6);
}

/* Input that ends between fields reads as itself, and then the defaults. Dirt follows it, which no check would pass. */
static void test_every_length(void)
{
    for (size_t length = 0; length <= SETUP_WIRE_SIZE + 1; length++) {
        const size_t known = length < SETUP_WIRE_SIZE ? length : SETUP_WIRE_SIZE;
        Setup *m = (Setup *)dirty(message_room, 0);
        __builtin_memcpy(dirty(wire_room, 0), answer_extended, known);
        if (length == 46 || length == 48 || length == 52 || length == 57 || length >= 64) {
            CHECK(Setup_deserialize(wire_room, length, m) && Setup_serialize(m, wire_room, ROOM) == SETUP_WIRE_SIZE);
            CHECK(SAME(wire_room, answer_extended, known) && SAME(wire_room + known, answer_defaults + known, SETUP_WIRE_SIZE - known));
            CHECK(m->name[4] == 0 && (m->hours.present || m->hours.value == 0));
        } else {
            CHECK(!Setup_deserialize(wire_room, length, m) && is_dirty_around(message_room, m, 0));
        }
    }
    Setup *m = (Setup *)dirty(message_room, 0);
    wire_room[52] = 2;
    CHECK(!Setup_deserialize(wire_room, 57, m) && is_dirty_around(message_room, m, 0));
}

#define PASSES(change) \
    Setup_init(&m), change, CHECK(Setup_validate(&m) && Setup_invalid_field(&m) == NULL)
#define FAILS(change, field) \
    Setup_init(&m), change, CHECK(!Setup_validate(&m) && SAME(Setup_invalid_field(&m), field, sizeof field))

static void test_ranges(void)
{
    static Setup m;
    PASSES(m.total = 5000000000);
    FAILS(m.total = 4999999999, "total");
    PASSES(m.offset = 70000);
    FAILS(m.offset = 70001, "offset");
    FAILS(m.offset = -70001, "offset");
    PASSES(m.gains[1].p = -2.5f);
    FAILS(m.gains[1].p = 1.5000001f, "p");
    FAILS(m.gains[1].p = __builtin_nanf(""), "p");
    PASSES(m.spare.i = -128);
    FAILS(m.spare.i = 10, "i");
    PASSES((m.steps.count = 1, m.steps.items[0] = 40000));
    FAILS((m.steps.count = 2, m.steps.items[0] = 1), "steps");
    FAILS((m.steps.count = 3, m.steps.items[0] = m.steps.items[1] = 1), "steps");
    PASSES(m.order.tag = (OrderTag)0x10001);
    FAILS(m.order.tag = ORDER_TAG_RATE, "rate");
    PASSES((m.hours.present = true, m.hours.value = 100000));
    FAILS(m.hours.present = true, "hours");
    FAILS(m.limit = 101, "limit");
    CHECK(!Setup_validate(NULL) && *Setup_invalid_field(NULL) == 0);

    /* A read does not look at ranges. */
    CHECK(Setup_serialize(&m, wire_room, ROOM) != 0 && Setup_deserialize(wire_room, ROOM, &m) && m.limit == 101);
}

void test_pump(void)
{
    TEST(Narrow, narrow, narrow)
    TEST(Options, present, present)
    TEST(Options, absent, absent)
    TEST(Options, absent, noisy_absent)
    TEST(Orders, orders, orders)
    TEST(Orders, orders, noisy_orders)
    test_bad_options();
    test_defaults();
    test_every_length();
    test_ranges();
}
