/* Starts measure, which ends by calling finish. */
#include <stdint.h>

void measure(void);

static inline __attribute__((always_inline)) void finish(uint32_t failures)
{
    /* Semihosting's exit with a status. */
    volatile uint32_t request[2];
    request[0] = 0x20026;
    request[1] = failures != 0;
    register uint32_t operation __asm__("r0") = 0x20;
    register volatile uint32_t *argument __asm__("r1") = request;
    __asm__ volatile("bkpt 0xab" : : "r"(operation), "r"(argument) : "memory");
}

__attribute__((section(".vectors"), used)) static const struct {
    uint32_t stack;
    void (*reset)(void);
} vectors = {0x20004000, measure};
