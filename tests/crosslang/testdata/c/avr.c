/* Gives the driver its requests from flash, and sends what it prints to the UART. */
#include <avr/interrupt.h>
#include <avr/io.h>
#include <avr/pgmspace.h>
#include <avr/sleep.h>
#include <stdio.h>

__asm__(".pushsection .progmem.data, \"a\"\n"
        "requests: .incbin \"c/requests.txt\"\n"
        ".byte 0\n"
        ".popsection");
extern const char requests[];

static int get(FILE *stream)
{
    static const char *next = requests;
    const uint8_t c = pgm_read_byte(next++);
    (void)stream;
    return c == 0 ? _FDEV_EOF : c;
}

static int put(char c, FILE *stream)
{
    (void)stream;
    while (!(UCSR0A & 1 << UDRE0)) {
    }
    UDR0 = (uint8_t)c;
    return 0;
}

/* .init5 comes before the constructors, which may print. */
__attribute__((naked, used, section(".init5"))) static void start(void)
{
    UCSR0A = 1 << U2X0;
    UCSR0B = 1 << TXEN0;
    fdevopen(put, get);
}

/* simavr ends when the processor sleeps with interrupts off. */
__attribute__((destructor)) static void stop(void)
{
    cli();
    sleep_cpu();
}
