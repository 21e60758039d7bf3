/* A channel's start, its received bytes, and where each frame goes. */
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

uint32_t rho_load32(const uint8_t *bytes) {
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

/* Both are volatile, or the compiler links the C library's much larger functions. */
void rho_copy_bytes(uint8_t *to, const uint8_t *from, size_t size) {
    if (size > 0) {
        do {
            size--;
            ((volatile uint8_t *)to)[size] = from[size];
        } while (size > 0);
    }
}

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

bool rho_node_serves(const rho_node *node, uint16_t request_id, uint16_t response_id) {
    for (const rho_link_id *row = node->ids; row; row = row->next) {
        if (row->response_id != 0 && (request_id == RHO_ANY_ID || request_id == row->id) &&
            (response_id == RHO_ANY_ID || response_id == row->response_id) && offers(node, row)) {
            return true;
        }
    }
    return false;
}

static bool has_id(const rho_link_id *row, uint16_t id) {
    return row->id == id || row->response_id == id;
}

void rho_node_publish(const rho_node *node, const rho_frame2 *frame, uint16_t ticket) {
    rho_node_unlock(node);
    robohub_core_event_publish_with_tx(frame->msg_id, ticket, frame->payload, frame->size);
    rho_node_lock(node);
}

/* All that came in is published under a ticket, so what has none is the firmware's own. */
RHO_BUS_HANDLER on_event(robohub_event_id id, const void *payload, rh_size size, void *user) {
    rho_node *node = (rho_node *)user;
    const uint16_t ticket = robohub_core_event_current_tx();
    const bool is_event = ticket == 0 && id != RHO_FAILURE;
    const bool is_our_answer = ticket >> RHO_COUNT_BITS == node->index && (ticket & RHO_COUNT_MASK) != 0;
    if (!is_event && !is_our_answer) {
        RHO_BUS_RETURN(ROBOHUB_OK);
    }
    RoboHubError result = ROBOHUB_ERR_STATE;
    rho_node_lock(node);
    if (is_our_answer) {
        /* One that is larger than any frame is marked by having no payload. */
        const bool fits = size == (uint16_t)size;
        const rho_frame2 answer = {id, ticket, (uint16_t)(fits ? size : 1), 0, fits ? (const uint8_t *)payload : NULL};
        result = rho_node_answer(node, &answer);
    } else if (node->started) {
        result = rho_node_send_event(node, id, (const uint8_t *)payload, size);
    }
    rho_node_unlock(node);
    if (result != ROBOHUB_OK) {
        TELL_PUBLISHER(result);
    }
    RHO_BUS_RETURN(result);
}

static void forget_calls(rho_node *node) {
    rho_clear_bytes(node->channel->slots, node->channel->slot_count * sizeof(rho_slot));
    node->tickets_out = 0;
}

/* Calls to the edge and a transfer see for themselves that their greeting is over. */
static void greet(rho_node *node, uint32_t number) {
    forget_calls(node);
    node->describe_frames = 0;
    node->counts.greetings++;
    node->number = number;
    rho_node_announce(node);
}

static void receive_own(rho_node *node, const rho_frame2 *frame) {
    /* The length of each kind that a host sends, or 0. */
    static const uint8_t lengths[RHO_CANCEL + 1] = {0, 6, 1, 6, 3, 0, RHO_PIECE_FIELDS, 8, 10, 1};
    const uint8_t *fields = frame->payload + 1, kind = frame->payload[0];
    if (kind > RHO_CANCEL || lengths[kind] == 0 || frame->size < lengths[kind]) {
        return;
    }
    if (kind == RHO_HELLO) {
        greet(node, rho_load32(fields));
    } else if (kind == RHO_CONFIRM) {
        rho_node_announce(node);
    } else if (node->number == 0) {
        node->prompted = true;
    } else if (kind == RHO_DESCRIBE) {
        node->describe_offset = rho_load32(fields);
        node->describe_frames = fields[4];
        rho_node_describe(node);
    } else if (kind != RHO_WORKING) {
        rho_node_receive_call(node, frame);
    } else if (node->calls) {
        node->calls->receive(node, frame);
    }
}

static void receive_event(rho_node *node, const rho_frame2 *frame) {
    if (node->number == 0) {
        /* Once the node has published, this may be its echo. */
        node->prompted = node->prompted || !node->published;
        return;
    }
    for (const rho_link_id *row = node->ids; row; row = row->next) {
        if (has_id(row, frame->msg_id) && offers(node, row)) {
            rho_node_publish(node, frame, (uint16_t)(node->ticket & ~(unsigned)RHO_COUNT_MASK));
            return;
        }
    }
}

/* An answer is no call, and neither is the echo of one of the node's own. */
static bool is_call(const rho_node *node, uint16_t id) {
    if (rho_node_serves(node, id, RHO_ANY_ID)) {
        return true;
    }
    for (const rho_link_id *row = node->channel->edge_ids; row; row = row->next) {
        if (has_id(row, id)) {
            return false;
        }
    }
    return id != RHO_FAILURE && !rho_node_serves(node, RHO_ANY_ID, id);
}

static void receive(rho_node *node, const rho_frame2 *frame) {
    const uint8_t kind = frame->msg_id == 0 && frame->size > 0 ? frame->payload[0] : 0;
    if (kind >= RHO_FROM_NODE) {
        return;
    }
    /* A new host counts afresh. */
    if (node->number != 0 && kind != RHO_HELLO) {
        node->counts.missed += (uint8_t)(frame->seq - node->heard_seq - 1) & (unsigned)RHO_SEQ_MASK;
    }
    node->heard_seq = frame->seq;

    if (frame->msg_id == 0) {
        receive_own(node, frame);
    } else if (frame->tx_id == 0) {
        receive_event(node, frame);
    } else if (!is_call(node, frame->msg_id)) {
        if (node->calls && node->number != 0) {
            node->calls->receive(node, frame);
        }
    } else if (node->number == 0) {
        node->prompted = true;
    } else {
        rho_node_receive_call(node, frame);
    }
}

/* While an answer would find no room, frames are left to wait. */
static void receive_queued(rho_node *node) {
    rho_channel *channel = node->channel;
    const size_t head = RHO_LOAD(node->head);
    for (size_t tail = node->tail; tail != head && rho_node_has_room(node);) {
        const uint8_t *bytes = channel->queue + tail;
        rho_frame2 frame;
        rho_node_unlock(node);
        const rho_frame2_result result =
            rho_unframer2_feed(&node->unframer, &bytes, channel->queue + (head > tail ? head : channel->queue_size), &frame);
        tail = (size_t)(bytes - channel->queue);
        if (tail == channel->queue_size) {
            tail = 0;
        }
        RHO_STORE(node->tail, tail);
        rho_node_lock(node);
        if (result == RHO_FRAME2_GOOD) {
            receive(node, &frame);
        } else if (result != RHO_FRAME2_NONE) {
            ++*(result == RHO_FRAME2_NEWER ? &node->counts.newer : &node->counts.dropped);
            node->prompted = true;
        }
    }
}

static bool announces_itself(const rho_node *node) {
    return node->number == 0 && !node->channel->options.quiet;
}

static void announce_if_due(rho_node *node) {
    const uint32_t now_ms = node->now_ms;
    if (node->prompted && now_ms - node->prompted_ms >= PROMPT_PERIOD_MS) {
        node->prompted_ms = now_ms;
        rho_node_announce(node);
    } else if (announces_itself(node) && now_ms - node->announced_ms >= ANNOUNCE_PERIOD_MS) {
        rho_node_announce(node);
    }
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
    size_t written = 0;
    do {
        if (node->describe_frames > 0) {
            rho_node_describe(node);
        }
        receive_queued(node);
        if (node->transfers) {
            node->transfers->poll(node);
        }
        if (node->calls) {
            node->calls->poll(node);
        }
        announce_if_due(node);
    } while (channel->sender && channel->sender->drain(node, &written));
    rho_node_unlock(node);
    node->polling = false;
}

uint32_t rho_channel_sleep_ms(rho_channel *channel, uint32_t now_ms) {
    const rho_node *node = channel->node;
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
    node->index = (uint8_t)(place + 1);
    node->ticket = (uint16_t)((place + 1) << RHO_COUNT_BITS | 1);
    node->lock = channel->options.lock;
    node->ids = channel->options.ids ? channel->options.ids : channel->ids;
    forget_calls(node);
    rho_unframer2_init(&node->unframer, channel->rx, RHO_UNFRAMER2_SIZE((size_t)channel->max_payload));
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
