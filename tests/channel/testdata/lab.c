/* A node of tests/services/labv1 that does one of everything. */
#include <assert.h>

#include "protocol_bus.h"
#include "host.h"

#ifdef QUEUED
RHO_CHANNEL_DEFINE_WITH(uart, LAB_V1_MAX_LINK_SIZE, RHO_SEND_QUEUE(256), .write = host_write, .build = "lab 1.0");
#else
RHO_CHANNEL_DEFINE(uart, LAB_V1_MAX_LINK_SIZE, host_write);
#endif

/* An upload fails at this offset in slot 2, and a download that reaches it. */
enum { BAD_SECTOR = 70000 };

static uint16_t stop_tx, held_tx;
static uint32_t crc, size_so_far, log_from, log_size;
static uint8_t slot;

static int set_speed(const SetSpeedRequest *request, SetSpeedResponse *response, SetSpeedError *error) {
    response->rpm = request->rpm;
    error->reason = request->amps;
    return request->amps > 100 ? ROBOHUB_ERR_BUSY : ROBOHUB_OK;
}

/* Stop is answered once the edge has told the time, which goes out as an event. */
static void on_time(int code, const GetTimeResponse *response, void *user) {
    assert(user == &stop_tx && (code == ROBOHUB_OK) == (response != NULL));
    const StopResponse stopped = {0};
    if (response) {
        const Telemetry sample = {(uint32_t)response->unix_ms, 0, "time"};
        assert(Telemetry_publish(&sample) == ROBOHUB_OK);
    }
    assert((response ? Stop_respond(stop_tx, &stopped) : Stop_fail(stop_tx, code)) == ROBOHUB_OK);
}

static int stop(const StopRequest *request, StopResponse *response) {
    (void)request, (void)response;
    const GetTimeRequest now = {0};
    stop_tx = robohub_core_event_current_tx();
    assert(GetTime_call(&uart, &now, on_time, &stop_tx, 60000) == ROBOHUB_OK);
    return RHO_PENDING;
}

static void on_tick(const Tick *tick, void *user) {
    (void)user;
    const Telemetry sample = {(uint32_t)tick->unix_ms, 0, "tick"};
    assert(Telemetry_publish(&sample) == ROBOHUB_OK);
}

static int begin_update(uint16_t tx_id, const UpdateRequest *request, UpdateError *error, void *user) {
    (void)error, (void)user;
    crc = size_so_far = 0;
    slot = request->slot;
    held_tx = tx_id;
    return request->size == 13 ? ROBOHUB_ERR_NO_MEM : RHO_PENDING;
}

static int write_flash(uint16_t tx_id, uint32_t offset, const uint8_t *bytes, size_t size, UpdateError *error, void *user) {
    (void)user;
    assert(offset == size_so_far && held_tx == 0);
    if (slot == 2 && offset + size > BAD_SECTOR) {
        error->at = BAD_SECTOR;
        return ROBOHUB_ERR_IO;
    }
    crc = rho_crc32(crc, bytes, size);
    size_so_far += (uint32_t)size;
    held_tx = size_so_far / 16384 != offset / 16384 ? tx_id : 0;
    return held_tx ? RHO_PENDING : ROBOHUB_OK;
}

static int finish_update(uint16_t tx_id, UpdateResponse *response, UpdateError *error, void *user) {
    (void)tx_id, (void)error, (void)user;
    response->size = size_so_far;
    response->crc = crc;
    return ROBOHUB_OK;
}

static void abort_transfer(int code, void *user) {
    (void)user;
    const Fault fault = {(uint8_t)-code};
    assert(Fault_publish(&fault) == ROBOHUB_OK);
}

static int begin_log(uint16_t tx_id, const ReadLogRequest *request, ReadLogError *error, void *user) {
    (void)tx_id, (void)error, (void)user;
    log_from = request->from;
    log_size = (uint32_t)request->size;
    return ROBOHUB_OK;
}

static int read_log(uint16_t tx_id, uint32_t offset, uint8_t *bytes, size_t *size, ReadLogError *error, void *user) {
    (void)tx_id, (void)user;
    if (*size > log_size - offset) {
        *size = log_size - offset;
    }
    for (size_t i = 0; i < *size; i++) {
        bytes[i] = (uint8_t)((log_from + offset + i) % 251);
    }
    error->at = BAD_SECTOR;
    return offset + *size > BAD_SECTOR ? ROBOHUB_ERR_IO : ROBOHUB_OK;
}

static int finish_log(uint16_t tx_id, ReadLogResponse *response, ReadLogError *error, void *user) {
    (void)tx_id, (void)error, (void)user;
    response->size = log_size;
    return ROBOHUB_OK;
}

int main(void) {
    static const Update_handler update = {begin_update, write_flash, finish_update, abort_transfer};
    static const ReadLog_handler logs = {begin_log, read_log, finish_log, abort_transfer};
    assert(rho_channel_init(&uart) == ROBOHUB_OK);
    assert(SetSpeed_subscribe(set_speed, NULL) == ROBOHUB_OK && Stop_subscribe(stop, NULL) == ROBOHUB_OK);
    assert(Update_subscribe(&update, NULL) == ROBOHUB_OK && ReadLog_subscribe(&logs, NULL) == ROBOHUB_OK);
    assert(Tick_subscribe(on_tick, NULL) == ROBOHUB_OK);
    while (host_poll(&uart, 1000)) {
        rho_channel_resume(held_tx);
        held_tx = 0;
    }
    return 0;
}
