/* Writes and reads long.rho's message at every pair of alignments. Its bytes count upwards, so its
 * bools start as neither 0 nor 1. It exits with 0 if each byte arrives, and each bool as 1. */
#include "board.h"
#include "protocol.h"

static uint8_t source[READINGS_WIRE_SIZE + 4] __attribute__((aligned(4)));
static uint8_t target[READINGS_WIRE_SIZE + 4] __attribute__((aligned(4)));

enum { FIRST = 3, SECOND = 154, INNER = 155, THIRD = 156 };

/* On the wire, a version byte comes before the message and before its inner one. */
static size_t place(size_t i, bool on_wire) { return on_wire ? i + 1 + (i >= INNER) : i; }

static void prepare(uint8_t *from, uint8_t *to, bool from_wire)
{
    for (volatile size_t i = 0; i < READINGS_WIRE_SIZE; i++) {
        from[i] = LONG_V1_SCHEMA_VERSION;
        to[i] = 0;
    }
    for (size_t i = 0; i < sizeof(Readings); i++) from[place(i, from_wire)] = (uint8_t)(i + 2);
}

static uint32_t mistakes(const uint8_t *copy, bool on_wire)
{
    uint32_t found = on_wire && (copy[0] != LONG_V1_SCHEMA_VERSION || copy[INNER + 1] != LONG_V1_SCHEMA_VERSION);
    for (size_t i = 0; i < sizeof(Readings); i++) found += copy[place(i, on_wire)] != (i == FIRST || i == SECOND || i == THIRD ? 1 : i + 2);
    return found;
}

void measure(void)
{
    uint32_t failures = 0;
    for (size_t placing = 0; placing < 16; placing++) {
        uint8_t *from = source + placing / 4, *to = target + placing % 4;
        prepare(from, to, false);
        failures += Readings_serialize((const Readings *)from, to, READINGS_WIRE_SIZE) != READINGS_WIRE_SIZE;
        failures += mistakes(to, true);
        prepare(from, to, true);
        failures += !Readings_deserialize(from, READINGS_WIRE_SIZE, (Readings *)to);
        failures += mistakes(to, false);
    }
    finish(failures);
}
