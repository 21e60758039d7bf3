/* Writes and reads long.rho's message at every pair of alignments. Its bytes count upwards, so its
 * bools start as neither 0 nor 1. It exits with 0 if each byte arrives, and each bool as 1. */
#include "board.h"
#include "protocol.h"

static uint8_t source[READINGS_WIRE_SIZE + 4] __attribute__((aligned(4)));
static uint8_t target[READINGS_WIRE_SIZE + 4] __attribute__((aligned(4)));

static void prepare(uint8_t *fields, uint8_t *copy)
{
    for (volatile size_t i = 0; i < sizeof(Readings); i++) {
        fields[i] = (uint8_t)(i + 2);
        copy[i] = 0;
    }
}

static uint32_t mistakes(const uint8_t *copy)
{
    uint32_t found = 0;
    for (size_t i = 0; i < sizeof(Readings); i++) found += copy[i] != (i == 3 || i == 154 ? 1 : i + 2);
    return found;
}

void measure(void)
{
    uint32_t failures = 0;
    for (size_t placing = 0; placing < 16; placing++) {
        uint8_t *from = source + placing / 4, *to = target + placing % 4;
        prepare(from, to + 1);
        failures += Readings_serialize((const Readings *)from, to, READINGS_WIRE_SIZE) != READINGS_WIRE_SIZE;
        failures += mistakes(to + 1);
        from[0] = LONG_V1_SCHEMA_VERSION;
        prepare(from + 1, to);
        failures += !Readings_deserialize(from, READINGS_WIRE_SIZE, (Readings *)to);
        failures += mistakes(to);
    }
    finish(failures);
}
