/* What the codec must never do on a Cortex-M0. */
#include "check.h"

void run_tests(void)
{
    static uint32_t words[2];
    volatile uintptr_t odd = (uintptr_t)words + 1;
    (void)*(volatile uint32_t *)odd;
}
