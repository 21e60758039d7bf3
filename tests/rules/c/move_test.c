#include <string.h>

#include "tests/rules/c/c_c/protocol.h"
#include "tests/rules/c/c_c/protocol_bus.h"

static int handled_x;

static int go(const GoRequest *request, GoResponse *response) {
    handled_x = response->x = request->by.x;
    return 0;
}

int main(void) {
    static const uint8_t want[] = {3, 1, 2, 0x02, 0x01, 1, 0, 0, 0, 2, 0xFE, 0xFF, 2, 0, 0, 0};
    const Move move = {.from = {.at = {.x = 0x0102, .axis = AXIS_X}}, .by = {.x = -2, .axis = AXIS_Y}};
    uint8_t got[MOVE_WIRE_SIZE];
    if (Move_serialize(&move, got, sizeof got) != sizeof want || memcmp(got, want, sizeof want) != 0) {
        return 1;
    }
    const GoRequest request = {.by = {.x = 7}};
    if (Go_subscribe(go, NULL) != ROBOHUB_OK || Go_publish_request(&request) != ROBOHUB_OK || handled_x != 7) {
        return 2;
    }
    return 0;
}
