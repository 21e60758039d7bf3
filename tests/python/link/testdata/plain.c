/* A node of pump.rho on a plain link, which speaks format 1 alone. Each Dose also publishes a sample. */
#include <assert.h>
#include <string.h>
#include <unistd.h>

#include "protocol_bus.h"
#include "rho/link.h"

static bool write_uart(const uint8_t *bytes, size_t size, void *user) {
    (void)user;
    return write(STDOUT_FILENO, bytes, size) == (ssize_t)size;
}

static int16_t amps = 7;

static int dose(const DoseRequest *request, DoseResponse *response, DoseError *error) {
    const Telemetry sample = {request->token, request->rpm, amps};
    *response = (DoseResponse){request->token, request->rpm, request->amps};
    error->limit = 100;
    return request->amps > 100 ? ROBOHUB_ERR_STATE : Telemetry_publish(&sample);
}

static int echo(const EchoRequest *request, EchoResponse *response) {
    memcpy(&response->data, &request->data, sizeof response->data);
    return ROBOHUB_OK;
}

static void on_setpoint(const Setpoint *setpoint, void *user) {
    (void)user;
    amps = setpoint->amps;
}

int main(void) {
    static uint8_t queue[128], rx[RHO_LINK_RX_SIZE(PUMP_V1_MAX_LINK_SIZE)], tx[RHO_LINK_TX_SIZE(PUMP_V1_MAX_LINK_SIZE)];
    static const rho_link_config config = {
        .ids = RHO_LINK_IDS, .write = write_uart,
        .queue = queue, .queue_size = sizeof queue,
        .rx = rx, .rx_size = sizeof rx,
        .tx = tx, .tx_size = sizeof tx,
    };
    static rho_link uart;
    assert(!rho_link_init(&uart, &config) && !Dose_subscribe(dose, NULL) && !Echo_subscribe(echo, NULL));
    assert(!Setpoint_subscribe(on_setpoint, NULL));
    uint8_t bytes[64];
    for (ssize_t size; (size = read(STDIN_FILENO, bytes, sizeof bytes)) > 0; rho_link_poll(&uart)) {
        rho_link_feed(&uart, bytes, (size_t)size);
    }
    return 0;
}
