/* Firmware for trial.rho that reports all that it does. Its two images differ in their description and their channel. */
#if IMAGE == 1
#define RHO_CHANNEL_NO_SCHEMA
#endif

#include <assert.h>

#include "board.h"
#include "protocol_bus.h"
#include "rho/channel.h"

#if IMAGE == 0
static bool write_uart(const uint8_t *bytes, size_t size, void *user) {
    (void)user;
    note_frame(bytes, size);
    return true;
}
RHO_CHANNEL_DEFINE_WITH(uart, TRIAL_V1_MAX_LINK_SIZE, RHO_LARGEST_ANSWER(5) + RHO_EDGE_CALLS(2), .write = write_uart, .build = "0");
#else
RHO_CHANNEL_DEFINE_WITH(uart, TRIAL_V1_MAX_LINK_SIZE, RHO_SLOTS(2) + RHO_SEND_QUEUE(128), .build = "1");
#endif

static uint32_t now_ms;

/* Chores wait for their time. One that fails, for want of room to send, is tried again. */
typedef struct chore {
    RoboHubError (*run)(const struct chore *);
    uint32_t due_ms, id;
    uint16_t tx_id;
} chore;
static chore chores[4096];
static size_t chore_count;

static int later(RoboHubError (*run)(const chore *), uint32_t wait_ms, uint16_t tx_id, uint32_t id) {
    assert(chore_count < sizeof chores / sizeof *chores);
    chores[chore_count++] = (chore){run, now_ms + wait_ms, id, tx_id};
    return RHO_PENDING;
}

static void do_chores(void) {
    for (size_t i = chore_count; i-- > 0;) {
        if ((int32_t)(chores[i].due_ms - now_ms) <= 0 && chores[i].run(&chores[i]) != ROBOHUB_ERR_BUSY) {
            chores[i] = chores[--chore_count];
        }
    }
}

static RoboHubError answer_work(const chore *c) { return Work_respond(c->tx_id, &(WorkResponse){c->id}); }
static RoboHubError fail_work(const chore *c) { return Work_fail(c->tx_id, ROBOHUB_ERR_FAIL, &(WorkError){c->id}); }
static RoboHubError answer_store(const chore *c) { return Store_respond(c->tx_id, &(StoreResponse){c->id}); }
static RoboHubError answer_fetch(const chore *c) { return Fetch_respond(c->tx_id, &(FetchResponse){c->id}); }
static RoboHubError resume(const chore *c) {
    rho_channel_resume(c->tx_id);
    return ROBOHUB_OK;
}

static int work(const WorkRequest *request, WorkResponse *response, WorkError *error) {
    note(NOTE_RAN, request->id, request->image, 0);
    if (request->takes_ms > 0) {
        return later(request->fails ? fail_work : answer_work, request->takes_ms, robohub_core_event_current_tx(), request->id);
    }
    response->id = error->id = request->id;
    return request->fails ? ROBOHUB_ERR_FAIL : ROBOHUB_OK;
}

static void on_answer(int code, const AskResponse *response, void *user) {
    note(NOTE_ANSWERED, (uint32_t)(uintptr_t)user, (uint32_t)code, response ? response->id : 0);
}

static Job job;
static uint32_t moved, wrong, pieces, ready_ms;

static uint8_t content(uint32_t offset) { return (uint8_t)((offset * 2654435761u + job.id * 40503u) >> 13); }
static bool pauses(void) { return job.pause_every != 0 && ++pieces % job.pause_every == 0; }
static bool fails_within(uint32_t offset, size_t size) { return job.fails_at != 0 && job.fails_at - offset < size; }

static int begin(const Job *wanted) {
    job = *wanted;
    moved = wrong = pieces = 0;
    ready_ms = now_ms;
    note(NOTE_BEGAN, job.id, 0, 0);
    return ROBOHUB_OK;
}

static int finish(RoboHubError (*answer)(const chore *), uint16_t tx_id) {
    note(NOTE_FINISHED, job.id, moved, wrong);
    return job.pause_every != 0 ? later(answer, job.pause_ms, tx_id, job.id) : ROBOHUB_OK;
}

static void abort_job(int code, void *user) {
    (void)user;
    note(NOTE_ABORTED, job.id, (uint32_t)code, 0);
}

