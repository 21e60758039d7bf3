/* Tasks publish and answer through a send queue while another polls. The line is drained by the
 * poll, or with an argument by a thread that takes no lock, as an interrupt would. */
#include <pthread.h>
#include <sched.h>

#include "protocol_bus.h"
#include "rho/bus.h"
#include "wire.h"

enum { PUBLISHERS = 3, SAMPLES = 1500, CALLS = 300 };

#define LOAD(word) __atomic_load_n(&(word), __ATOMIC_SEQ_CST)
#define STORE(word, value) __atomic_store_n(&(word), value, __ATOMIC_SEQ_CST)

static __thread unsigned locks_held;

static void acquire(void *mutex) {
    assert(pthread_mutex_lock(mutex) == 0);
    locks_held++;
}

static void release(void *mutex) {
    locks_held--;
    assert(pthread_mutex_unlock(mutex) == 0);
}

static pthread_mutex_t bus_mutex, channel_mutex = PTHREAD_MUTEX_INITIALIZER;
static const rho_lock bus_lock = {acquire, release, &bus_mutex}, channel_lock = {acquire, release, &channel_mutex};

static bool play_host(const uint8_t *bytes, size_t size, void *user);
RHO_CHANNEL_DEFINE_WITH(polled, PORTS_V1_MAX_LINK_SIZE, RHO_SEND_QUEUE(200), .write = play_host, .lock = &channel_lock);
RHO_CHANNEL_DEFINE_WITH(taken, PORTS_V1_MAX_LINK_SIZE, RHO_SEND_QUEUE(200), .lock = &bus_lock);
static rho_channel *uart;

static unsigned frames, heard[PUBLISHERS], answers, done;
static uint16_t pending;

static void call(void) {
    char text[32];
    sprintf(text, "310/%x:010001", answers + 1);
    feed(uart, text);
}

static bool play_host(const uint8_t *bytes, size_t size, void *user) {
    (void)user;
    assert(locks_held == 0);
    uint8_t buffer[RHO_UNFRAMER2_SIZE(100)];
    rho_unframer2 unframer;
    rho_frame2 frame;
    rho_unframer2_init(&unframer, buffer, sizeof buffer);
    assert(rho_unframer2_feed(&unframer, &bytes, bytes + size, &frame) == RHO_FRAME2_GOOD && frame.seq == frames++ % 64);
    if (frame.msg_id == SAMPLE_EVENT_ID) {
        Sample sample;
        assert(Sample_deserialize(frame.payload, frame.size, &sample) && sample.count == heard[sample.source]++);
    } else if (frame.msg_id == ECHO_RESPONSE_EVENT_ID) {
        assert(frame.tx_id == answers + 1 && frame.payload[1] == (uint8_t)answers);
        if (++answers < CALLS) {
            call();
        }
    }
    unsigned samples = 0;
    for (unsigned i = 0; i < PUBLISHERS; i++) {
        samples += heard[i];
    }
    STORE(done, answers == CALLS && samples == PUBLISHERS * SAMPLES);
    return true;
}

static void *publish(void *source) {
    for (Sample sample = {(uint8_t)(uintptr_t)source, 0}; sample.count < SAMPLES;) {
        const RoboHubError result = Sample_publish(&sample);
        assert(result == ROBOHUB_OK || result == ROBOHUB_ERR_BUSY);
        if (result == ROBOHUB_OK) {
            sample.count++;
        } else {
            sched_yield();
        }
    }
    return NULL;
}

static int echo(const EchoRequest *request, EchoResponse *response) {
    (void)request, (void)response;
    STORE(pending, robohub_core_event_current_tx());
    return RHO_PENDING;
}

static void *answer(void *unused) {
    for (unsigned count = 0; count < CALLS; sched_yield()) {
        const uint16_t tx_id = __atomic_exchange_n(&pending, 0, __ATOMIC_SEQ_CST);
        if (tx_id != 0) {
            assert(Echo_respond(tx_id, &(EchoResponse){(uint8_t)count++}) == ROBOHUB_OK);
        }
    }
    return unused;
}

static void *take(void *unused) {
    while (uart == &taken && !LOAD(done)) {
        size_t size;
        const uint8_t *frame = rho_channel_take(uart, &size);
        if (!frame || !play_host(frame, size, NULL)) {
            sched_yield();
        }
    }
    return unused;
}

int main(int argc, char **argv) {
    (void)argv;
    uart = argc > 1 ? &taken : &polled;
    pthread_mutexattr_t recursive;
    assert(pthread_mutexattr_init(&recursive) == 0 && pthread_mutexattr_settype(&recursive, PTHREAD_MUTEX_RECURSIVE) == 0);
    assert(pthread_mutex_init(&bus_mutex, &recursive) == 0);
    rho_bus_set_lock(&bus_lock);
    assert(rho_channel_init(uart) == ROBOHUB_OK && Echo_subscribe(echo, NULL) == ROBOHUB_OK);
    feed(uart, "0/0:010700000001");
    call();

    pthread_t threads[PUBLISHERS + 2];
    for (uintptr_t i = 0; i < PUBLISHERS + 2; i++) {
        assert(pthread_create(&threads[i], NULL, i < PUBLISHERS ? publish : i == PUBLISHERS ? answer : take, (void *)i) == 0);
    }
    while (!LOAD(done)) {
        rho_channel_poll(uart, 0);
        if (rho_channel_sleep_ms(uart, 0) > 0) {
            sched_yield();
        }
    }
    for (unsigned i = 0; i < PUBLISHERS + 2; i++) {
        assert(pthread_join(threads[i], NULL) == 0);
    }
    return 0;
}
