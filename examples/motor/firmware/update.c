#include "examples/motor/firmware/update.h"

#include "examples/motor/board/board.h"
#include "examples/motor/firmware/log.h"
#include "rho/channel.h"

enum { ERASE_MS = 200 };

static const Telemetry *shaft;
static uint8_t slot[MAX_IMAGE_SIZE];
static uint32_t written;

static struct {
    uint16_t tx_id; /* 0 unless an upload waits for the slot */
    uint32_t since_ms;
} erasing;

/* The sender is held back while the slot is erased. Other calls go on. */
static int begin(uint16_t tx_id, const UpdateRequest *request, UpdateError *error, void *user) {
    (void)request, (void)error, (void)user;
    if (shaft->phase != PHASE_STOPPED) {
        return ROBOHUB_ERR_BUSY;
    }
    written = 0;
    erasing.tx_id = tx_id;
    erasing.since_ms = board_millis();
    return RHO_PENDING;
}

void update_poll(void) {
    if (erasing.tx_id != 0 && board_millis() - erasing.since_ms >= ERASE_MS) {
        rho_channel_resume(erasing.tx_id);
        erasing.tx_id = 0;
    }
}

static int piece(uint16_t tx_id, uint32_t offset, const uint8_t *bytes, size_t size, UpdateError *error, void *user) {
    (void)tx_id, (void)user;
    if (size > sizeof slot - offset) {
        error->max_size = MAX_IMAGE_SIZE;
        return ROBOHUB_ERR_NO_MEM;
    }
    for (size_t i = 0; i < size; i++) {
        slot[written++] = bytes[i];
    }
    return ROBOHUB_OK;
}

static int finish(uint16_t tx_id, UpdateResponse *response, UpdateError *error, void *user) {
    (void)tx_id, (void)error, (void)user;
    response->size = written;
    response->crc = rho_crc32(0, slot, written);
    log_write("new image, bytes", (int32_t)written);
    return ROBOHUB_OK;
}

static void aborted(int code, void *user) {
    (void)user;
    log_write("update failed, code", code);
}

RoboHubError update_start(const Telemetry *motor) {
    static const Update_handler handler = {begin, piece, finish, aborted};
    shaft = motor;
    return Update_subscribe(&handler, NULL);
}
