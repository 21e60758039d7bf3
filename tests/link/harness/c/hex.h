#include <stdint.h>
#include <stdio.h>

static void print_hex(const uint8_t *bytes, size_t size) {
    putchar(' ');
    for (size_t i = 0; i < size; i++) {
        printf("%02x", bytes[i]);
    }
}
