/* The nRF51 of QEMU's microbit. Unlike the real chip, it has a SysTick and needs no pin set-up. */
#include "examples/motor/board/chip.h"

#define UART(offset) REGISTER(0x40002000u + (offset))
#define UART_START_RX UART(0x000)
#define UART_START_TX UART(0x008)
#define UART_RX_READY UART(0x108)
#define UART_TX_READY UART(0x11C)
#define UART_INTERRUPT_ENABLE UART(0x304)
#define UART_ENABLE UART(0x500)
#define UART_RX_DATA UART(0x518)
#define UART_TX_DATA UART(0x51C)

#define ENABLED 4u
#define RX_READY_INTERRUPT (1u << 2)

const uint32_t chip_cycles_per_millisecond = 16000;
const uint32_t chip_uart_irq = 2;

void chip_uart_start(void) {
    UART_ENABLE = ENABLED;
    UART_START_TX = 1;
}

void chip_uart_start_receiver(void) {
    UART_INTERRUPT_ENABLE = RX_READY_INTERRUPT;
    UART_START_RX = 1;
}

void chip_uart_put(uint8_t byte) {
    UART_TX_READY = 0;
    UART_TX_DATA = byte;
    while (!UART_TX_READY) {
    }
}

int chip_uart_get(void) {
    if (!UART_RX_READY) {
        return -1;
    }
    /* Cleared first, because reading the data raises it again if more is waiting. */
    UART_RX_READY = 0;
    return (uint8_t)UART_RX_DATA;
}
