/* Has our codec and the one by hand each write and read every sample. It exits with 0 if they agree. */
#include "board.h"
#include "by_hand.h"

/* Each is a reader's input. They are in the order of samples in by_hand_test.go. */
static const struct {
    uint8_t length, bytes[PUMP_WIRE_SIZE];
} samples[] = {
    {34, {1, 1, 3,0, 0,0,0xC0,0x3F, 1,0xF4,1, 0,0,0,0, 2,0,0,0, 0,0,0x20,0x40,0,0,0,0, 90, 1,1,2,3,4, 0xFE}},
    {34, {1, 1, 3,0, 0,0,0xC0,0x3F, 0,0,0,    0,0,0,0, 0,0,0,0, 0,0,0,0,0,0,0,0,       90, 0,0,0,0,0, 0xFE}},
    {34, {1, 1, 3,0, 0,0,0xC0,0x3F, 1,0xF4,1, 0,0,0,0, 7,0,0,0, 1,2,3,4,5,6,7,8,       90, 1,1,2,3,4, 0xFE}},
    {27, {1, 1, 3,0, 0,0,0xC0,0x3F, 1,0xF4,1, 0,0,0,0, 1,0,0,0, 0xB8,0x0B,0,0,0,0,0,0, 80, 0,0,0,0,0, 0}},
};

/* Volatile keeps these loops from becoming calls into the C library. */
#define EACH_BYTE(size) for (volatile size_t i = 0; i < size; i++)

void measure(void)
{
    static Pump ours, theirs;
    static uint8_t our_wire[PUMP_WIRE_SIZE], their_wire[PUMP_WIRE_SIZE];
    uint32_t failures = 0;
    for (size_t sample = 0; sample < sizeof samples / sizeof samples[0]; sample++) {
        const uint8_t *bytes = samples[sample].bytes;
        EACH_BYTE(sizeof ours) ((uint8_t *)&ours)[i] = 0xAA, ((uint8_t *)&theirs)[i] = 0xBB;
        EACH_BYTE(sizeof our_wire) our_wire[i] = their_wire[i] = 0xAA;
        failures += !Pump_deserialize(bytes, samples[sample].length, &ours);
        failures += !read_by_hand(bytes, samples[sample].length, &theirs);
        failures += Pump_serialize(&ours, our_wire, sizeof our_wire) != PUMP_WIRE_SIZE;
        failures += write_by_hand(&theirs, their_wire, sizeof their_wire) != PUMP_WIRE_SIZE;
        EACH_BYTE(sizeof ours) failures += ((uint8_t *)&ours)[i] != ((uint8_t *)&theirs)[i];
        EACH_BYTE(sizeof our_wire) failures += our_wire[i] != bytes[i] || their_wire[i] != bytes[i];
    }
    finish(failures);
}
