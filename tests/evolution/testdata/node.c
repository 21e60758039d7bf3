/* A board whose UART is its standard input and output. The manual supplies page.h. */
#include <stdio.h>

#include "protocol_bus.h"
#include "rho/link.h"

static void run_pump(uint32_t volume, uint8_t rate, const char *batch) {
    fprintf(stderr, "run_pump(%lu, %d, \"%s\")\n", (unsigned long)volume, rate, batch);
}

int16_t read_pressure(void) { return 130; }

#include "page.h"

static bool write_uart(const uint8_t *bytes, size_t size, void *user) {
    (void)user;
    return fwrite(bytes, 1, size, stdout) == size && fflush(stdout) == 0;
}

int main(void) {
    static uint8_t queue[128], tx[RHO_LINK_TX_SIZE(PUMP_V1_MAX_LINK_SIZE)];
    static const rho_link_config config = {
        .ids = RHO_LINK_IDS, .write = write_uart,
        .queue = queue, .queue_size = sizeof queue,
        .rx = rx, .rx_size = sizeof rx,
        .tx = tx, .tx_size = sizeof tx,
    };
    static rho_link uart;
    if (rho_link_init(&uart, &config) != 0 || Dose_subscribe(dose, NULL) != 0) return 1;
    for (int next; (next = getchar()) != EOF;) {
        const uint8_t byte = (uint8_t)next;
        rho_link_feed(&uart, &byte, 1);
        rho_link_poll(&uart);
    }
    return 0;
}
