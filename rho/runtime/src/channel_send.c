/* How frames leave a channel, and what a node says of itself. */
#include "rho/channel_node.h"

enum { REVISION = 1, LONGEST_DESCRIPTION_DATA = 256, DESCRIPTION_FRAMES_AT_ONCE = 4 };

void rho_header_open_own(rho_header *header, uint8_t kind, uint16_t tx_id) {
    rho_header_open(header, 0, tx_id);
    header->bytes[header->size++] = kind;
}

bool rho_node_has_room(const rho_node *node) {
    const struct rho_sender *sender = node->channel->sender;
    return !sender || sender->has_room(node);
}

/* The caller has made sure that the payload is within the channel's max_control or max_event. */
RoboHubError rho_node_send(rho_node *node, rho_header *header, const uint8_t *data, size_t size) {
    rho_channel *channel = node->channel;
    if (channel->sender) {
        return channel->sender->send(node, header, data, size);
    }
    header->bytes[0] = (uint8_t)(header->bytes[0] | (node->seq++ & RHO_SEQ_MASK));
    uint8_t *out = (uint8_t *)channel->tx;
    rho_packer packer;
    rho_packer_close(&packer, rho_packer_open(&packer, out, header, data, size));
    if (channel->options.write(out, (size_t)(packer.next - out), channel->options.user)) {
        return ROBOHUB_OK;
    }
    node->counts.unsent++;
    return ROBOHUB_ERR_IO;
}

RoboHubError rho_node_send_event(rho_node *node, uint16_t id, const uint8_t *payload, rh_size size) {
    if (!node->announced) {
        rho_node_announce(node);
    }
    if (size > node->channel->max_event) {
        node->counts.unsent++;
        return ROBOHUB_ERR_NO_MEM;
    }
    node->published = true;
    rho_header header;
    rho_header_open(&header, id, 0);
    return rho_node_send(node, &header, payload, (size_t)size);
}

void rho_node_announce(rho_node *node) {
    if (!rho_node_has_room(node)) {
        node->prompted = true;
        return;
    }
    node->announced = true;
    node->announced_ms = node->now_ms;
    node->prompted = false;

    rho_channel *channel = node->channel;
    const uint8_t *build = (const uint8_t *)channel->options.build;
    size_t build_size = 0;
    while (build && build_size < RHO_LONGEST_BUILD && build[build_size] != 0) {
        build_size++;
    }
    const uint32_t queue = (uint32_t)channel->queue_size - 1;
    rho_header header;
    rho_header_open_own(&header, RHO_ANNOUNCE, 0);
    rho_header_put(&header, node->number, 4);
    rho_header_put(&header, REVISION | (uint32_t)channel->slot_count << 8 | (uint32_t)channel->max_payload << 16, 4);
    rho_header_put(&header, queue >> 16 != 0 ? 0xFFFFu : queue, 2);
    rho_header_put(&header, channel->max_piece, 2);
    rho_header_put(&header, node->description_size, 4);
    rho_header_put(&header, node->description_check, 4);
    rho_header_put(&header, (uint32_t)build_size, 1);
    rho_node_send(node, &header, build, build_size);
}

/* Finds up to *size bytes of the description at an offset, all of one part. On an AVR, whose
 * flash has addresses of its own, it copies them. */
#ifdef __AVR__
typedef uint8_t window[32];
#else
typedef uint8_t window[1];
#endif
static const uint8_t *find_description(const rho_node *node, uint32_t offset, size_t *size, window copy) {
    const rho_part_for_description *part = node->channel->description;
    for (; part && offset >= part->size; part = part->next) {
        offset -= (uint32_t)part->size;
    }
    if (!part) {
        return NULL;
    }
    if (*size > part->size - offset) {
        *size = part->size - (size_t)offset;
    }
#ifdef __AVR__
    if (*size > sizeof(window)) {
        *size = sizeof(window);
    }
    for (size_t i = 0; i < *size; i++) {
        __asm__("lpm %0, Z" : "=r"(copy[i]) : "z"(part->bytes + offset + i));
    }
    return copy;
#else
    (void)copy;
    return part->bytes + offset;
#endif
}

void rho_node_measure_description(rho_node *node) {
    for (;;) {
        window copy;
        size_t size = LONGEST_DESCRIPTION_DATA;
        const uint8_t *data = find_description(node, node->description_size, &size, copy);
        if (!data) {
            return;
        }
        node->description_check = rho_crc32(node->description_check, data, size);
        node->description_size += (uint32_t)size;
    }
}

/* Sends a few of the frames asked for, so that a slow `write` does not keep the firmware from its work. */
void rho_node_describe(rho_node *node) {
    for (unsigned sent = 0; sent < DESCRIPTION_FRAMES_AT_ONCE && node->describe_frames > 0 && rho_node_has_room(node); sent++) {
        size_t size = (size_t)node->channel->max_control - RHO_DESCRIPTION_FIELDS;
        if (size > LONGEST_DESCRIPTION_DATA) {
            size = LONGEST_DESCRIPTION_DATA;
        }
        window copy;
        const uint8_t *data = find_description(node, node->describe_offset, &size, copy);
        if (!data) {
            node->describe_frames = 0;
            return;
        }
        rho_header header;
        rho_header_open_own(&header, RHO_DESCRIPTION, 0);
        rho_header_put(&header, node->describe_offset, 4);
        rho_node_send(node, &header, data, size);
        node->describe_offset += (uint32_t)size;
        node->describe_frames--;
    }
}
