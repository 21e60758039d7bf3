/* A codec gives known bytes on this core, and reads them back. The exit status names the first failure. */
#include "examples/motor/board/board.h"
#include "tests/mcu/sample_v1_c_rho/protocol.h"

#if defined(__ARM_FP) != HAS_FPU
#error "the core's flags choose the wrong floating point"
#endif
#if defined(__riscv) && (!defined(__riscv_compressed) || !defined(__riscv_mul) || defined(__riscv_atomic) != HAS_ATOMICS)
#error "the core's flags choose the wrong extensions"
#endif

static const uint8_t wire[] = {
    1,                                              /* the version */
    1,                                              /* flag */
    0x04, 0x03, 0x02, 0x01,                         /* count */
    0xFE, 0xFF,                                     /* offset */
    0x88, 0x77, 0x66, 0x55, 0x44, 0x33, 0x22, 0x11, /* ticks */
    0, 0, 0xC0, 0x3F,                               /* gain */
    0, 0, 0, 0, 0, 0, 0x02, 0xC0,                   /* angle */
    7, 0, 0, 0,                                     /* mode */
};

static volatile float half = 0.5f;

int main(void) {
    const Sample sent = {true, 0x01020304, -2, 0x1122334455667788, half * 3, half * -4.5, MODE_RUN};
    uint8_t bytes[SAMPLE_WIRE_SIZE];
    if (Sample_serialize(&sent, bytes, sizeof bytes) != sizeof wire || __builtin_memcmp(bytes, wire, sizeof wire) != 0) return 1;

    Sample got;
    if (!Sample_deserialize(wire, sizeof wire, &got)) return 2;
    if (!got.flag || got.count != sent.count || got.offset != -2 || got.ticks != sent.ticks) return 3;
    if (got.gain != 1.5f || got.angle != -2.25 || got.mode != MODE_RUN) return 4;

    bytes[0] = 2;
    if (Sample_deserialize(bytes, sizeof bytes, &got)) return 5;

#ifndef NO_BOARD
    for (uint32_t start = board_millis(); board_millis() - start < 3;) board_sleep();
    board_uart_write("codec ok\n", 9);
#endif
    return 0;
}
