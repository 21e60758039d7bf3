/* A node whose Set has no extensions gets a request with ten bytes of them. SPARE is the room to grow in its rx buffer. */
#include "check.h"
#include "protocol_bus.h"
#include "rho/link.h"

static int set(const SetRequest *request, SetResponse *response) {
    (void)response;
    LOG("set(%d) ", request->level);
    return ROBOHUB_OK;
}

static bool log_write(const uint8_t *bytes, size_t size, void *user) {
    (void)bytes, (void)size, (void)user;
    LOG("answered ");
    return true;
}

static uint8_t queue[32], rx[RHO_LINK_RX_SIZE(GROWN_V1_MAX_LINK_SIZE + SPARE)], tx[RHO_LINK_TX_SIZE(GROWN_V1_MAX_LINK_SIZE)];
static const rho_link_config config = {RHO_LINK_IDS, log_write, NULL, queue, sizeof queue, rx, sizeof rx, tx, sizeof tx, NULL};
static rho_link link;

int main(void) {
    const rho_frame request = {0x20, 9, 12, (const uint8_t *)"\x01\x05" "extensions"};
    uint8_t bytes[32];
    assert(rho_link_init(&link, &config) == ROBOHUB_OK && Set_subscribe(set, NULL) == ROBOHUB_OK);
    rho_link_feed(&link, bytes, rho_frame_encode(&request, bytes, sizeof bytes));
    rho_link_poll(&link);
    EXPECT_LOG(SPARE > 0 ? "set(5) answered " : "");
    assert(link.unframer.dropped == (SPARE > 0 ? 0 : 1));
    return 0;
}
