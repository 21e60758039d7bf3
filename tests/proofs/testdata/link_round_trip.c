/* Proves that an event which a link writes is, when fed to a link, published as it was. */
#include "prove.h"
#include "rho/link.h"

enum { ID = 0x0201 };

static uint8_t payload, queue[16], rx[RHO_LINK_RX_SIZE(0)], tx[RHO_LINK_TX_SIZE(0)];
static rho_link link;
static robohub_event_handler subscriber;
static unsigned heard;

RoboHubError robohub_core_event_subscribe(robohub_event_id id, robohub_event_handler handler, void *user) {
    subscriber = handler;
    return ROBOHUB_OK;
}

uint16_t robohub_core_event_current_tx(void) {
    return 0;
}

rh_size robohub_core_event_subscribers(robohub_event_id id) {
    return 1;
}

RoboHubError robohub_core_event_publish_with_tx(robohub_event_id id, uint16_t tx_id, const void *bytes, rh_size size) {
    PROVE(id == ID && tx_id == 0 && size == 1 && *(const uint8_t *)bytes == payload);
    heard++;
    return ROBOHUB_OK;
}

static size_t written;

static bool write(const uint8_t *bytes, size_t size, void *user) {
    written = size;
    return true;
}

void write_and_read_back(void) {
    static const rho_link_id row = {ID, 0, NULL};
    static const rho_link_config config = {&row, write, NULL, queue, sizeof queue, rx, sizeof rx, tx, sizeof tx, NULL};
    rho_link_init(&link, &config);
    payload = nondet_u8();
    subscriber(ID, &payload, 1, &link);
    PROVE(written == 1 + RHO_FRAME_SIZE(1));
    rho_link_feed(&link, tx, 1 + RHO_FRAME_SIZE(1));
    rho_link_poll(&link);
    PROVE(heard == 1);
}
