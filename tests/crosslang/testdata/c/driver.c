/* Answers the requests that trials_test.go describes. Buffers have their exact
 * size, so that AddressSanitizer sees a step past the end, and odd addresses. */
#include "driver.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool xl_setting;
xl_message xl_messages[4096];

static char *rest_of_request;

void xl_check(bool holds, const char *file, const char *claim)
{
    if (!holds) {
        fprintf(stderr, "%s: %s is false\n", file, claim);
        exit(1);
    }
}

uint64_t xl_take(void)
{
    uint64_t number = 0;
    for (char c; (c = *rest_of_request++) > ' ';) number = number << 4 | (uint64_t)(c <= '9' ? c - '0' : c - 'a' + 10);
    return number;
}

void xl_print(uint64_t number) { printf(" %llx", (unsigned long long)number); }

/* Decodes the bytes where their digits were. */
static const char *take_bytes(size_t *size)
{
    char *bytes = rest_of_request++;
    for (*size = 0; *rest_of_request > ' '; rest_of_request += 2) {
        const char digits[] = {rest_of_request[0], rest_of_request[1], 0};
        bytes[(*size)++] = (char)strtoul(digits, NULL, 16);
    }
    rest_of_request++;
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
        const char *bytes = take_bytes(&size);
        memcpy(text, bytes, size);
        text[size] = 0;
    } else {
        XL_CHECK(memchr(text, 0, size) != NULL);
        print_bytes(text, strlen(text));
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
    const char *input = take_bytes(&size);
    uint8_t *buffer = dirty(1 + size);
    void *before = memcpy(malloc(type->xl_size), message, type->xl_size);
    const bool accepted = type->xl_read(memcpy(buffer + 1, input, size), size, message);
    XL_CHECK(accepted || memcmp(before, message, type->xl_size) == 0);
    xl_print(accepted);
    free(before);
    free(buffer);
}

int main(void)
{
    static char request[1 << 18];
    while ((rest_of_request = fgets(request, sizeof request, stdin)) != NULL) {
        XL_CHECK(xl_take() == 0);
        const xl_message *type = &xl_messages[xl_take()];
        void *message = dirty(type->xl_size);
        xl_setting = true;
        type->xl_visit(message);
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
