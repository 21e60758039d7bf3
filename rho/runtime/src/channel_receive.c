/* Where each frame that arrives goes. */
#include "rho/channel_node.h"

/* A slow `write` must not keep the firmware from its work for long. */
enum { MOST_DESCRIPTION_FRAMES = 4 };

/* Calls to the edge and a transfer see for themselves that their greeting is over. */
static void greet(rho_node *node, uint32_t number, unsigned seq) {
    node->number = number;
    node->heard_seq = (uint8_t)(seq - 1); /* A new host counts afresh. */
    node->tickets_out = 0;
    node->describe_frames = 0;
    node->counts.greetings++;
    rho_clear_bytes(node->channel->slots, node->channel->slot_count * sizeof(rho_slot));
}

/* Like the two below, this returns whether the frame needs a greeting that the node lacks. */
static bool receive_own(rho_node *node, const rho_frame2 *frame) {
    const unsigned kind = frame->payload[0];
    /* The length of each kind that a host sends. It sends no LATE. */
    static const uint8_t lengths[RHO_CANCEL] = {6, 1, 6, 3, 0, RHO_PIECE_FIELDS, 8, 10, 1};
    if (kind - 1 >= RHO_CANCEL || kind == RHO_LATE || frame->size < lengths[kind - 1]) {
        return false;
    }
    const uint32_t first = rho_load32(frame->payload + 1);
    if (kind <= RHO_CONFIRM) {
        if (kind == RHO_HELLO) {
            greet(node, first, frame->seq);
        }
        rho_node_announce(node);
    } else if (node->number == 0) {
        return true;
    } else if (kind == RHO_DESCRIBE) {
        node->describe_offset = first;
        node->describe_frames = frame->payload[5] < MOST_DESCRIPTION_FRAMES ? frame->payload[5] : (unsigned)MOST_DESCRIPTION_FRAMES;
    } else if (kind != RHO_WORKING) {
        rho_node_receive_call(node, frame, false);
    } else if (node->calls) {
        node->calls->receive(node, frame);
    }
    return false;
}

static bool receive_event(rho_node *node, const rho_frame2 *frame, unsigned roles) {
    if (node->number == 0) {
        /* Once the node has published, this may be its echo. */
        return !node->published;
    }
    if (roles != 0) {
        rho_node_unlock(node);
        (void)robohub_core_event_publish_with_tx(frame->msg_id, (uint16_t)node->no_ticket, frame->payload, frame->size);
        rho_node_lock(node);
    }
    return false;
}

/* An answer is no call, and neither is the echo of one of the node's own. */
static bool receive_call(rho_node *node, const rho_frame2 *frame, unsigned roles) {
    const bool served = (roles & RHO_IS_REQUEST) != 0;
    if (!served && (frame->msg_id == RHO_FAILURE || (roles & RHO_IS_RESPONSE) != 0 || rho_is_of_the_edge(node->channel, frame->msg_id))) {
        if (node->calls) {
            node->calls->receive(node, frame);
        }
        return false;
    }
    if (node->number == 0) {
        return true;
    }
    rho_node_receive_call(node, frame, served);
    return false;
}

bool rho_node_receive(rho_node *node, const rho_frame2 *frame) {
    bool prompts;
    if (frame->msg_id != 0) {
        const unsigned roles = rho_node_roles(node, frame->msg_id, 0);
        prompts = frame->tx_id == 0 ? receive_event(node, frame, roles) : receive_call(node, frame, roles);
    } else if (frame->size > 0 && frame->payload[0] >= RHO_FROM_NODE) {
        return false;
    } else {
        prompts = receive_own(node, frame);
    }
    if (node->number != 0) {
        node->counts.missed += (unsigned)(frame->seq - node->heard_seq - 1) & RHO_SEQ_MASK;
    }
    node->heard_seq = frame->seq;
    return prompts;
}
