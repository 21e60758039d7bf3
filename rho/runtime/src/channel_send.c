/* How frames leave a channel. */
#include "rho/channel_node.h"

void rho_node_put(rho_node *node, uint32_t value, size_t size) {
    uint8_t *out = node->header.bytes + RHO_FIELDS_AT + node->header.fields;
    node->header.fields = (uint8_t)(node->header.fields + size);
    do {
        *out++ = (uint8_t)value;
        value >>= 8;
    } while (--size > 0);
}

bool rho_node_has_room(rho_node *node) {
    const struct rho_sender *sender = node->channel->sender;
    return sender ? sender->has_room(node) : true;
}

static RoboHubError write_now(rho_node *node, const uint8_t *data, size_t size) {
    rho_channel *channel = node->channel;
    uint8_t *out = (uint8_t *)channel->tx;
    rho_packer packer;
    rho_packer_start(&packer, out);
    rho_packer_close(&packer, rho_packer_fill(&packer, &node->header, data, size));
    return channel->options.write(out, (size_t)(packer.next - out), channel->options.user) ? ROBOHUB_OK : ROBOHUB_ERR_IO;
}

RoboHubError rho_node_send(rho_node *node, rho_ids ids, const uint8_t *data, size_t size) {
    const struct rho_sender *sender = node->channel->sender;
    RoboHubError result = ROBOHUB_ERR_NO_MEM;
    if (size <= node->channel->max_event) {
        /* A send queue counts frames as they leave it. */
        rho_header_address(&node->header, ids, sender != NULL ? 0 : node->seq++);
        result = sender ? sender->send(node, data, size) : write_now(node, data, size);
    }
    node->header.fields = 0;
    if (result != ROBOHUB_OK) {
        node->counts.unsent++;
    }
    return result;
}
