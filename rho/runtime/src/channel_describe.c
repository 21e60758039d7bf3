/* What a node says of itself. */
#include "rho/channel_node.h"

void rho_node_announce(rho_node *node) {
    node->prompted = true;
    if (!rho_node_has_room(node)) {
        return;
    }
    node->prompted = false;
    node->announced = true;
    node->announced_ms = node->now_ms;

    rho_channel *channel = node->channel;
    rho_node_put(node, RHO_ANNOUNCE, 1);
    rho_node_put(node, node->number, 4);
    rho_node_put(node, channel->limits[0], 4);
    rho_node_put(node, channel->limits[1], 4);
    rho_node_put(node, node->description_size, 4);
    rho_node_put(node, node->description_check, 4);
    const uint8_t *build = (const uint8_t *)channel->options.build;
    size_t size = 0;
    while (build && size < RHO_LONGEST_BUILD && build[size] != 0) {
        size++;
    }
    rho_node_put(node, (uint32_t)size, 1);
    (void)rho_node_send(node, 0, build, size);
}

/* Makes the first *size bytes of flash readable, or lowers *size. An AVR's flash has addresses of its own. */
#ifdef __AVR__
typedef uint8_t window[32];

static const uint8_t *view(const uint8_t *flash, size_t *size, window copy) {
    if (*size > sizeof(window)) {
        *size = sizeof(window);
    }
    for (size_t i = 0; i < *size; i++) {
        __asm__("lpm %0, Z" : "=r"(copy[i]) : "z"(flash + i));
    }
    return copy;
}

static uint32_t add_to_check(uint32_t check, const uint8_t *flash, size_t left) {
    for (size_t size; (size = left) > 0; flash += size, left -= size) {
        window copy;
        const uint8_t *bytes = view(flash, &size, copy);
        check = rho_crc32(check, bytes, size);
    }
    return check;
}
#else
typedef uint8_t window[1];
#define view(flash, size, copy) ((void)(copy), (flash))
#define add_to_check rho_crc32
#endif

void rho_node_measure_description(rho_node *node) {
    for (const rho_part_for_description *part = node->channel->description; part; part = part->next) {
        node->description_size += (uint32_t)part->size;
        node->description_check = add_to_check(node->description_check, part->bytes, part->size);
    }
}

void rho_node_describe(rho_node *node) {
    node->describe_frames--;
    uint32_t offset = node->describe_offset;
    for (const rho_part_for_description *part = node->channel->description; part; part = part->next) {
        if (offset < part->size) {
            size_t size = part->size - (size_t)offset;
            if (size > node->channel->max_description) {
                size = node->channel->max_description;
            }
            window copy;
            const uint8_t *data = view(part->bytes + offset, &size, copy);
            rho_node_put(node, RHO_DESCRIPTION, 1);
            rho_node_put(node, node->describe_offset, 4);
            node->describe_offset += (uint32_t)size;
            (void)rho_node_send(node, 0, data, size);
            return;
        }
        offset -= (uint32_t)part->size;
    }
}
