/* A pump that publishes its flow all the time. It appends each dose to the file that it is given. */
#include <assert.h>
#include <stdio.h>

#include "protocol_bus.h"
#include "host.h"

RHO_CHANNEL_DEFINE_WITH(uart, PUMP_V1_MAX_LINK_SIZE, 0, .write = host_write, .build = "pump 1.4\033[2J");

static uint32_t crc, size_so_far, log_size, fail_at;

static int run(const RunRequest *request, RunResponse *response) {
    response->rpm = request->rpm;
    return ROBOHUB_OK;
}

static void on_dose(const Dose *dose, void *path) {
    FILE *file = fopen(path, "a");
    assert(file && fprintf(file, "%d ml\n", dose->millilitres) > 0 && fclose(file) == 0);
}

static int begin_update(uint16_t tx_id, const UpdateRequest *request, void *user) {
    (void)tx_id, (void)user;
    crc = size_so_far = 0;
    fail_at = request->fail_at;
    return ROBOHUB_OK;
}

static int write_flash(uint16_t tx_id, uint32_t offset, const uint8_t *bytes, size_t size, void *user) {
    (void)tx_id, (void)user;
    crc = rho_crc32(crc, bytes, size);
    size_so_far += (uint32_t)size;
    return fail_at != 0 && offset >= fail_at ? ROBOHUB_ERR_IO : ROBOHUB_OK;
}

static int finish_update(uint16_t tx_id, UpdateResponse *response, void *user) {
    (void)tx_id, (void)user;
    response->size = size_so_far;
    response->crc = crc;
    return ROBOHUB_OK;
}

static int begin_log(uint16_t tx_id, const ReadLogRequest *request, void *user) {
    (void)tx_id, (void)user;
    log_size = request->size;
    fail_at = request->fail_at;
    return ROBOHUB_OK;
}

static int read_log(uint16_t tx_id, uint32_t offset, uint8_t *bytes, size_t *size, void *user) {
    (void)tx_id, (void)user;
    if (*size > log_size - offset) {
        *size = log_size - offset;
    }
    for (size_t i = 0; i < *size; i++) {
        bytes[i] = (uint8_t) "log\n"[(offset + i) % 4];
    }
    return fail_at != 0 && offset >= fail_at ? ROBOHUB_ERR_IO : ROBOHUB_OK;
}

int main(int count, char **arguments) {
    static const Update_handler update = {begin_update, write_flash, finish_update, NULL};
    static const ReadLog_handler logs = {begin_log, read_log, NULL, NULL};
    const Flow flow = {.rpm = 3000, .amps = 2};
    assert(count == 2 && rho_channel_init(&uart) == ROBOHUB_OK);
    assert(Run_subscribe(run, NULL) == ROBOHUB_OK && Dose_subscribe(on_dose, arguments[1]) == ROBOHUB_OK);
    assert(Update_subscribe(&update, NULL) == ROBOHUB_OK && ReadLog_subscribe(&logs, NULL) == ROBOHUB_OK);
    for (uint32_t published_ms = 0; host_poll(&uart, 20);) {
        if (host_now_ms() - published_ms >= 20) {
            published_ms = host_now_ms();
            (void)Flow_publish(&flow);
        }
    }
    return 0;
}
