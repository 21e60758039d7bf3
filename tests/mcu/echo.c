/* Answers each byte with its complement. On a zero byte it exits, with the byte before as its
 * status; after 0xFF it makes an unaligned load first. */
#include "examples/motor/board/board.h"

static volatile uint8_t queue[4096];
static volatile uint32_t received;

static void receive(uint8_t byte) {
    uint32_t exception;
    __asm__ volatile("mrs %0, ipsr" : "=r"(exception));
    if (exception < 16) {
        board_exit(1); /* Not in an interrupt. */
    }
    queue[received % sizeof queue] = byte;
    received++;
}

int main(void) {
    board_uart_on_receive(receive);
    uint8_t previous = 0;
    for (uint32_t answered = 0;; answered++) {
        while (answered == received) {
            board_sleep();
        }
        uint8_t byte = queue[answered % sizeof queue];
        if (byte == 0) {
            break;
        }
        previous = byte;
        byte = (uint8_t)~byte;
        board_uart_write(&byte, 1);
    }
    if (previous == 0xFF) {
        uint32_t word;
        __asm__ volatile("ldr %0, [%1]" : "=l"(word) : "l"((uintptr_t)&received - 1));
    }
    return previous;
}
