/* A channel's start, its poll, and what it hears from the bus. */
#include "rho/channel_node.h"
#include "rho/handler.h"
#include "rho/refusal.h"

enum { MOST_CHANNELS = 7, ANNOUNCE_PERIOD_MS = 1000, PROMPT_PERIOD_MS = 100 };

/* Another bus has no such function, and hears of the error from the handler's result. */
#if defined(__GNUC__) && defined(__ELF__)
#pragma weak rho_bus_refuse
#define TELL_PUBLISHER(error) (rho_bus_refuse ? rho_bus_refuse(error) : (void)0)
#elif defined(RHO_WEAK)
RHO_WEAK void rho_bus_refuse(RoboHubError error) { (void)error; }
#define TELL_PUBLISHER(error) rho_bus_refuse(error)
#else
#define TELL_PUBLISHER(error) (void)0
#endif

static rho_channel *channels[MOST_CHANNELS];

void rho_node_lock(const rho_node *node) {
    rho_lock_acquire(node->lock);
}

void rho_node_unlock(const rho_node *node) {
    rho_lock_release(node->lock);
}

void rho_node_wake(const rho_node *node) {
    const rho_channel_options *options = &node->channel->options;
    if (options->wake) {
        options->wake(options->user);
    }
}

void rho_copy_bytes(uint8_t *to, const uint8_t *from, size_t size) {
    size--;
    do {
        to[size] = from[size];
    } while (size-- > 0);
}

/* Volatile, or the compiler links the C library's much larger memset. */
void rho_clear_bytes(void *object, size_t size) {
    while (size > 0) {
        ((volatile uint8_t *)object)[--size] = 0;
    }
}

static bool offers(const rho_node *node, const rho_link_id *row) {
    const uint16_t *only = node->channel->options.only;
    while (only && *only != row->id) {
        if (*only++ == 0) {
            return false;
        }
    }
    return true;
}

unsigned rho_node_roles(const rho_node *node, unsigned id, unsigned request_id) {
    unsigned roles = 0;
    for (const rho_link_id *row = node->ids; row; row = row->next) {
        unsigned found = 0;
        if (row->response_id == id) {
            found = row->id == request_id ? RHO_IS_RESPONSE | RHO_IS_ITS_RESPONSE : RHO_IS_RESPONSE;
        }
        if (row->id == id) {
            found |= row->response_id != 0 ? RHO_IS_REQUEST : RHO_IS_EVENT;
        }
        if (found != 0 && offers(node, row)) {
            roles |= found;
        }
    }
    return roles;
}

static RoboHubError send_event(rho_node *node, robohub_event_id id, const uint8_t *payload, rh_size size) {
    if (!node->started) {
        return ROBOHUB_ERR_STATE;
    }
    if (!node->announced) {
        rho_node_announce(node);
    }
    node->published = true;
    return rho_node_send(node, id, payload, size == (size_t)size ? (size_t)size : (size_t)-1);
}

/* All that came in is published under a ticket, so what has none is the firmware's own. */
RHO_BUS_HANDLER on_event(robohub_event_id id, const void *payload, rh_size size, void *user) {
    rho_node *node = (rho_node *)user;
    const unsigned ticket = robohub_core_event_current_tx();
    RoboHubError result = ROBOHUB_OK;
    if (ticket == 0 ? id != RHO_FAILURE : ticket - node->no_ticket - 1 < RHO_COUNT_MASK) {
        rho_node_lock(node);
        result = ticket == 0 ? send_event(node, id, (const uint8_t *)payload, size)
                             : rho_node_answer(node, RHO_IDS(id, ticket), (const uint8_t *)payload, size);
        rho_node_unlock(node);
        if (result != ROBOHUB_OK) {
            TELL_PUBLISHER(result);
        }
    }
    RHO_BUS_RETURN(result);
}

/* Takes bytes up to the end of a frame, or of those in one piece. */
static void receive_queued(rho_node *node, size_t head) {
    const uint8_t *queue = node->channel->queue, *end = queue + node->channel->queue_size, *bytes = queue + node->tail;
    rho_frame2 frame;
    const rho_frame2_result result = rho_unframer2_feed(&node->unframer, &bytes, queue + head > bytes ? queue + head : end, &frame);
    RHO_STORE(node->tail, bytes == end ? 0 : (size_t)(bytes - queue));
    if (result == RHO_FRAME2_NEWER) {
        node->counts.newer++;
    } else if (result == RHO_FRAME2_DAMAGED) {
        node->counts.dropped++;
    } else if (result == RHO_FRAME2_NONE || !rho_node_receive(node, &frame)) {
        return;
    }
    node->prompted = true;
}

static bool announces_itself(const rho_node *node) {
    return node->number == 0 && !node->channel->options.quiet;
}

static void announce_if_due(rho_node *node) {
    const uint32_t now_ms = node->now_ms;
    if (node->prompted && now_ms - node->prompted_ms >= PROMPT_PERIOD_MS) {
        node->prompted_ms = now_ms;
    } else if (!announces_itself(node) || now_ms - node->announced_ms < ANNOUNCE_PERIOD_MS) {
        return;
    }
    rho_node_announce(node);
}

