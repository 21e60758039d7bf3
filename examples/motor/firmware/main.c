/* A motor controller: its handlers, a control loop and telemetry. */
#include "examples/motor/board/board.h"
#include "examples/motor/motorv1/motor_v1_c_rho/protocol_bus.h"
#include "rho/link.h"

enum { CONTROL_PERIOD_MS = 10, TELEMETRY_PERIOD_MS = 100 };

static Telemetry motor;
static SetRampRequest ramp;
static DiagnoseResponse history;

/* The Stop call that waits for the shaft. */
static struct {
    bool waiting;
    uint16_t tx_id;
    uint32_t since_ms;
} stopping;

static int set_speed(const SetSpeedRequest *request, SetSpeedResponse *response, SetSpeedError *error) {
    if (request->rpm > MAX_RPM || request->rpm < -MAX_RPM) {
        history.refusals |= REFUSALS_TOO_FAST;
        error->max_rpm = MAX_RPM;
        return ROBOHUB_ERR_INVALID_ARG;
    }
    /* A stop outranks a new speed. */
    if (stopping.waiting) {
        history.refusals |= REFUSALS_WHILE_STOPPING;
        return ROBOHUB_ERR_BUSY;
    }
    response->previous_rpm = motor.target_rpm;
    motor.target_rpm = request->rpm;
    return ROBOHUB_OK;
}

static int stop(const StopRequest *request, StopResponse *response) {
    (void)request, (void)response;
    if (stopping.waiting) {
        return ROBOHUB_ERR_BUSY;
    }
    motor.target_rpm = 0;
    stopping.waiting = true;
    stopping.tx_id = robohub_core_event_current_tx();
    stopping.since_ms = board_millis();
    return RHO_PENDING;
}

/* A rate outside the schema's range has been refused already. */
static int set_ramp(const SetRampRequest *request, SetRampResponse *response) {
    (void)response;
    ramp = *request;
    return ROBOHUB_OK;
}

static int diagnose(const DiagnoseRequest *request, DiagnoseResponse *response) {
    (void)request;
    *response = history;
    return ROBOHUB_OK;
}

/* Stands in for the motor and its driver. */
static void control(void) {
    const int gap = motor.target_rpm - motor.rpm;
    const int step = ramp.rate / (1000 / CONTROL_PERIOD_MS);
    if (gap > step || gap < -step) {
        motor.rpm = (int16_t)(motor.rpm + (gap > 0 ? step : -step));
        motor.phase = PHASE_RAMPING;
    } else {
        motor.rpm = motor.target_rpm;
        motor.phase = motor.rpm == 0 ? PHASE_STOPPED : PHASE_STEADY;
    }
    if (stopping.waiting && motor.phase == PHASE_STOPPED) {
        const StopResponse response = {board_millis() - stopping.since_ms};
        stopping.waiting = false;
        history.last_stop_ms.present = true;
        history.last_stop_ms.value = response.took_ms;
        Stop_respond(stopping.tx_id, &response);
    }
}

static bool is_due(uint32_t *last_ms, uint32_t period_ms) {
    if (board_millis() - *last_ms < period_ms) {
        return false;
    }
    *last_ms += period_ms;
    return true;
}

static bool write_uart(const uint8_t *bytes, size_t size, void *user) {
    (void)user;
    board_uart_write(bytes, size);
    return true;
}

static uint8_t queue[255];
static uint8_t rx[RHO_LINK_RX_SIZE(MOTOR_V1_MAX_LINK_SIZE)];
static uint8_t tx[RHO_LINK_TX_SIZE(MOTOR_V1_MAX_LINK_SIZE)];
static const rho_link_config config = {
    .ids = RHO_LINK_IDS,
    .write = write_uart,
    .queue = queue,
    .queue_size = sizeof queue,
    .rx = rx,
    .rx_size = sizeof rx,
    .tx = tx,
    .tx_size = sizeof tx,
};
static rho_link uart_link;

/* Runs in the UART's interrupt. */
static void receive(uint8_t byte) {
    rho_link_feed(&uart_link, &byte, 1);
}

int main(void) {
    SetRampRequest_init(&ramp);
    if (rho_link_init(&uart_link, &config) != ROBOHUB_OK || SetSpeed_subscribe(set_speed, NULL) != ROBOHUB_OK ||
        Stop_subscribe(stop, NULL) != ROBOHUB_OK || SetRamp_subscribe(set_ramp, NULL) != ROBOHUB_OK ||
        Diagnose_subscribe(diagnose, NULL) != ROBOHUB_OK) {
        return 1;
    }
    board_uart_on_receive(receive);

    for (uint32_t controlled_ms = 0, reported_ms = 0;; board_sleep()) {
        rho_link_poll(&uart_link);
        if (is_due(&controlled_ms, CONTROL_PERIOD_MS)) {
            control();
        }
        if (is_due(&reported_ms, TELEMETRY_PERIOD_MS)) {
            motor.uptime_ms = board_millis();
            Telemetry_publish(&motor);
        }
    }
}
