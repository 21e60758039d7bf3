/* Proves each of the link's functions, from any state that meets its invariant, over the true framer and a bus that may do anything. */
#include "prove.h"
#include "rho/link.h"

enum { QUEUE_SIZE = 4, MOST_EVENT = 6 };

static uint8_t queue[QUEUE_SIZE], rx[RHO_LINK_RX_SIZE(0)], tx[RHO_LINK_TX_SIZE(0)];
static rho_link_id rows[2];
static rho_link link;
static robohub_event_handler subscriber;
static uint16_t current_tx;
static bool locked;

static bool write(const uint8_t *bytes, size_t size, void *user) {
    PROVE(locked && bytes == tx && size <= sizeof tx);
    return any_bool();
}

static void acquire(void *mutex) {
    PROVE(!locked);
    locked = true;
}

static void release(void *mutex) {
    PROVE(locked);
    locked = false;
}

static const rho_lock lock = {acquire, release, NULL};
static const rho_link_config config = {rows, write, NULL, queue, sizeof queue, rx, sizeof rx, tx, sizeof tx, &lock};

RoboHubError robohub_core_event_subscribe(robohub_event_id id, robohub_event_handler handler, void *user) {
    PROVE(user == &link);
    subscriber = handler;
    return any_bool() ? ROBOHUB_OK : ROBOHUB_ERR_NO_MEM;
}

uint16_t robohub_core_event_current_tx(void) {
    return current_tx;
}

rh_size robohub_core_event_subscribers(robohub_event_id id) {
    return nondet_u32();
}

static void publish_any_event(void) {
    const size_t size = any_between(0, MOST_EVENT);
    current_tx = nondet_u16();
    subscriber(nondet_u16(), any_bytes(size), size, &link);
}

RoboHubError robohub_core_event_publish_with_tx(robohub_event_id id, uint16_t tx_id, const void *payload, rh_size size) {
    PROVE(!locked);
    PROVE_READABLE(payload, size);
    if (any_bool()) {
        publish_any_event();
    }
    return ROBOHUB_OK;
}

static bool invariant(void) {
    return link.config == &config && link.incoming == NULL && link.head < QUEUE_SIZE && link.tail < QUEUE_SIZE && !locked &&
           link.unframer.buffer == rx && link.unframer.capacity == sizeof rx && link.unframer.length <= sizeof rx;
}

static size_t waiting(void) {
    return (link.head - link.tail) % QUEUE_SIZE;
}

static void start_in_any_state(void) {
    rows[0] = (rho_link_id){nondet_u16(), nondet_u16(), &rows[1]};
    rows[1] = (rho_link_id){nondet_u16(), nondet_u16(), NULL};
    rho_link_init(&link, &config);
    PROVE(invariant());

    rho_link any;
    link = any;
    link.config = &config;
    link.incoming = NULL;
    link.unframer.buffer = rx;
    link.unframer.capacity = sizeof rx;
    __CPROVER_havoc_object(queue);
    __CPROVER_havoc_object(rx);
    ASSUME(invariant());
}

void link_feed(void) {
    start_in_any_state();
    const size_t size = any_between(0, QUEUE_SIZE), before = waiting(), room = QUEUE_SIZE - 1 - before, at = any_between(0, QUEUE_SIZE - 1);
    const uint8_t *const bytes = any_bytes(size), *const place = &queue[(link.tail + at) % QUEUE_SIZE], old = *place;
    const size_t queued = rho_link_feed(&link, bytes, size);
    PROVE(invariant() && queued == (size < room ? size : room) && waiting() == before + queued);
    PROVE(at >= waiting() || *place == (at < before ? old : bytes[at - before]));
}

void link_publish(void) {
    start_in_any_state();
    publish_any_event();
    PROVE(invariant());
}

void link_poll(void) {
    start_in_any_state();
    link.head = 0;
    link.tail = QUEUE_SIZE - 1;
    rho_link_poll(&link);
    PROVE(invariant() && waiting() == 0);
}
