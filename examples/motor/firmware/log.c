#include "examples/motor/firmware/log.h"

#include "examples/motor/board/board.h"
#include "rho/channel.h"

enum { LONGEST_LINE = 64 };

static uint8_t text[2048];
static uint32_t length, skipped, boot_unix_s;

static void append(const char *more) {
    while (*more != '\0') {
        text[length++] = (uint8_t)*more++;
    }
}

static void append_number(uint32_t number) {
    uint32_t power = 1;
    while (number / power >= 10) {
        power *= 10;
    }
    for (; power > 0; power /= 10) {
        text[length++] = (uint8_t)('0' + number / power % 10);
    }
}

void log_set_time(uint32_t unix_s) {
    boot_unix_s = unix_s - board_millis() / 1000;
}

void log_write(const char *what, int32_t value) {
    if (length + LONGEST_LINE > sizeof text) {
        return;
    }
    append_number(boot_unix_s + board_millis() / 1000);
    append(" ");
    append(what);
    append(value < 0 ? ": -" : ": ");
    append_number(value < 0 ? 0u - (uint32_t)value : (uint32_t)value);
    append("\n");
}

/* A piece may be asked for again and must not change, so a download ends where the log ended at its start. */
static uint32_t download_size;

static int begin(uint16_t tx_id, const ReadLogRequest *request, void *user) {
    (void)tx_id, (void)user;
    skipped = request->from < length ? request->from : length;
    download_size = length - skipped;
    return ROBOHUB_OK;
}

static int piece(uint16_t tx_id, uint32_t offset, uint8_t *bytes, size_t *size, void *user) {
    (void)tx_id, (void)user;
    if (*size > download_size - offset) {
        *size = download_size - offset;
    }
    for (size_t i = 0; i < *size; i++) {
        bytes[i] = text[skipped + offset + i];
    }
    return ROBOHUB_OK;
}

RoboHubError log_start(void) {
    static const ReadLog_handler handler = {.begin = begin, .piece = piece};
    return ReadLog_subscribe(&handler, NULL);
}