void rho_channel_poll(rho_channel *channel, uint32_t now_ms) {
    rho_node *node = channel->node;
    /* A handler is still reading the buffer that the next frame would fill. */
    if (!node->started || node->polling) {
        return;
    }
    node->polling = true;
    rho_node_lock(node);
    node->now_ms = now_ms;
    if (!node->polled) {
        node->polled = true;
        node->announced_ms = now_ms;
        node->prompted_ms = now_ms - PROMPT_PERIOD_MS;
        if (!node->announced) {
            rho_node_announce(node);
        }
    }
    do {
        /* While an answer would find no room, frames are left to wait. */
        const size_t head = RHO_LOAD(node->head);
        while ((node->tail != head || node->describe_frames > 0) && rho_node_has_room(node)) {
            if (node->tail != head) {
                receive_queued(node, head);
            } else {
                rho_node_describe(node);
            }
        }
        if (node->transfers) {
            node->transfers->poll(node);
        }
        if (node->calls) {
            node->calls->poll(node);
        }
        announce_if_due(node);
    } while (node->channel->sender && node->channel->sender->drain(node));
    rho_node_unlock(node);
    node->polling = false;
}

uint32_t rho_channel_sleep_ms(rho_channel *channel, uint32_t now_ms) {
    rho_node *node = channel->node;
    if (!node->started) {
        return RHO_FOREVER;
    }
    rho_node_lock(node);
    uint32_t sleep_ms = channel->sender ? channel->sender->sleep_ms(node) : RHO_FOREVER;
    if (!node->polled || RHO_LOAD(node->head) != node->tail || node->describe_frames > 0) {
        sleep_ms = 0;
    }
    if (node->prompted) {
        sleep_ms = rho_sooner(sleep_ms, now_ms - node->prompted_ms, PROMPT_PERIOD_MS);
    }
    if (announces_itself(node)) {
        sleep_ms = rho_sooner(sleep_ms, now_ms - node->announced_ms, ANNOUNCE_PERIOD_MS);
    }
    if (node->transfers) {
        sleep_ms = rho_sooner(sleep_ms, 0, node->transfers->sleep_ms(node, now_ms));
    }
    if (node->calls) {
        sleep_ms = rho_sooner(sleep_ms, 0, node->calls->sleep_ms(node, now_ms));
    }
    /* Work that waits for the line is no reason to spin. */
    if (sleep_ms == 0 && !rho_node_has_room(node)) {
        sleep_ms = channel->sender->sleep_ms(node) == 0 ? 0 : 1;
    }
    rho_node_unlock(node);
    return sleep_ms;
}

size_t rho_channel_feed(rho_channel *channel, const uint8_t *bytes, size_t size) {
    rho_node *node = channel->node;
    const size_t tail = RHO_LOAD(node->tail);
    size_t head = node->head, left = size;
    while (left > 0) {
        /* One byte stays free, so that a full queue does not look empty. */
        size_t run = (tail > head ? tail - 1 : channel->queue_size - (tail == 0)) - head;
        if (run == 0) {
            node->counts.lost += (uint32_t)left;
            break;
        }
        if (run > left) {
            run = left;
        }
        rho_copy_bytes(channel->queue + head, bytes + (size - left), run);
        left -= run;
        head += run;
        if (head == channel->queue_size) {
            head = 0;
        }
    }
    RHO_STORE(node->head, head);
    return size - left;
}

/* A channel sends failures, responses and events, and never a request of its table. */
static RoboHubError subscribe(rho_node *node) {
    RoboHubError result = robohub_core_event_subscribe(RHO_FAILURE, on_event, node);
    for (const rho_link_id *row = node->ids; row && result == ROBOHUB_OK; row = row->next) {
        if (offers(node, row)) {
            result = robohub_core_event_subscribe(row->response_id != 0 ? row->response_id : row->id, on_event, node);
        }
    }
    return result;
}

RoboHubError rho_channel_init(rho_channel *channel) {
    if (!channel || (!channel->options.write && !channel->sender)) {
        return ROBOHUB_ERR_INVALID_ARG;
    }
    unsigned place = 0;
    while (channels[place] && channels[place] != channel) {
        if (++place == MOST_CHANNELS) {
            return ROBOHUB_ERR_NO_MEM;
        }
    }
    channels[place] = channel;

    rho_node *node = channel->node;
    rho_clear_bytes(node, sizeof *node);
    node->channel = channel;
    node->no_ticket = (place + 1) << RHO_COUNT_BITS;
    node->ticket = node->no_ticket + 1;
    node->lock = channel->options.lock;
    node->ids = channel->options.ids ? channel->options.ids : channel->ids;
    node->unframer.buffer = channel->rx;
    node->unframer.capacity = RHO_UNFRAMER2_SIZE((size_t)channel->max_payload);
    rho_node_measure_description(node);
    if (channel->sender) {
        channel->sender->init(channel);
    }
    const RoboHubError result = subscribe(node);
    node->started = result == ROBOHUB_OK;
    return result;
}

rho_channel *rho_channel_of(uint16_t tx_id) {
    const unsigned index = (unsigned)tx_id >> RHO_COUNT_BITS;
    return index > 0 ? channels[index - 1] : NULL;
}

rho_channel *rho_channel_caller(void) {
    return rho_channel_of(robohub_core_event_current_tx());
}

const rho_channel_counts *rho_channel_counters(rho_channel *channel) {
    return &channel->node->counts;
}
