#include <avr/interrupt.h>
#include <avr/io.h>
#include <avr/sleep.h>

#include "check.h"

void print_char(char c)
{
    while (!(UCSR0A & 1 << UDRE0)) {
    }
    UDR0 = (uint8_t)c;
}

int main(void)
{
    UCSR0B = 1 << TXEN0;
    run_tests();
    /* simavr ends when the processor sleeps with interrupts off. */
    cli();
    sleep_cpu();
    return 0;
}
