/* The codec and the framer, against bytes worked out from the manual. */
#include "node.h"

const Status known_status = {
    1, -2, 0x0304, -5, 0x06070809, -10, 0x0B0C0D0E0F101112, -19,
    .class_ = ARMED, .mode = MODE_FAULT, .probe = PROBE_I2_C, .name = "ab", .axes = {1, -1},
    .points = {.count = 1, .items = {{.x = 3 * GAIN, .y = -2}}},
    .next = {.tag = COMMAND_TAG_RPM, .as.rpm = 3000},
};

static const uint8_t known_wire[STATUS_WIRE_SIZE] =
    "\x02" "\x01" "\xFE" "\x04\x03" "\xFB\xFF" "\x09\x08\x07\x06" "\xF6\xFF\xFF\xFF"
    "\x12\x11\x10\x0F\x0E\x0D\x0C\x0B" "\xED\xFF\xFF\xFF\xFF\xFF\xFF\xFF"
    "\x01" "\xFF\xFF\xFF\xFF" "\0\0\0\x80" "ab\0\0" "\x01\0\xFF\xFF"
    "\x01\0" "\x03\0\0\xC0\x3F\0\0\0\0\0\0\0\xC0" "\0\0\0\0\0\0\0\0\0\0\0\0\0"
    "\x02\0\0\0" "\xB8\x0B";

void check_codec(void) {
    uint8_t wire[ROVER_V2_MAX_WIRE_SIZE];
    Status read;
    assert(Status_serialize(&known_status, wire, sizeof wire) == 93 && memcmp(wire, known_wire, 93) == 0);
    assert(Status_serialize(&known_status, wire, 92) == 0 && !Status_deserialize(known_wire, 92, &read));
    assert(rover_v2_Status_deserialize(known_wire, 93, &read) && memcmp(&read, &known_status, sizeof read) == 0);
    assert(strcmp(Mode_name(MODE_RUN), "RUN") == 0 && strcmp(Mode_name((Mode)7), "") == 0);
    assert(strcmp(CommandTag_name(COMMAND_TAG_GOAL), "goal") == 0 && COMMAND_TAG_NONE == 0);
    assert(strcmp(MAKER, "acme") == 0 && MAX_POINTS == 2 && PROBE_I2C == 0x80000000u && sizeof(Probe) == 4);
    assert(ROVER_V2_SCHEMA_VERSION == 2 && UNITS_V3_SCHEMA_VERSION == 3 && STATUS_EVENT_ID == MESSAGE_ID_STATUS);

    /* Generated with a prefix and the aligned layout. */
    OldStatus old = {true, 0, "hi"};
    uint32_t *load = &old.load;
    *load = 5;
    assert(OldStatus_serialize(&old, wire, OldSTATUS_WIRE_SIZE) == 70 && memcmp(wire, "\x01\x01\x05\0\0\0hi", 9) == 0);
    assert(!Status_deserialize(wire, sizeof wire, &read));
}

void check_framer(void) {
    static const uint8_t known[] = {0x03, 0x2E, 0x5B, 0x01, 0x02, 0x03, 0x06, 0x01, 0xE8, 0x03, 0x79, 0x61, 0x00};
    rho_frame frame = {0x5B2E, 0, 3, (const uint8_t *)"\x01\xE8\x03"};
    uint8_t out[RHO_FRAME_SIZE(3)], buffer[RHO_UNFRAMER_SIZE(3)];
    assert(rho_frame_encode(&frame, out, sizeof out) == sizeof known && memcmp(out, known, sizeof known) == 0);

    rho_unframer unframer;
    const uint8_t *bytes = known;
    size_t size = sizeof known;
    rho_unframer_init(&unframer, buffer, sizeof buffer);
    assert(!rho_unframer_push(&unframer, 9, &frame) && !rho_unframer_push(&unframer, 0, &frame) && unframer.dropped == 1);
    frame = (rho_frame){.msg_id = 1, .tx_id = 1, .size = 0, .payload = NULL};
    assert(rho_unframer_feed(&unframer, &bytes, &size, &frame) && size == 0);
    assert(frame.msg_id == 0x5B2E && frame.tx_id == 0 && frame.size == 3 && frame.payload[1] == 0xE8);
}
