#include "driver.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

relay relays[4096];

int main(void) {
    static uint8_t bytes[1 << 16];
    char *line = NULL;
    size_t room = 0;
    while (getline(&line, &room, stdin) > 0) {
        const relay chosen = relays[atoi(strtok(line, " \n"))];
        size_t written = 1;
        for (char *hex; written > 0 && (hex = strtok(NULL, " \n")) != NULL;) {
            const size_t size = strlen(hex) / 2;
            /* A reader that looks past its input finds these. */
            memset(bytes, 0xA5, sizeof bytes);
            for (size_t i = 0; i < size; i++) sscanf(hex + 2 * i, "%2hhx", &bytes[i]);
            written = chosen(bytes, size);
        }
        for (size_t i = 0; i < written; i++) printf("%02x", bytes[i]);
        puts(written > 0 ? "" : "refused");
        fflush(stdout);
    }
    return 0;
}
