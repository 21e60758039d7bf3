/* The host's calls: each runs at most once, and its answer reaches only the host that made it. */
#include "rho/channel_node.h"

enum { FURTHEST_AHEAD = 4095 };

rho_slot *rho_node_waiting_slot(const rho_node *node, unsigned ticket) {
    for (unsigned index = node->channel->slot_count; index-- > 0;) {
        if (node->channel->slots[index].ticket == ticket) {
            return node->channel->slots + index;
        }
    }
    return NULL;
}

void rho_node_reply(rho_node *node, const rho_slot *slot) {
    rho_ids ids = RHO_IDS(0, slot->tx_id);
    size_t size = 0;
    if (slot->ticket != 0) {
        rho_node_put(node, (uint32_t)slot->ticket << 8 | (RHO_FROM_NODE + RHO_WORKING), 3);
    } else {
        ids |= slot->id;
        size = slot->size;
    }
    (void)rho_node_send(node, ids, rho_node_answer_in(node, slot), size);
}

/* Gives an answer that fits to the call with its ticket. */
static RoboHubError deliver(rho_node *node, rho_ids ids, const uint8_t *payload, size_t size) {
    const unsigned ticket = RHO_TX_OF(ids);
    rho_slot *slot = rho_node_waiting_slot(node, ticket);
    if (slot) {
        slot->ticket = 0;
        slot->id = (uint16_t)ids;
        slot->size = (uint16_t)size;
        if (size > 0) {
            rho_copy_bytes(rho_node_answer_in(node, slot), payload, size);
        }
        rho_node_reply(node, slot);
        if (node->transfers) {
            node->transfers->answered(node);
        }
        return ROBOHUB_OK;
    }
    const unsigned age = (node->ticket - ticket) & RHO_COUNT_MASK;
    const bool of_this_greeting = age != 0 && age <= node->tickets_out;
    if (!of_this_greeting) {
        return ROBOHUB_OK;
    }
    rho_node_put(node, RHO_FROM_NODE + RHO_LATE, 1);
    rho_node_put(node, ids << 16 | ids >> 16, 4);
    return rho_node_send(node, 0, payload, size);
}

void rho_node_fail(rho_node *node, unsigned ticket, int code) {
    uint8_t payload[RHO_FAILURE_FIELDS];
    payload[0] = RHO_FAILURE_VERSION;
    payload[1] = (uint8_t)code;
    payload[2] = payload[3] = payload[4] = 0xFF;
    (void)deliver(node, RHO_IDS(RHO_FAILURE, ticket), payload, sizeof payload);
}

static bool is_response(const rho_node *node, rho_ids ids, const uint8_t *payload) {
    const rho_slot *slot = rho_node_waiting_slot(node, RHO_TX_OF(ids));
    const uint16_t id = (uint16_t)ids;
    if (!slot) {
        return (rho_node_roles(node, id, 0) & RHO_IS_RESPONSE) != 0;
    }
    /* The bus hands a request back, if its id is also one that the channel sends. */
    const bool is_the_request = slot->id == id && payload == node->unframer.buffer + RHO_FIELDS_AT;
    return !is_the_request && (rho_node_roles(node, id, slot->id) & RHO_IS_ITS_RESPONSE) != 0;
}

RoboHubError rho_node_answer(rho_node *node, rho_ids ids, const uint8_t *payload, rh_size size) {
    const unsigned ticket = RHO_TX_OF(ids);
    if ((uint16_t)ids != RHO_FAILURE) {
        if (!is_response(node, ids, payload)) {
            return ROBOHUB_OK;
        }
    } else if (size == 0) {
        if (ticket == node->ticket) {
            node->promised = true;
        }
        return ROBOHUB_OK;
    } else if (ticket == node->ticket && node->contested && size == RHO_FAILURE_FIELDS &&
               rho_load32(payload + 1) == (uint32_t)(int32_t)ROBOHUB_ERR_PROTOCOL) {
        /* Another version's handler may yet decode what this one could not. */
        node->owed = (uint8_t)ROBOHUB_ERR_PROTOCOL;
        return ROBOHUB_OK;
    }
    if (size > node->channel->max_answer) {
        node->counts.unsent++;
        rho_node_fail(node, ticket, ROBOHUB_ERR_NO_MEM);
        return ROBOHUB_ERR_NO_MEM;
    }
    return deliver(node, ids, payload, (size_t)size);
}

/* Only a call whose handler may still answer uses up a ticket, so that tickets go round as seldom as they can. */
static void use_up_ticket(rho_node *node) {
    do {
        node->tickets_out++;
        node->ticket = node->no_ticket + ((node->ticket + 1) & RHO_COUNT_MASK);
    } while (node->ticket == node->no_ticket || rho_node_waiting_slot(node, node->ticket));
}

static void run(rho_node *node, rho_slot *slot, const rho_frame2 *call, bool served) {
    slot->tx_id = call->tx_id;
    slot->id = call->msg_id;
    slot->ticket = (uint16_t)node->ticket;
    node->promised = false;
    node->owed = (uint8_t)ROBOHUB_ERR_NOT_FOUND;
    if (served) {
        rho_node_unlock(node);
        node->contested = robohub_core_event_subscribers(call->msg_id) > 1;
        (void)robohub_core_event_publish_with_tx(call->msg_id, (uint16_t)node->ticket, call->payload, call->size);
        rho_node_lock(node);
    }
    if (!node->promised) {
        if (slot->ticket == 0) {
            return;
        }
        rho_node_fail(node, node->ticket, node->owed);
    }
    if (served) {
        use_up_ticket(node);
    }
}

void rho_node_receive_call(rho_node *node, const rho_frame2 *frame, bool served) {
    const unsigned tx_id = frame->tx_id;
    if (tx_id >> RHO_COUNT_BITS >= node->channel->slot_count || (tx_id & RHO_COUNT_MASK) == 0) {
        return;
    }
    rho_slot *slot = rho_node_slot(node, tx_id);
    const unsigned ahead = (tx_id - slot->tx_id) & RHO_COUNT_MASK;
    if (ahead > (frame->msg_id != 0 ? (unsigned)FURTHEST_AHEAD : 0u)) {
        return;
    }
    if (ahead > 0) {
        run(node, slot, frame, served);
        if (slot->ticket == 0) {
            return;
        }
    } else if (frame->msg_id != 0) {
        node->counts.repeats++;
    }
    if (!node->transfers || !node->transfers->receive(node, frame)) {
        rho_node_reply(node, slot);
    }
}
