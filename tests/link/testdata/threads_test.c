/* Two threads publish while a third feeds calls and a fourth polls. */
#define _XOPEN_SOURCE 700
#include <assert.h>
#include <pthread.h>
#include <sched.h>

#include "rho/bus.h"
#include "rho/link.h"

enum { FIRST = 1, SECOND = 2, REQUEST = 3, RESPONSE = 4, UNKNOWN = 5, ROUNDS = 2000 };

/* How many frames went out under each id, with the failures at 0. */
static unsigned sent[RESPONSE + 1];

static bool count_frame(const uint8_t *bytes, size_t size, void *user) {
    (void)user;
    uint8_t buffer[32];
    rho_unframer unframer;
    rho_frame frame;
    rho_unframer_init(&unframer, buffer, sizeof buffer);
    assert(rho_unframer_feed(&unframer, &bytes, &size, &frame) && size == 0);
    const unsigned count = ++sent[frame.msg_id == RHO_FAILURE_EVENT_ID ? 0 : frame.msg_id];
    assert(frame.tx_id == (frame.msg_id <= SECOND ? 0 : count));
    return true;
}

static void acquire(void *mutex) {
    assert(pthread_mutex_lock(mutex) == 0);
}

static void release(void *mutex) {
    assert(pthread_mutex_unlock(mutex) == 0);
}

static pthread_mutex_t bus_mutex, link_mutex = PTHREAD_MUTEX_INITIALIZER;
static const rho_lock bus_lock = {acquire, release, &bus_mutex}, link_lock = {acquire, release, &link_mutex};
static const rho_link_id ids[] = {{FIRST, 0, &ids[1]}, {SECOND, 0, &ids[2]}, {REQUEST, RESPONSE, NULL}};
static uint8_t queue[4096], rx[RHO_LINK_RX_SIZE(4)], tx[RHO_LINK_TX_SIZE(4)];
static rho_link_config config = {ids, count_frame, NULL, queue, sizeof queue, rx, sizeof rx, tx, sizeof tx, &link_lock};
static rho_link link;
static unsigned served;

static void serve(robohub_event_id id, const void *payload, rh_size size, void *user) {
    (void)id, (void)user;
    served++;
    robohub_core_event_publish_with_tx(RESPONSE, robohub_core_event_current_tx(), payload, size);
}

static void *publish(void *id) {
    for (uint32_t i = 0; i < ROUNDS; i++) {
        robohub_core_event_publish(*(robohub_event_id *)id, &i, sizeof i);
    }
    return NULL;
}

static void feed_call(uint16_t id, uint16_t tx_id) {
    const rho_frame frame = {id, tx_id, 0, NULL};
    uint8_t bytes[RHO_FRAME_SIZE(0)];
    const size_t size = rho_frame_encode(&frame, bytes, sizeof bytes);
    for (size_t fed = 0; (fed += rho_link_feed(&link, bytes + fed, size - fed)) < size;) {
        sched_yield();
    }
}

static void *feed(void *unused) {
    for (uint16_t tx_id = 1; tx_id <= ROUNDS; tx_id++) {
        feed_call(UNKNOWN, tx_id);
        feed_call(REQUEST, tx_id);
    }
    return unused;
}

int main(int argc, char **argv) {
    (void)argv;
    pthread_mutexattr_t recursive;
    pthread_mutexattr_init(&recursive);
    pthread_mutexattr_settype(&recursive, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(&bus_mutex, &recursive);
    rho_bus_set_lock(&bus_lock);
    if (argc > 1) {
        config.lock = &bus_lock;
    }
    assert(rho_link_init(&link, &config) == ROBOHUB_OK);
    robohub_core_event_subscribe(REQUEST, serve, NULL);

    robohub_event_id first = FIRST, second = SECOND;
    pthread_t threads[3];
    pthread_create(&threads[0], NULL, publish, &first);
    pthread_create(&threads[1], NULL, publish, &second);
    pthread_create(&threads[2], NULL, feed, NULL);
    while (served < ROUNDS) {
        rho_link_poll(&link);
        sched_yield();
    }
    for (size_t i = 0; i < 3; i++) {
        pthread_join(threads[i], NULL);
    }
    assert(sent[0] == ROUNDS && sent[FIRST] == ROUNDS && sent[SECOND] == ROUNDS && sent[RESPONSE] == ROUNDS);
    assert(sent[REQUEST] == 0);
    return 0;
}
