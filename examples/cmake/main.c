/* A valve, built with CMake. */
#include "examples/motor/board/board.h"
#include "protocol_bus.h"
#include "rho/channel.h"

static int open_valve(const OpenRequest *request, OpenResponse *response) {
    response->percent = request->percent < WIDEST ? request->percent : WIDEST;
    return ROBOHUB_OK;
}

static bool write_uart(const uint8_t *bytes, size_t size, void *user) {
    (void)user;
    board_uart_write(bytes, size);
    return true;
}

RHO_CHANNEL_DEFINE(uart, VALVE_V1_MAX_LINK_SIZE, write_uart);

static void receive(uint8_t byte) {
    rho_channel_feed(&uart, &byte, 1);
}

int main(void) {
    if (rho_channel_init(&uart) != ROBOHUB_OK || Open_subscribe(open_valve, NULL) != ROBOHUB_OK) {
        return 1;
    }
    board_uart_on_receive(receive);
    for (;; board_sleep()) {
        rho_channel_poll(&uart, board_millis());
    }
}
