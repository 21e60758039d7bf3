/* Writes and reads each message, filled as ours are. It exits with 0 if what was read writes the same bytes. */
#include "bench.pb.h"
#include "board.h"
#include "codec.h"

CODEC(bench_v1_Small)
CODEC(bench_v1_Large)
CODEC(bench_v1_Mixed)
CODEC(bench_v1_Path)

static uint8_t wire[1024], again[1024];

/* Volatile keeps these loops from becoming calls into the C library. */
#define EACH_BYTE(size) for (volatile size_t i = 0; i < (size); i++)

#define MEASURE(T, prepare)                                               \
    {                                                                     \
        static T in, out;                                                 \
        EACH_BYTE(sizeof in) ((uint8_t *)&in)[i] = (uint8_t)(i % 100 + 1); \
        prepare;                                                          \
        const size_t size = T##_serialize(&in, wire, sizeof wire);        \
        failures += size == 0 || !T##_deserialize(wire, size, &out);      \
        failures += T##_serialize(&out, again, sizeof again) != size;     \
        EACH_BYTE(size) failures += wire[i] != again[i];                  \
    }

void measure(void)
{
    uint32_t failures = 0;
    MEASURE(bench_v1_Small, (void)0)
    MEASURE(bench_v1_Large, (in.label[16] = 0, in.has_motor = true))
    MEASURE(bench_v1_Mixed, in.enabled = in.has_from = true)
    MEASURE(bench_v1_Path, (in.points_count = 16, in.weights_count = 32))
    finish(failures);
}
