/* Arm's MPS2 and MPS3 boards, as QEMU's mps2-an385 (Cortex-M3), mps2-an386 (M4), mps2-an500 (M7),
 * mps2-an505 (M33) and mps3-an547 (M55). The last two stay in the secure state. */
#include "examples/motor/board/chip.h"

#if defined(BOARD_AN505)
#define UART_BASE 0x50200000u
#define UART_IRQ 32
#define CLOCK_HZ 20000000u
#elif defined(BOARD_AN547)
#define UART_BASE 0x59303000u
#define UART_IRQ 33
#define CLOCK_HZ 32000000u
#else
#define UART_BASE 0x40004000u
#define UART_IRQ 0
#define CLOCK_HZ 25000000u
#endif

#define UART(offset) REGISTER(UART_BASE + (offset))
#define UART_DATA UART(0x00)
#define UART_STATE UART(0x04)
#define UART_CONTROL UART(0x08)
#define UART_INTERRUPT_CLEAR UART(0x0C)
#define UART_BAUD_DIVIDER UART(0x10)

#define TX (1u << 0)
#define RX (1u << 1)
#define RX_INTERRUPT_ENABLE (1u << 3)

const uint32_t chip_cycles_per_millisecond = CLOCK_HZ / 1000;
const uint32_t chip_uart_irq = UART_IRQ;

void chip_uart_start(void) {
    UART_BAUD_DIVIDER = CLOCK_HZ / 115200;
    UART_CONTROL = TX;
}

void chip_uart_start_receiver(void) { UART_CONTROL = TX | RX | RX_INTERRUPT_ENABLE; }

void chip_uart_put(uint8_t byte) {
    UART_DATA = byte;
    while (UART_STATE & TX) {
    }
}

int chip_uart_get(void) {
    /* Cleared first, so that a byte that arrives after the test below interrupts again. */
    UART_INTERRUPT_CLEAR = RX;
    return UART_STATE & RX ? (uint8_t)UART_DATA : -1;
}
