/* The node's calls to the edge. Any task may make one; only the polling task sends or ends it. */
#include "rho/channel_node.h"

enum { FIRST_INTERVAL_MS = 100, LONGEST_INTERVAL_MS = 1000, MOST_UNHEARD = 1024 };

static uint8_t *request_of(rho_channel *channel, const rho_edge_call *call) {
    return channel->requests + (size_t)(call - channel->calls) * channel->max_request;
}

static bool is_sent(const rho_edge_call *call) {
    return call->interval_ms != 0;
}

static bool outlived_its_greeting(const rho_node *node, const rho_edge_call *call) {
    return is_sent(call) && call->greeting != node->counts.greetings;
}

/* The slot is free before the callback runs, so that it can call again. */
static void end(rho_node *node, rho_edge_call *call, int code, const uint8_t *payload, size_t size) {
    const rho_rpc_for_edge *rpc = call->rpc;
    void (*callback)(void) = call->callback;
    void *user = call->user;
    call->rpc = NULL;
    rho_node_unlock(node);
    rpc->listener(code, payload, size, callback, user);
    rho_node_lock(node);
}

static void take_answer(rho_node *node, const rho_frame2 *frame) {
    const unsigned index = (unsigned)frame->tx_id >> RHO_COUNT_BITS;
    if (index >= node->channel->call_count || node->number == 0) {
        return;
    }
    rho_edge_call *call = &node->channel->calls[index];
    if (!call->rpc || !is_sent(call) || outlived_its_greeting(node, call) || call->count != (frame->tx_id & RHO_COUNT_MASK)) {
        return;
    }
    const bool working = frame->msg_id == 0, failed = frame->msg_id == RHO_FAILURE;
    if (!working && !failed && frame->msg_id != call->rpc->response_id) {
        return;
    }
    call->unheard = 0;
    if (failed) {
        const size_t detail = frame->size > RHO_FAILURE_FIELDS ? (size_t)frame->size - RHO_FAILURE_FIELDS : 0;
        end(node, call, rho_failure_code(frame->payload, frame->size), frame->payload + RHO_FAILURE_FIELDS, detail);
    } else if (!working) {
        end(node, call, ROBOHUB_OK, frame->payload, frame->size);
    }
}

static bool receive(rho_node *node, const rho_frame2 *frame) {
    take_answer(node, frame);
    return true;
}

static void send(rho_node *node, rho_edge_call *call) {
    if (is_sent(call)) {
        const unsigned longer = call->interval_ms + call->interval_ms / 2u;
        call->interval_ms = (uint16_t)(longer < LONGEST_INTERVAL_MS ? longer : (unsigned)LONGEST_INTERVAL_MS);
    } else {
        if (call->greeting != node->counts.greetings) {
            call->greeting = node->counts.greetings;
            call->count = call->unheard = 0;
        }
        call->count = (uint16_t)(call->count == RHO_COUNT_MASK ? 1 : call->count + 1);
        call->unheard++;
        call->interval_ms = FIRST_INTERVAL_MS;
    }
    call->sent_ms = node->now_ms;
    const unsigned tx_id = (unsigned)(call - node->channel->calls) << RHO_COUNT_BITS | call->count;
    (void)rho_node_send(node, RHO_IDS(call->rpc->id, tx_id), request_of(node->channel, call), call->rpc->size);
}

static void poll_call(rho_node *node, rho_edge_call *call) {
    /* The time of the last poll may be long past, so a call's own starts here. */
    if (!call->started) {
        call->started = true;
        call->started_ms = node->now_ms;
    }
    if (outlived_its_greeting(node, call)) {
        end(node, call, ROBOHUB_ERR_STATE, NULL, 0);
    } else if (node->now_ms - call->started_ms >= call->timeout_ms) {
        /* The counts may be out of step, which only a new greeting mends. */
        if (is_sent(call) && call->unheard >= MOST_UNHEARD) {
            node->number = 0;
            node->prompted = true;
        }
        end(node, call, ROBOHUB_ERR_TIMEOUT, NULL, 0);
    } else if (node->number != 0 && (!is_sent(call) || node->now_ms - call->sent_ms >= call->interval_ms) && rho_node_has_room(node)) {
        send(node, call);
    }
}

static void poll(rho_node *node) {
    for (unsigned i = 0; i < node->channel->call_count; i++) {
        if (node->channel->calls[i].rpc) {
            poll_call(node, &node->channel->calls[i]);
        }
    }
}

static uint32_t sleep_ms(const rho_node *node, uint32_t now_ms) {
    uint32_t soonest_ms = RHO_FOREVER;
    for (unsigned i = 0; i < node->channel->call_count; i++) {
        const rho_edge_call *call = &node->channel->calls[i];
        if (call->rpc) {
            soonest_ms = rho_sooner(soonest_ms, now_ms - call->started_ms, call->started ? call->timeout_ms : 0);
        }
        if (call->rpc && node->number != 0) {
            soonest_ms = rho_sooner(soonest_ms, now_ms - call->sent_ms, call->interval_ms);
        }
    }
    return soonest_ms;
}

static const struct rho_extension calls = {receive, poll, sleep_ms, NULL};

static RoboHubError start(rho_node *node, const rho_rpc_for_edge *rpc, const void *request, void (*callback)(void), void *user,
                          uint32_t timeout_ms) {
    rho_channel *channel = node->channel;
    if (!node->calls) {
        rho_clear_bytes(channel->calls, channel->call_count * sizeof *channel->calls);
        node->calls = &calls;
    }
    rho_edge_call *call = channel->calls;
    while (call->rpc) {
        if (++call == channel->calls + channel->call_count) {
            return ROBOHUB_ERR_BUSY;
        }
    }
    if (!rpc->write(request, request_of(channel, call))) {
        return ROBOHUB_ERR_INVALID_ARG;
    }
    call->rpc = rpc;
    call->callback = callback;
    call->user = user;
    call->timeout_ms = timeout_ms;
    call->interval_ms = 0;
    call->started = false;
    rho_node_wake(node);
    return ROBOHUB_OK;
}

RoboHubError rho_calls_for_the_edge_need_rho_channel_h(rho_channel *channel, const rho_rpc_for_edge *rpc, const void *request,
                                                       void (*callback)(void), void *user, uint32_t timeout_ms) {
    if (!channel || !request || !callback || timeout_ms == 0) {
        return ROBOHUB_ERR_INVALID_ARG;
    }
    if (!rho_is_of_the_edge(channel, rpc->id) || rpc->size > channel->max_request) {
        return ROBOHUB_ERR_NOT_SUPPORTED;
    }
    rho_node *node = channel->node;
    if (!node->started) {
        return ROBOHUB_ERR_STATE;
    }
    rho_node_lock(node);
    const RoboHubError result = start(node, rpc, request, callback, user, timeout_ms);
    rho_node_unlock(node);
    return result;
}
