/* Writes and reads each message of pairs.h, in each of PLACINGS ways to align it and its bytes.
 * Eight are all that differ. It exits with 0 if all came back as they were. */
#include "board.h"
#include "protocol.h"

enum { ROOM = 308 };

typedef union {
    uint32_t words[ROOM / 4];
    uint8_t bytes[ROOM];
} buffer;

static buffer source, wire, target;

/* These go by words, to keep the trace short. No byte is zero, and the target starts with each one wrong. */
__attribute__((noinline)) static void fill(void)
{
    for (uint32_t i = 0; i < ROOM / 4; i++) {
        source.words[i] = 0x04030201 + (i & 31) * 0x04040404;
        target.words[i] = wire.words[i] = UINT32_MAX;
    }
}

/* Is 0 if the message came back, and the bytes around it are as they were. */
__attribute__((noinline)) static uint32_t differences(size_t start, size_t end)
{
    uint32_t found = 0;
    for (size_t i = 0; i < start; i++) source.bytes[i] = UINT8_MAX;
    for (size_t i = end; i < end + 4; i++) source.bytes[i] = UINT8_MAX;
    for (size_t i = 0; i <= end / 4; i++) found |= source.words[i] ^ target.words[i];
    return found;
}

#define MEASURE(T, SIZE, prepare)                                           \
    for (size_t placing = 0; placing < PLACINGS; placing++) {               \
        const size_t at = placing / 2;                                      \
        uint8_t *bytes = wire.bytes + (at + placing % 2) % 4;               \
        T *in = (T *)(source.bytes + at), *out = (T *)(target.bytes + at);  \
        fill();                                                             \
        prepare;                                                            \
        failures |= T##_serialize(in, bytes, SIZE) != SIZE;                 \
        failures |= !T##_deserialize(bytes, SIZE, out);                     \
        failures |= differences(at, at + sizeof(T));                        \
        failures |= bytes[SIZE] != UINT8_MAX;                               \
    }

void measure(void)
{
    uint32_t failures = 0;
#include "pairs.h"
    finish(failures);
}
