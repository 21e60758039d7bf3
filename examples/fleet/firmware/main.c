/* A pump. It is built once with each release's schema, and knows nothing of the other. */
#include "examples/motor/board/board.h"
#if RELEASE == 1
#include "examples/fleet/firmware/release_1/pump_v1_c_rho/protocol_bus.h"
#else
#include "examples/fleet/pump/pump_v1_c_rho/protocol_bus.h"
#endif
#include "rho/channel.h"

static Level tank = {.left = 5000};

static int dispense(const DispenseRequest *request, DispenseResponse *response) {
    if (request->dose.volume > tank.left) {
        return ROBOHUB_ERR_INVALID_ARG;
    }
    tank.left -= request->dose.volume;
    response->left = tank.left;
    return ROBOHUB_OK;
}

static bool write_uart(const uint8_t *bytes, size_t size, void *user) {
    (void)user;
    board_uart_write(bytes, size);
    return true;
}

RHO_CHANNEL_DEFINE(uart, PUMP_V1_MAX_LINK_SIZE, write_uart);

static void receive(uint8_t byte) {
    rho_channel_feed(&uart, &byte, 1);
}

int main(void) {
    if (rho_channel_init(&uart) != ROBOHUB_OK || Dispense_subscribe(dispense, NULL) != ROBOHUB_OK) {
        return 1;
    }
    board_uart_on_receive(receive);
#if RELEASE == 2
    tank.temperature.present = true;
    tank.temperature.value = 21;
#endif
    for (uint32_t reported_ms = 0;; board_sleep()) {
        rho_channel_poll(&uart, board_millis());
        if (board_millis() - reported_ms >= 100) {
            reported_ms = board_millis();
            Level_publish(&tank);
        }
    }
}
