/* Calls each codec function at an even address and then at an odd one, with nothing else
 * between, so that an instruction trace divides into calls. It exits with 0 if all worked. */
#include "board.h"
#include "protocol.h"

static uint8_t wire[BENCH_V1_MAX_WIRE_SIZE + 1] __attribute__((aligned(4)));
static uint8_t source[sizeof(Large) + 1] __attribute__((aligned(4)));
static uint8_t target[sizeof(Large) + 1] __attribute__((aligned(4)));

/* Volatile keeps these loops from becoming calls into the C library. */
#define EACH_BYTE(T) for (volatile size_t i = 0; i < sizeof(T); i++)

#define MEASURE(T, SIZE, prepare)                                         \
    for (size_t odd = 0; odd < 2; odd++) {                                \
        T *in = (T *)(source + odd), *out = (T *)(target + odd);          \
        EACH_BYTE(T) source[odd + i] = (uint8_t)(i % 100 + 1);            \
        prepare;                                                          \
        failures += T##_serialize(in, wire + odd, SIZE) != SIZE;          \
        failures += !T##_deserialize(wire + odd, SIZE, out);              \
        EACH_BYTE(T) failures += source[odd + i] != target[odd + i];      \
    }

void measure(void)
{
    uint32_t failures = 0;
    MEASURE(Small, SMALL_WIRE_SIZE, (void)0)
    MEASURE(Large, LARGE_WIRE_SIZE, in->label[16] = 0)
    MEASURE(Mixed, MIXED_WIRE_SIZE, in->enabled = true)
    MEASURE(Path, PATH_WIRE_SIZE, (in->points.count = 16, in->weights.count = 32))
    finish(failures);
}
