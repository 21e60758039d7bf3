/* A node for pump.rho, and for schemas that move its fields: node LEDGER [stepped]
 *
 * It runs in real time on its standard input and output. When stepped it has no clock: it reads the time, a
 * count and that many bytes, polls once, and writes its frames, each after its size, then 0 and its overruns. */
#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "protocol_bus.h"
#include "host.h"

static bool stepped;
static FILE *ledger;
static uint32_t now;

static bool write_uart(const uint8_t *bytes, size_t size, void *user) {
    const uint32_t count = (uint32_t)size;
    return stepped ? fwrite(&count, 4, 1, stdout) && fwrite(bytes, size, 1, stdout) : host_write(bytes, size, user);
}

RHO_CHANNEL_DEFINE_WITH(uart, PUMP_V1_MAX_LINK_SIZE, 0, .write = write_uart, .build = "pump 1.0");

static struct { uint16_t tx_id; uint32_t token, due; } waits[64];
static uint16_t period, ask_tx, held_tx, finish_tx;
static uint32_t next_sample, samples, crc, taken, held_until, finish_due, stalled_until;
static int16_t amps = 7;
static UpdateRequest update;
static ReadLogRequest reading;

static void record(uint32_t token) { assert(fprintf(ledger, "%u\n", token) > 0 && fflush(ledger) == 0); }

static int dose(const DoseRequest *request, DoseResponse *response, DoseError *error) {
    record(request->token);
    *response = (DoseResponse){.token = request->token, .rpm = request->rpm, .amps = request->amps};
    error->limit = request->amps > 100 ? 100 : 0;
    return request->amps > 100 ? ROBOHUB_ERR_STATE : request->amps == -1 ? ROBOHUB_ERR_BUSY : ROBOHUB_OK;
}

static int wait_then_answer(const WaitRequest *request, WaitResponse *response) {
    (void)response;
    size_t i = 0;
    while (waits[i].tx_id) {
        assert(++i < 64);
    }
    record(request->token);
    waits[i].tx_id = robohub_core_event_current_tx(), waits[i].token = request->token, waits[i].due = now + request->ms;
    return RHO_PENDING;
}

static int report(const ReportRequest *request, ReportResponse *response) {
    (void)response;
    period = request->period_ms;
    return ROBOHUB_OK;
}

static int echo(const EchoRequest *request, EchoResponse *response) {
    memcpy(&response->data, &request->data, sizeof response->data);
    return ROBOHUB_OK;
}

static void on_time(int code, const GetTimeResponse *response, const GetTimeError *error, void *user) {
    (void)user;
    const AskResponse answer = {code, response ? response->unix_ms : 0, error ? error->reason : 0};
    (void)Ask_respond(ask_tx, &answer);
}

static int ask(const AskRequest *request, AskResponse *response) {
    (void)response;
    const GetTimeRequest call = {request->token};
    ask_tx = robohub_core_event_current_tx();
    const RoboHubError code = GetTime_call(&uart, &call, on_time, NULL, 60000);
    return code ? code : RHO_PENDING;
}

static void on_tick(const Tick *tick, void *user) {
    (void)user;
    record(tick->ms);
}

static void on_setpoint(const Setpoint *setpoint, void *user) {
    (void)user;
    amps = setpoint->amps;
}

static int begin_update(uint16_t tx_id, const UpdateRequest *request, UpdateError *error, void *user) {
    (void)tx_id, (void)error, (void)user;
    update = *request;
    crc = taken = 0;
    return ROBOHUB_OK;
}

static int write_flash(uint16_t tx_id, uint32_t offset, const uint8_t *bytes, size_t size, UpdateError *error, void *user) {
    (void)user;
    assert(offset == taken && !held_tx);
    crc = rho_crc32(crc, bytes, size);
    taken += (uint32_t)size;
    if (update.fail_at && taken > update.fail_at) {
        error->at = update.fail_at;
        return ROBOHUB_ERR_IO;
    }
    held_tx = update.hold_every && taken / update.hold_every != offset / update.hold_every ? tx_id : 0;
    held_until = now + 150;
    return held_tx ? RHO_PENDING : ROBOHUB_OK;
}

