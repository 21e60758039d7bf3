/* Answers the requests that trials_test.go describes. Buffers have their exact
 * size, so that AddressSanitizer sees a step past the end, and odd addresses. */
#include "driver.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool xl_setting;
xl_message *xl_messages;

enum { FROM_DEFAULTS = 2 };

void xl_check(bool holds, const char *file, int line, const char *claim)
{
    if (!holds) {
        fprintf(stderr, "%s:%d: %s is false\n", file, line, claim);
        exit(1);
    }
}

static uint8_t digit_value(int c) { return (uint8_t)(c <= '9' ? c - '0' : c - 'a' + 10); }

uint64_t xl_take(void)
{
    uint64_t number = 0;
    for (int c; (c = getchar()) > ' ';) number = number << 4 | digit_value(c);
    return number;
}

/* AVR's printf has no 64-bit numbers. */
static void print_digits(uint64_t number)
{
    if (number > 15) print_digits(number >> 4);
    putchar("0123456789abcdef"[number & 15]);
}

void xl_print(uint64_t number)
{
    putchar(' ');
    print_digits(number);
}

/* The bytes last until the next call. */
static const uint8_t *take_bytes(size_t *size)
{
    static uint8_t bytes[XL_LONGEST_INPUT];
    XL_CHECK(getchar() == 'x');
    *size = 0;
    for (int c; (c = getchar()) > ' ';) {
        XL_CHECK(*size < sizeof bytes);
        bytes[(*size)++] = (uint8_t)(digit_value(c) << 4 | digit_value(getchar()));
    }
    return bytes;
}

static void print_bytes(const void *bytes, size_t size)
{
    fputs(" x", stdout);
    for (const uint8_t *byte = bytes; size-- > 0; byte++) {
        putchar("0123456789abcdef"[*byte >> 4]);
        putchar("0123456789abcdef"[*byte & 15]);
    }
}

void xl_text(char *text, size_t size)
{
    if (xl_setting) {
        const uint8_t *bytes = take_bytes(&size);
        memcpy(text, bytes, size);
        text[size] = 0;
    } else {
        XL_CHECK(memchr(text, 0, size) != NULL);
        print_bytes(text, strlen(text));
    }
}

void xl_bytes(uint8_t *bytes, size_t size)
{
    if (xl_setting) {
        const uint8_t *taken = take_bytes(&size);
        memcpy(bytes, taken, size);
    } else {
        print_bytes(bytes, size);
    }
}

static void *dirty(size_t size) { return memset(malloc(size), 0xAA, size); }

static void write_message(const xl_message *type, const void *message)
{
    const size_t size = type->xl_wire_size;
    uint8_t *buffer = dirty(1 + size);
    XL_CHECK(type->xl_write(message, buffer + 2, size - 1) == 0);
    print_bytes(buffer + 1, type->xl_write(message, buffer + 1, size));
    XL_CHECK(buffer[0] == 0xAA);
    free(buffer);
}

static void read_message(const xl_message *type, void *message)
{
    size_t size;
    const uint8_t *input = take_bytes(&size);
    uint8_t *buffer = dirty(1 + size);
    void *before = memcpy(malloc(type->xl_size), message, type->xl_size);
    const bool accepted = type->xl_read(memcpy(buffer + 1, input, size), size, message);
    XL_CHECK(accepted || memcmp(before, message, type->xl_size) == 0);
    xl_print(accepted);
    free(before);
    free(buffer);
}

static void validate_message(const xl_message *type, const void *message)
{
    const char *field = NULL;
    const bool valid = type->xl_validate == NULL || type->xl_validate(message, &field);
    XL_CHECK(valid == (field == NULL));
    xl_print(valid);
    print_bytes(field, valid ? 0 : strlen(field));
}

int main(void)
{
    for (int c; (c = getchar()) != EOF;) {
        ungetc(c, stdin);
        const uint64_t mode = xl_take(), index = xl_take();
        const xl_message *type = xl_messages;
        while (type->xl_index != index) type = type->xl_next;
        void *message = dirty(type->xl_size);
        xl_setting = true;
        (mode == FROM_DEFAULTS ? type->xl_init : type->xl_visit)(message);
        validate_message(type, message);
        write_message(type, message);
        read_message(type, message);
        xl_setting = false;
        type->xl_visit(message);
        write_message(type, message);
        free(message);
        putchar('\n');
        fflush(stdout);
    }
    return 0;
}
