/* A motor controller: its handlers, a control loop and telemetry, on a channel. */
#include "examples/motor/board/board.h"
#include "examples/motor/firmware/log.h"
#include "examples/motor/firmware/update.h"
#include "examples/motor/motorv1/motor_v1_c_rho/protocol_bus.h"
#include "rho/channel.h"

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
    log_write("target rpm", request->rpm);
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
        log_write("stopped, ms", (int32_t)response.took_ms);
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

RHO_CHANNEL_DEFINE_WITH(uart, MOTOR_V1_MAX_LINK_SIZE, 0, .write = write_uart, .build = "motor example");

/* Runs in the UART's interrupt. */
static void receive(uint8_t byte) {
    rho_channel_feed(&uart, &byte, 1);
}

static void on_time(int code, const GetTimeResponse *response, void *user) {
    (void)user;
    if (code == ROBOHUB_OK) {
        log_set_time(response->unix_s);
    }
}

static void ask_each_new_host_for_the_time(void) {
    static uint32_t greetings;
    const GetTimeRequest request = {0};
    if (greetings != rho_channel_counters(&uart)->greetings && GetTime_call(&uart, &request, on_time, NULL, 10000) == ROBOHUB_OK) {
        greetings = rho_channel_counters(&uart)->greetings;
    }
}

int main(void) {
    SetRampRequest_init(&ramp);
    if (rho_channel_init(&uart) != ROBOHUB_OK || SetSpeed_subscribe(set_speed, NULL) != ROBOHUB_OK ||
        Stop_subscribe(stop, NULL) != ROBOHUB_OK || SetRamp_subscribe(set_ramp, NULL) != ROBOHUB_OK ||
        Diagnose_subscribe(diagnose, NULL) != ROBOHUB_OK || log_start() != ROBOHUB_OK || update_start(&motor) != ROBOHUB_OK) {
        return 1;
    }
    board_uart_on_receive(receive);

    for (uint32_t controlled_ms = 0, reported_ms = 0;; board_sleep()) {
        rho_channel_poll(&uart, board_millis());
        ask_each_new_host_for_the_time();
        update_poll();
        if (is_due(&controlled_ms, CONTROL_PERIOD_MS)) {
            control();
        }
        if (is_due(&reported_ms, TELEMETRY_PERIOD_MS)) {
            motor.uptime_ms = board_millis();
            Telemetry_publish(&motor);
        }
    }
}