static int finish_update(uint16_t tx_id, UpdateResponse *response, UpdateError *error, void *user) {
    (void)error, (void)user;
    *response = (UpdateResponse){taken, crc};
    finish_tx = update.finish_ms ? tx_id : 0, finish_due = now + update.finish_ms;
    return finish_tx ? RHO_PENDING : ROBOHUB_OK;
}

static void abort_transfer(int code, void *user) {
    (void)user;
    const Aborted event = {code};
    held_tx = 0;
    (void)Aborted_publish(&event);
}

static int begin_log(uint16_t tx_id, const ReadLogRequest *request, void *user) {
    (void)tx_id, (void)user;
    reading = *request;
    stalled_until = 0;
    return ROBOHUB_OK;
}

static int read_log(uint16_t tx_id, uint32_t offset, uint8_t *bytes, size_t *size, void *user) {
    (void)tx_id, (void)user;
    if (reading.stall_at && offset >= reading.stall_at) {
        stalled_until = stalled_until ? stalled_until : now + 12000;
        if (now < stalled_until) {
            return RHO_PENDING;
        }
    }
    *size = *size < reading.size - offset ? *size : reading.size - offset;
    for (size_t i = 0; i < *size; i++) {
        bytes[i] = (uint8_t)((offset + i) % 251);
    }
    return reading.fail_at && offset + *size > reading.fail_at ? ROBOHUB_ERR_IO : ROBOHUB_OK;
}

static int finish_log(uint16_t tx_id, ReadLogResponse *response, void *user) {
    (void)tx_id, (void)user;
    response->size = reading.size;
    return ROBOHUB_OK;
}

static void do_what_is_due(void) {
    for (size_t i = 0; i < 64; i++) {
        if (waits[i].tx_id && now >= waits[i].due) {
            const WaitResponse response = {waits[i].token};
            (void)Wait_respond(waits[i].tx_id, &response);
            waits[i].tx_id = 0;
        }
    }
    if (period && now >= next_sample) {
        const Telemetry sample = {.count = ++samples, .rpm = 1000, .amps = amps};
        (void)Telemetry_publish(&sample);
        next_sample = now + period;
    }
    if (held_tx && now >= held_until) {
        rho_channel_resume(held_tx);
        held_tx = 0;
    }
    if (finish_tx && now >= finish_due) {
        const UpdateResponse response = {taken, crc};
        (void)Update_respond(finish_tx, &response);
        finish_tx = 0;
    }
}

static void step_until_the_end(void) {
    static uint8_t bytes[1 << 16];
    uint32_t head[2], tail[2] = {0, 0};
    while (fread(head, sizeof head, 1, stdin)) {
        now = head[0];
        assert(head[1] <= sizeof bytes && fread(bytes, 1, head[1], stdin) == head[1]);
        tail[1] = head[1] - (uint32_t)rho_channel_feed(&uart, bytes, head[1]);
        rho_channel_poll(&uart, now);
        do_what_is_due();
        assert(fwrite(tail, sizeof tail, 1, stdout) && fflush(stdout) == 0);
    }
}

int main(int argc, char **argv) {
    static const Update_handler updates = {begin_update, write_flash, finish_update, abort_transfer};
    static const ReadLog_handler logs = {begin_log, read_log, finish_log, abort_transfer};
    assert(argc >= 2 && (ledger = fopen(argv[1], "a")) != NULL);
    stepped = argc > 2;
    assert(!rho_channel_init(&uart) && !Dose_subscribe(dose, NULL) && !Wait_subscribe(wait_then_answer, NULL));
    assert(!Report_subscribe(report, NULL) && !Echo_subscribe(echo, NULL) && !Ask_subscribe(ask, NULL));
    assert(!Update_subscribe(&updates, NULL) && !ReadLog_subscribe(&logs, NULL));
    assert(!Tick_subscribe(on_tick, NULL) && !Setpoint_subscribe(on_setpoint, NULL));
#ifdef REPORTS_FROM_BOOT
    period = 10;
#endif
    if (stepped) {
        step_until_the_end();
        return 0;
    }
    const uint32_t boot = host_now_ms();
    while (host_poll(&uart, 2)) {
        now = host_now_ms() - boot;
        do_what_is_due();
    }
    return 0;
}
