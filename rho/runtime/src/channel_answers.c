/* The host's calls: each runs at most once, and its answer reaches only the host that made it. */
#include "rho/channel_node.h"

enum { FURTHEST_AHEAD = 4095 };

rho_slot *rho_node_slot(const rho_node *node, uint16_t tx_id) {
    const unsigned index = (unsigned)tx_id >> RHO_COUNT_BITS;
    return index < node->channel->slot_count && (tx_id & RHO_COUNT_MASK) != 0 ? node->channel->slots + index : NULL;
}

uint8_t *rho_node_answer_in(const rho_node *node, const rho_slot *slot) {
    return node->channel->answers + (size_t)(slot - node->channel->slots) * node->channel->max_answer;
}

rho_slot *rho_node_waiting_slot(const rho_node *node, uint16_t ticket) {
    rho_slot *slot = node->channel->slots;
    for (unsigned left = node->channel->slot_count; left > 0; left--, slot++) {
        if (slot->ticket == ticket) {
            return slot;
        }
    }
    return NULL;
}

uint16_t rho_node_tx_id(const rho_node *node, const rho_slot *slot) {
    return (uint16_t)((unsigned)(slot - node->channel->slots) << RHO_COUNT_BITS | slot->count);
}

/* Sends the slot's answer, or WORKING if there is none yet. */
static void reply(rho_node *node, const rho_slot *slot) {
    const uint16_t tx_id = rho_node_tx_id(node, slot);
    rho_header header;
    size_t size = 0;
    if (slot->ticket != 0) {
        rho_header_open_own(&header, RHO_FROM_NODE + RHO_WORKING, tx_id);
        rho_header_put(&header, slot->ticket, 2);
    } else {
        rho_header_open(&header, slot->id, tx_id);
        size = slot->size;
    }
    rho_node_send(node, &header, rho_node_answer_in(node, slot), size);
}

/* Gives an answer that fits to the call with that ticket. */
static RoboHubError deliver(rho_node *node, const rho_frame2 *answer) {
    rho_slot *slot = rho_node_waiting_slot(node, answer->tx_id);
    if (slot) {
        slot->ticket = 0;
        slot->id = answer->msg_id;
        slot->size = answer->size;
        rho_copy_bytes(rho_node_answer_in(node, slot), answer->payload, answer->size);
        /* If it cannot go now, the host's repeat fetches it. */
        reply(node, slot);
        if (node->transfers) {
            rho_node_wake(node);
        }
        return ROBOHUB_OK;
    }
    const unsigned age = (unsigned)(node->ticket - answer->tx_id) & RHO_COUNT_MASK;
    const bool of_this_greeting = age != 0 && age <= node->tickets_out;
    if (!of_this_greeting) {
        return ROBOHUB_OK;
    }
    rho_header header;
    rho_header_open_own(&header, RHO_FROM_NODE + RHO_LATE, 0);
    rho_header_put(&header, answer->tx_id | (uint32_t)answer->msg_id << 16, 4);
    return rho_node_send(node, &header, answer->payload, answer->size);
}

void rho_node_fail(rho_node *node, uint16_t ticket, RoboHubError code) {
    uint8_t payload[RHO_FAILURE_FIELDS];
    payload[0] = RHO_FAILURE_VERSION;
    payload[1] = (uint8_t)code;
    payload[2] = payload[3] = payload[4] = 0xFF;
    const rho_frame2 failure = {RHO_FAILURE, ticket, RHO_FAILURE_FIELDS, 0, payload};
    deliver(node, &failure);
}

/* Takes what was published under one of the node's tickets, which is in answer->tx_id. */
RoboHubError rho_node_answer(rho_node *node, const rho_frame2 *answer) {
    const uint16_t ticket = answer->tx_id;
    const bool dispatching = ticket == node->ticket;
    if (answer->msg_id != RHO_FAILURE) {
        const rho_slot *slot = rho_node_waiting_slot(node, ticket);
        /* The bus hands a request back, if its id is also one that the channel sends. */
        const bool is_the_request = slot && slot->id == answer->msg_id && answer->payload == node->channel->rx + 5;
        if (is_the_request || !rho_node_serves(node, slot ? slot->id : (uint16_t)RHO_ANY_ID, answer->msg_id)) {
            return ROBOHUB_OK;
        }
    } else if (answer->size == 0) {
        node->promised = node->promised || dispatching;
        return ROBOHUB_OK;
    } else if (dispatching && node->contested && answer->size == RHO_FAILURE_FIELDS &&
               rho_load32(answer->payload + 1) == (uint32_t)(int32_t)ROBOHUB_ERR_PROTOCOL) {
        /* Another version's handler may yet decode what this one could not. */
        node->owed = (uint8_t)ROBOHUB_ERR_PROTOCOL;
        return ROBOHUB_OK;
    }
    if (answer->size > node->channel->max_answer || (answer->size > 0 && !answer->payload)) {
        node->counts.unsent++;
        rho_node_fail(node, ticket, ROBOHUB_ERR_NO_MEM);
        return ROBOHUB_ERR_NO_MEM;
    }
    return deliver(node, answer);
}

/* Only a call whose handler may still answer uses up a ticket, so that tickets go round as seldom as they can. */
static void use_up_ticket(rho_node *node) {
    do {
        node->ticket = (uint16_t)((unsigned)node->index << RHO_COUNT_BITS | ((node->ticket + 1u) & RHO_COUNT_MASK));
        if (node->tickets_out < RHO_COUNT_MASK) {
            node->tickets_out++;
        }
    } while ((node->ticket & RHO_COUNT_MASK) == 0 || rho_node_waiting_slot(node, node->ticket));
}

static void run(rho_node *node, rho_slot *slot, const rho_frame2 *call) {
    const uint16_t ticket = node->ticket;
    slot->count = call->tx_id & RHO_COUNT_MASK;
    slot->id = call->msg_id;
    slot->ticket = ticket;
    node->promised = false;
    node->owed = (uint8_t)ROBOHUB_ERR_NOT_FOUND;
    rh_size handlers = 0;
    if (rho_node_serves(node, call->msg_id, RHO_ANY_ID)) {
        rho_node_unlock(node);
        handlers = (rh_size)robohub_core_event_subscribers(call->msg_id);
        rho_node_lock(node);
        node->contested = handlers > 1;
        rho_node_publish(node, call, ticket);
    }
    const bool unanswered = slot->ticket != 0;
    if (unanswered && !node->promised) {
        rho_node_fail(node, ticket, (RoboHubError)(int8_t)node->owed);
    }
    if (node->promised || (unanswered && handlers > 0)) {
        use_up_ticket(node);
    }
}

/* Takes a call, or a message of a transfer, which is at most a repeat. */
void rho_node_receive_call(rho_node *node, const rho_frame2 *frame) {
    rho_slot *slot = rho_node_slot(node, frame->tx_id);
    if (!slot) {
        return;
    }
    const unsigned ahead = (unsigned)(frame->tx_id - slot->count) & RHO_COUNT_MASK;
    const bool is_repeat = ahead == 0;
    if (is_repeat) {
        node->counts.repeats += frame->msg_id != 0;
    } else if (ahead > FURTHEST_AHEAD || frame->msg_id == 0) {
        return;
    } else {
        run(node, slot, frame);
        if (slot->ticket == 0) {
            return;
        }
    }
    if (!node->transfers || !node->transfers->receive(node, frame)) {
        reply(node, slot);
    }
}
