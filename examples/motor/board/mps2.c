/* Arm's MPS2 board, as QEMU's mps2-an385 (Cortex-M3), mps2-an386 (M4) and mps2-an500 (M7). */
#include "examples/motor/board/chip.h"

#define UART(offset) REGISTER(0x40004000u + (offset))
#define UART_DATA UART(0x00)
#define UART_STATE UART(0x04)
#define UART_CONTROL UART(0x08)
#define UART_INTERRUPT_CLEAR UART(0x0C)
#define UART_BAUD_DIVIDER UART(0x10)

#define TX (1u << 0)
#define RX (1u << 1)
#define RX_INTERRUPT_ENABLE (1u << 3)
#define CLOCK_HZ 25000000u

const uint32_t chip_cycles_per_millisecond = CLOCK_HZ / 1000;
const uint32_t chip_uart_irq = 0;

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
