/* Start-up code, and the parts of the board that every Cortex-M shares. */
#include "examples/motor/board/board.h"
#include "examples/motor/board/chip.h"
#include "examples/motor/board/startup.h"

/* The UART's interrupt is one of the three from this one on. */
#if defined(BOARD_AN505) || defined(BOARD_AN547)
#define FIRST_IRQ 32
#else
#define FIRST_IRQ 0
#endif

#define SYSTICK_CONTROL REGISTER(0xE000E010)
#define SYSTICK_RELOAD REGISTER(0xE000E014)
#define SYSTICK_CURRENT REGISTER(0xE000E018)
#define SYSTICK_RUN_WITH_INTERRUPT 7u
#define NVIC_ENABLE REGISTER(0xE000E100 + FIRST_IRQ / 8)
#define COPROCESSOR_ACCESS REGISTER(0xE000ED88)
#define FPU_FULL_ACCESS (0xFu << 20)

static volatile uint32_t milliseconds;
static void (*volatile on_receive)(uint8_t byte);

void board_uart_write(const void *bytes, size_t length) {
    for (const uint8_t *next = bytes; length > 0; length--) {
        chip_uart_put(*next++);
    }
}

void board_uart_on_receive(void (*receive)(uint8_t byte)) {
    on_receive = receive;
    NVIC_ENABLE = 1u << (chip_uart_irq - FIRST_IRQ);
    chip_uart_start_receiver();
}

uint32_t board_millis(void) { return milliseconds; }

void board_sleep(void) { __asm__ volatile("wfi" ::: "memory"); }

void board_exit(int status) {
    const uint32_t reason[2] = {SEMIHOSTING_APPLICATION_EXIT, (uint32_t)status};
    register uint32_t operation __asm__("r0") = SEMIHOSTING_EXIT_EXTENDED;
    register const uint32_t *argument __asm__("r1") = reason;
    for (;;) {
        __asm__ volatile("bkpt 0xab" : : "r"(operation), "r"(argument) : "memory");
    }
}

void board_reset(void) {
#ifdef __ARM_FP
    COPROCESSOR_ACCESS |= FPU_FULL_ACCESS;
    __asm__ volatile("dsb\n\tisb" ::: "memory");
#endif
    initialise_memory();

    SYSTICK_RELOAD = chip_cycles_per_millisecond - 1;
    SYSTICK_CURRENT = 0;
    SYSTICK_CONTROL = SYSTICK_RUN_WITH_INTERRUPT;
    chip_uart_start();
    run_program();
}

static void fault(void) { board_exit(BOARD_EXIT_FAULT); }

static void tick(void) { milliseconds++; }

static void uart_interrupt(void) {
    for (int byte; (byte = chip_uart_get()) >= 0;) {
        on_receive((uint8_t)byte);
    }
}

/* The faults that have no entry are disabled, and arrive as a hard fault. */
__attribute__((section(".vectors"), used)) static const struct {
    uint32_t *stack_top;
    Handler reset, nmi, hard_fault, unused[11], systick, irq[FIRST_IRQ + 3];
} vectors = {
    .stack_top = board_stack_top,
    .reset = board_reset,
    .nmi = fault,
    .hard_fault = fault,
    .systick = tick,
    /* The UART's is the only one enabled, and its number depends on the chip. */
    .irq = {[FIRST_IRQ] = uart_interrupt, uart_interrupt, uart_interrupt},
};
