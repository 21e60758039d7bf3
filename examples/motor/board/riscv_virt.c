/* Start-up code and drivers for QEMU's RISC-V board, virt. */
#include "examples/motor/board/board.h"
#include "examples/motor/board/chip.h"
#include "examples/motor/board/startup.h"

#define UART(offset) (*(volatile uint8_t *)(0x10000000u + (offset)))
#define UART_DATA UART(0)
#define UART_INTERRUPT_ENABLE UART(1)
#define UART_STATUS UART(5)
#define RX_READY (1u << 0)
#define TX_EMPTY (1u << 5)
#define UART_IRQ 10u

#define PLIC_PRIORITY(irq) REGISTER(0x0C000000u + 4 * (irq))
#define PLIC_ENABLE REGISTER(0x0C002000u)
#define PLIC_CLAIM REGISTER(0x0C200004u)

#define TIMER_ALARM (*(volatile uint64_t *)0x02004000u)
#define TICKS_PER_MILLISECOND 10000u

#define INTERRUPTS_ON (1u << 3)
#define IS_INTERRUPT (1u << 31)
#define TIMER_INTERRUPT 7
#define EXTERNAL_INTERRUPT 11

static volatile uint32_t milliseconds;
static void (*volatile on_receive)(uint8_t byte);

void board_uart_write(const void *bytes, size_t length) {
    for (const uint8_t *next = bytes; length > 0; length--) {
        UART_DATA = *next++;
        while (!(UART_STATUS & TX_EMPTY)) {
        }
    }
}

void board_uart_on_receive(void (*receive)(uint8_t byte)) {
    on_receive = receive;
    PLIC_PRIORITY(UART_IRQ) = 1;
    PLIC_ENABLE = 1u << UART_IRQ;
    UART_INTERRUPT_ENABLE = RX_READY;
}

uint32_t board_millis(void) { return milliseconds; }

void board_sleep(void) { __asm__ volatile("wfi" ::: "memory"); }

void board_exit(int status) {
    const uint32_t reason[2] = {SEMIHOSTING_APPLICATION_EXIT, (uint32_t)status};
    register uint32_t operation __asm__("a0") = SEMIHOSTING_EXIT_EXTENDED;
    register const uint32_t *argument __asm__("a1") = reason;
    for (;;) {
        /* A semihosting call is these three instructions, uncompressed and within one page. */
        __asm__ volatile(".balign 16\n.option push\n.option norvc\n"
                         "slli zero, zero, 0x1f\nebreak\nsrai zero, zero, 7\n.option pop"
                         :
                         : "r"(operation), "r"(argument)
                         : "memory");
    }
}

__attribute__((interrupt("machine"), aligned(4))) static void trap(void) {
    uint32_t cause;
    __asm__ volatile("csrr %0, mcause" : "=r"(cause));
    if (cause == (IS_INTERRUPT | TIMER_INTERRUPT)) {
        TIMER_ALARM += TICKS_PER_MILLISECOND;
        milliseconds++;
    } else if (cause == (IS_INTERRUPT | EXTERNAL_INTERRUPT)) {
        const uint32_t irq = PLIC_CLAIM;
        while (UART_STATUS & RX_READY) {
            on_receive(UART_DATA);
        }
        PLIC_CLAIM = irq;
    } else {
        board_exit(BOARD_EXIT_FAULT);
    }
}

__attribute__((used)) static void start(void) {
    __asm__ volatile("csrw mtvec, %0" : : "r"(trap));
    initialise_memory();
    TIMER_ALARM = TICKS_PER_MILLISECOND;
    __asm__ volatile("csrw mie, %0" : : "r"(1u << TIMER_INTERRUPT | 1u << EXTERNAL_INTERRUPT));
    __asm__ volatile("csrs mstatus, %0" : : "r"(INTERRUPTS_ON) : "memory");
    run_program();
}

/* The processor starts at the first address of flash, with no stack. */
__attribute__((naked, section(".vectors"))) void board_reset(void) {
    __asm__("la sp, board_stack_top\nla tp, board_thread_start\ntail start");
}
