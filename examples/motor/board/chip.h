/* What cortex_m.c needs from the file for one chip. */
#ifndef EXAMPLES_MOTOR_BOARD_CHIP_H
#define EXAMPLES_MOTOR_BOARD_CHIP_H

#include <stdint.h>

#define REGISTER(address) (*(volatile uint32_t *)(address))

extern const uint32_t chip_cycles_per_millisecond;
extern const uint32_t chip_uart_irq;

void chip_uart_start(void);
void chip_uart_start_receiver(void);
void chip_uart_put(uint8_t byte);

/* Returns the next byte and clears its interrupt, or -1 if there is none. */
int chip_uart_get(void);

#endif
