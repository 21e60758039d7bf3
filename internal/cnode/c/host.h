/* Makes a process a node, whose UART is its standard input and output.
 *
 *     RHO_CHANNEL_DEFINE(uart, LAB_V1_MAX_LINK_SIZE, host_write);
 *     int main(void) { ...; rho_channel_init(&uart); while (host_poll(&uart, 1000)) {} } */
#ifndef HOST_H
#define HOST_H

#include <poll.h>
#include <time.h>
#include <unistd.h>

#include "rho/channel.h"

static inline uint32_t host_now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint32_t)now.tv_sec * 1000u + (uint32_t)(now.tv_nsec / 1000000);
}

static inline bool host_write(const uint8_t *bytes, size_t size, void *user) {
    (void)user;
    return write(STDOUT_FILENO, bytes, size) == (ssize_t)size;
}

/* Sleeps until the channel has work, or for most_ms, and polls it. Returns false at the end of the input. */
static inline bool host_poll(rho_channel *channel, uint32_t most_ms) {
    const uint32_t sleep_ms = rho_channel_sleep_ms(channel, host_now_ms());
    struct pollfd input = {STDIN_FILENO, POLLIN, 0};
    if (poll(&input, 1, (int)(sleep_ms < most_ms ? sleep_ms : most_ms)) > 0) {
        uint8_t bytes[64];
        const ssize_t size = read(STDIN_FILENO, bytes, sizeof bytes);
        if (size <= 0) {
            return false;
        }
        rho_channel_feed(channel, bytes, (size_t)size);
    }
    rho_channel_poll(channel, host_now_ms());
    return true;
}

#endif
