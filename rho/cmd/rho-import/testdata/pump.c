// Writes two messages with the imported schema, and holds its sizes to those that nanopb gives the same files.
#include <stdio.h>

#include "pump/pump.pb.h"
#include "pump/v2/protocol.h"

#define SIZE(type, member) sizeof(((type *)0)->member)
#define SAME(type, ours, theirs) _Static_assert(SIZE(type, ours) == SIZE(pump_v2_##type, theirs), #ours)

SAME(Status, state, state);
SAME(Status, name, name);
SAME(Status, hours.present, has_hours);
SAME(Status, hours.value, hours);
SAME(Status, stages.items, stages);
SAME(Status, mac, mac);
SAME(Status, key.items, key.bytes);
SAME(Status, tags.items, tags);
SAME(Status, next.as.note, next.note);
SAME(History, totals, totals);
SAME(History, since.present, has_since);
SAME(Settings, limit, limit);
SAME(Settings, label, label);
SAME(Settings, quiet.present, has_quiet);
_Static_assert(STATUS_EVENT_ID == pump_v2_Status_msgid, "id");

static void show(const uint8_t *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) printf("%02x", bytes[i]);
    puts("");
}

int main(void) {
    uint8_t out[100];
    Status status = {
        .state = STATUS_STATE_ON,
        .name = "north",
        .hours = {true, 0x1234},
        .stages = {1, {{-2}}},
        .mac = {1, 2, 3},
        .key = {1, {9}},
        .tags = {1, {"hi"}},
        .next = {.tag = STATUS_NEXT_TAG_FLOW, .as.flow = 1.5f},
    };
    show(out, Status_serialize(&status, out, sizeof out));
    Settings settings;
    Settings_init(&settings);
    show(out, Settings_serialize(&settings, out, sizeof out));
    return 0;
}
