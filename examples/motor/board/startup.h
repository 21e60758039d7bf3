/* The steps from reset to main that every processor shares. */
#ifndef EXAMPLES_MOTOR_BOARD_STARTUP_H
#define EXAMPLES_MOTOR_BOARD_STARTUP_H

#include "examples/motor/board/board.h"

#define SEMIHOSTING_EXIT_EXTENDED 0x20u
#define SEMIHOSTING_APPLICATION_EXIT 0x20026u

typedef void (*Handler)(void);

/* From sections.ld. */
extern uint32_t board_data_image[], board_data_start[], board_data_end[];
extern uint32_t board_bss_start[], board_bss_end[], board_stack_top[];
extern const Handler board_constructors_start[], board_constructors_end[];

int main(void);
void board_reset(void);

static inline void initialise_memory(void) {
    /* Volatile, or the compiler links memcpy and memset for these loops. */
    const uint32_t *image = board_data_image;
    for (volatile uint32_t *word = board_data_start; word < board_data_end; word++) {
        *word = *image++;
    }
    for (volatile uint32_t *word = board_bss_start; word < board_bss_end; word++) {
        *word = 0;
    }
}

static inline void run_program(void) {
    for (const Handler *constructor = board_constructors_start; constructor < board_constructors_end; constructor++) {
        (*constructor)();
    }
    board_exit(main());
}

#endif