static int begin_store(uint16_t tx_id, const StoreRequest *request, void *user) {
    (void)tx_id, (void)user;
    return begin(&request->job);
}

static int store(uint16_t tx_id, uint32_t offset, const uint8_t *bytes, size_t size, void *user) {
    (void)user;
    if (fails_within(offset, size)) {
        return ROBOHUB_ERR_IO;
    }
    /* Each piece must follow the last, and none may come while the sender is held. */
    wrong += offset != moved || (int32_t)(ready_ms - now_ms) > 0;
    for (size_t i = 0; i < size; i++) {
        wrong += bytes[i] != content(moved++);
    }
    if (!pauses()) {
        return ROBOHUB_OK;
    }
    ready_ms = now_ms + job.pause_ms;
    return later(resume, job.pause_ms, tx_id, 0);
}

static int finish_store(uint16_t tx_id, StoreResponse *response, void *user) {
    (void)user;
    response->id = job.id;
    return finish(answer_store, tx_id);
}

static int begin_fetch(uint16_t tx_id, const FetchRequest *request, void *user) {
    (void)tx_id, (void)user;
    return begin(&request->job);
}

static int fetch(uint16_t tx_id, uint32_t offset, uint8_t *bytes, size_t *size, void *user) {
    (void)tx_id, (void)user;
    if ((int32_t)(ready_ms - now_ms) > 0) {
        return RHO_PENDING;
    }
    if (*size > job.size - offset) {
        *size = job.size - offset;
    }
    if (fails_within(offset, *size)) {
        return ROBOHUB_ERR_IO;
    }
    for (uint32_t i = 0; i < *size; i++) {
        bytes[i] = (uint8_t)(content(offset + i) + (job.fickle && offset + i < moved));
    }
    if (moved < offset + *size) {
        moved = offset + (uint32_t)*size;
        ready_ms = now_ms + (pauses() ? job.pause_ms : 0);
    }
    return ROBOHUB_OK;
}

static int finish_fetch(uint16_t tx_id, FetchResponse *response, void *user) {
    (void)user;
    response->id = job.id;
    return finish(answer_fetch, tx_id);
}

static void boot(void) {
    static const Store_handler stores = {begin_store, store, finish_store, abort_job};
    static const Fetch_handler fetches = {begin_fetch, fetch, finish_fetch, abort_job};
    assert(rho_channel_init(&uart) == ROBOHUB_OK && Work_subscribe(work, NULL) == ROBOHUB_OK);
    assert(Store_subscribe(&stores, NULL) == ROBOHUB_OK && Fetch_subscribe(&fetches, NULL) == ROBOHUB_OK);
    note(NOTE_BUFFERS, sizeof uart_rho_queue_store + sizeof uart_rho_rx + sizeof uart_rho_tx + sizeof uart_rho_answer_store, 0, 0);
}

/* The simulation takes the firmware at its word for how long it may sleep. */
static uint32_t main_loop(const step *s) {
    now_ms = s->now_ms;
    const size_t fed = rho_channel_feed(&uart, received, s->size);
    if (fed < s->size) {
        note(NOTE_OVERRAN, s->size - (uint32_t)fed, 0, 0);
    }
    if (s->publish) {
        Pulse_publish(&(Pulse){IMAGE});
    }
    if (s->ask) {
        note(NOTE_ASKED, s->ask, (uint32_t)Ask_call(&uart, &(AskRequest){s->ask}, on_answer, (void *)(uintptr_t)s->ask, s->ask_timeout_ms), 0);
    }
    do_chores();
    rho_channel_poll(&uart, now_ms);
    size_t size;
    const uint8_t *frame = s->line_is_free ? rho_channel_take(&uart, &size) : NULL;
    if (frame) {
        note_frame(frame, size);
    }
    uint32_t sleep_ms = rho_channel_sleep_ms(&uart, now_ms);
    for (size_t i = 0; i < chore_count; i++) {
        const uint32_t wait_ms = (int32_t)(chores[i].due_ms - now_ms) > 0 ? chores[i].due_ms - now_ms : 1;
        sleep_ms = wait_ms < sleep_ms ? wait_ms : sleep_ms;
    }
    return sleep_ms;
}

int main(void) {
    live(boot, main_loop);
    return 0;
}
