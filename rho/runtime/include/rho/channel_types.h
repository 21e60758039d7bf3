/* A channel's options and counters. Include rho/channel.h for them. */
#ifndef RHO_CHANNEL_TYPES_H
#define RHO_CHANNEL_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "rho/lock.h"

/* A row of the table of ids, as a link and generated code have it. */
#ifndef RHO_LINK_ID_DEFINED
#define RHO_LINK_ID_DEFINED
typedef struct rho_link_id {
    uint16_t id;
    uint16_t response_id; /* 0 unless id is a request */
    const struct rho_link_id *next;
} rho_link_id;
#endif

/* What RHO_CHANNEL_DEFINE_WITH takes after the sizes. Any but `write` may be left out. */
typedef struct {
    /* Writes one whole frame, whose bytes are reused once it returns. It must not use the bus.
     * With a send queue it may be null, and the firmware then calls rho_channel_take. */
    bool (*write)(const uint8_t *bytes, size_t size, void *user);
    void *user;
    /* Null unless several tasks use the channel. It may be the lock of the bus as well. */
    const rho_lock *lock;
    /* Says that there is new work: a frame to take, or a reason to poll. It must not wait, nor use the channel or the bus. */
    void (*wake)(void *user);
    /* Names the firmware to the host, in up to 63 bytes. */
    const char *build;
    /* The table of ids, if it is not RHO_LINK_IDS. */
    const rho_link_id *ids;
    /* From RHO_CHANNEL_ONLY: the requests and events of the table that this channel offers, if not all. */
    const uint16_t *only;
    /* Turns off the announcement that is sent each second until a host greets the node. */
    bool quiet;
} rho_channel_options;

typedef struct {
    uint32_t lost;      /* received bytes that found the queue full */
    uint32_t dropped;   /* received frames that were damaged or too long */
    uint32_t newer;     /* received frames of a later format */
    uint32_t missed;    /* the host's frames that never came, by their seq */
    uint32_t repeats;   /* calls that came again, and did not run again */
    uint32_t unsent;    /* frames that were too large, found the send queue full, or were lost to `write` */
    uint32_t greetings; /* times that a host greeted the node */
} rho_channel_counts;

/* A channel is a constant that leads to its state. Other files say `extern rho_channel uart;`. */
typedef const struct rho_definition_for_channel rho_channel;

#endif
