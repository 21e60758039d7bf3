/* QEMU loads the data straight into RAM, and serves semihosting calls. */
#include "check.h"

enum { WRITE_CHARACTER = 0x03, EXIT = 0x18 };

static void semihost(uint32_t operation, uintptr_t argument)
{
    register uint32_t r0 __asm__("r0") = operation;
    register uintptr_t r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
}

void print_char(char c) { semihost(WRITE_CHARACTER, (uintptr_t)&c); }

static void stop(void) { semihost(EXIT, 0x20026); }

static void fault(void)
{
    for (const char *text = "hard fault\n"; *text != 0; text++) print_char(*text);
    stop();
}

void reset(void)
{
#ifdef __ARM_FP
    *(volatile uint32_t *)0xE000ED88 |= 0xFu << 20; /* Turns the FPU on. */
    __asm__ volatile("dsb\n\tisb" ::: "memory");
#endif
    run_tests();
    stop();
}

/* These follow the stack's top, which cortex_m.ld gives. */
__attribute__((section(".vectors"), used)) static void (*const vectors[])(void) = {reset, fault, fault};
