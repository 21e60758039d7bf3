/* Starts the C library, which asks the emulator where its heap and stack are. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

void _start(void);

static void fault(void)
{
    fputs("hard fault\n", stderr);
    _Exit(1);
}

__attribute__((section(".vectors"), used)) static const struct {
    uint32_t stack;
    void (*reset)(void), (*nmi)(void), (*hard_fault)(void);
} vectors = {0x20400000, _start, fault, fault};
