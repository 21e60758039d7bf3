/* What the example needs of a board: a UART, a clock and a way to stop.
 *
 * The start-up code sets these up, calls main, and exits with its result, without running static
 * objects' destructors. The C library's standard output is the UART, and its heap is the free RAM. */
#ifndef EXAMPLES_MOTOR_BOARD_BOARD_H
#define EXAMPLES_MOTOR_BOARD_BOARD_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The exit status after a processor fault, such as an unaligned access on a Cortex-M0. */
#define BOARD_EXIT_FAULT 70

/* Returns once the UART has taken every byte. */
void board_uart_write(const void *bytes, size_t length);

/* Starts the receiver. The UART's interrupt calls `receive` with each byte. */
void board_uart_on_receive(void (*receive)(uint8_t byte));

/* Milliseconds since reset. It wraps after 49 days, so compare differences. */
uint32_t board_millis(void);

/* Sleeps until the next interrupt, which is a millisecond away at most. */
void board_sleep(void);

/* Ends the emulator with this exit status, through semihosting. */
void board_exit(int status) __attribute__((noreturn));

#ifdef __cplusplus
}
#endif

#endif
