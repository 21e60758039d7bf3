/* A library for size, over one for speed, over one for size. */
#include <string.h>

#include "tests/rules/for_size/outer_c/protocol.h"

int main(void) {
    const Trip trip = {.track = {true, {.points = {1, {{0x0102}}}}}};
    uint8_t bytes[TRIP_WIRE_SIZE];
    if (Trip_serialize(&trip, bytes, sizeof bytes) != 11 || memcmp(bytes, "\3\1\2\1\0\1\2\1\0\0\0", 11) != 0) {
        return 1;
    }
    Track track;
    return Track_deserialize(bytes + 2, TRACK_WIRE_SIZE, &track) && track.points.items[0].x == 0x0102 ? 0 : 2;
}
