/* The least firmware that serves one rpc, to be measured and never run. */
#include "one_rpc/protocol_bus.h"

#define UART (*(volatile uint8_t *)0x40000000)

static int set_level(const SetLevelRequest *request, SetLevelResponse *response) {
    response->applied = request->channel == 0;
    return ROBOHUB_OK;
}

static bool write_uart(const uint8_t *bytes, size_t size, void *user) {
    (void)user;
    for (size_t i = 0; i < size; i++) {
        UART = bytes[i];
    }
    return true;
}

#ifdef CHANNEL
#include "rho/channel.h"

RHO_CHANNEL_DEFINE(uart, SIZE_V1_MAX_LINK_SIZE, write_uart);

int main(void) {
    rho_channel_init(&uart);
    SetLevel_subscribe(set_level, NULL);
    for (uint32_t now_ms = 0;; now_ms++) {
        const uint8_t byte = UART;
        rho_channel_feed(&uart, &byte, 1);
        rho_channel_poll(&uart, now_ms);
    }
}
#else
#include "rho/link.h"

static uint8_t queue[64], rx[RHO_LINK_RX_SIZE(SIZE_V1_MAX_LINK_SIZE)], tx[RHO_LINK_TX_SIZE(SIZE_V1_MAX_LINK_SIZE)];
static const rho_link_config config = {RHO_LINK_IDS, write_uart, NULL, queue, sizeof queue, rx, sizeof rx, tx, sizeof tx, NULL};
static rho_link uart_link;

int main(void) {
    rho_link_init(&uart_link, &config);
    SetLevel_subscribe(set_level, NULL);
    for (;;) {
        const uint8_t byte = UART;
        rho_link_feed(&uart_link, &byte, 1);
        rho_link_poll(&uart_link);
    }
}
#endif
