// Checks what the toolchain and the start-up code promise. The exit status names the first failure.
#include <algorithm>
#include <cmath>
#include <cstring>

#include "examples/motor/board/board.h"

#if !defined(__OPTIMIZE_SIZE__) && !defined(DEBUG_BUILD)
#error "the toolchain must optimise for size"
#endif
#ifndef _REENT_SMALL
#error "the headers must be those of newlib-nano, which is what gets linked"
#endif

namespace {

volatile int initialised = 42;
volatile int zeroed;
volatile float two = 2.0f;
const int constructed = initialised + 1;

int floating_point_bits() {
#ifdef __ARM_FP
    return __ARM_FP & 8 ? 64 : 32;
#else
    return 0;
#endif
}

}  // namespace

int main() {
    if (initialised != 42 || zeroed != 0) return 1;
    if (constructed != 43) return 2;
    if (std::fabs(std::sqrt(two) - 1.41421f) > 1e-4f) return 3;
    if (floating_point_bits() != FPU_BITS) return 4;

    char text[] = "cab";
    std::sort(text, text + 3);
    if (std::strcmp(text, "abc") != 0) return 5;

    for (uint32_t start = board_millis(); board_millis() - start < 5;) board_sleep();
    board_uart_write("ok\n", 3);
    return 0;
}
