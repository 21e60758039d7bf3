/* A link joins a byte stream to the event bus. It publishes the frames that
 * arrive, and sends what the firmware publishes under the ids of its table. */
#ifndef RHO_LINK_H
#define RHO_LINK_H

#include "rho/frame.h"
#include "rho/lock.h"
#include "robohub/core/event.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The id of a failed call. Its payload is the byte 1, an i32 code, and perhaps
 * the rpc's error message. On the bus, an empty one promises a later answer. */
#define RHO_FAILURE_EVENT_ID 0x0FFF
#define RHO_FAILURE_HEADER_SIZE 5

/* The buffers for messages up to a size, such as MOTOR_V1_MAX_LINK_SIZE, and
 * for failures that carry one. */
#define RHO_LINK_RX_SIZE(rho_largest) RHO_UNFRAMER_SIZE((rho_largest) + RHO_FAILURE_HEADER_SIZE)
#define RHO_LINK_TX_SIZE(rho_largest) (1 + RHO_FRAME_SIZE((rho_largest) + RHO_FAILURE_HEADER_SIZE))

/* Whether RHO_LINK_IDS has the linker check that its ids fit the default bus. The
 * linker decides, since this file may see neither which bus is used nor its size. */
#undef RHO_LINK_IDS_MAY_NOT_FIT
#ifdef RHO_BUS_MAX_SUBSCRIPTIONS
#define RHO_LINK_IDS_MAY_NOT_FIT(rho_count) ((size_t)(rho_count) >= (size_t)(RHO_BUS_MAX_SUBSCRIPTIONS))
#else
#define RHO_LINK_IDS_MAY_NOT_FIT(rho_count) ((rho_count) >= 64)
#endif

/* A row of the table of ids. Generated code, which needs no link, defines it too. */
#ifndef RHO_LINK_ID_DEFINED
#define RHO_LINK_ID_DEFINED
typedef struct rho_link_id {
    uint16_t id;
    uint16_t response_id; /* 0 unless id is a request */
    const struct rho_link_id *next;
} rho_link_id;
#endif

typedef struct {
    /* Usually RHO_LINK_IDS, which has the rows of every protocol_bus.h included. */
    const rho_link_id *ids;

    /* Writes one whole frame. The bytes are reused once it returns, so a DMA
     * driver copies them or waits. If it returns false the frame is counted as
     * unsent, and not tried again. It must not use the bus. */
    bool (*write)(const uint8_t *bytes, size_t size, void *user);
    void *user;

    /* Holds up to queue_size - 1 received bytes until the next poll. */
    uint8_t *queue;
    size_t queue_size;
    /* Hold the frame being received, and the one being sent. */
    uint8_t *rx;
    size_t rx_size;
    uint8_t *tx;
    size_t tx_size;

    /* Null unless several tasks publish. It is held while write runs, but never
     * while the link calls the bus, and may be the lock of the bus as well. */
    const rho_lock *lock;
} rho_link_config;

/* An index must be read in one instruction, so on AVR a queue has at most 255
 * bytes. */
#ifdef __AVR__
typedef uint8_t rho_link_index;
#else
typedef size_t rho_link_index;
#endif

/* Only `lost`, `unsent` and `unframer.dropped` are for the firmware to read. */
typedef struct {
    const rho_link_config *config;
    rho_unframer unframer;
    struct rho_incoming *incoming; /* the frame being dispatched, or null */

    volatile rho_link_index head, tail;
    uint32_t lost;   /* received bytes that found the queue full */
    uint32_t unsent; /* frames too large for tx, refused by write, or under an id that had no room */
} rho_link;

/* Starts a link, before any byte is fed to it. The configuration is not copied.
 * Fails with ROBOHUB_ERR_INVALID_ARG if a part of it is missing or too small,
 * and with the error of the bus if that has no room for the ids. Then the link
 * stays in use, and sends under the ids that had room. The default bus counts an
 * event under any other in `unsent`, and tells its publisher ROBOHUB_ERR_NO_MEM. */
RoboHubError rho_link_init(rho_link *link, const rho_link_config *config);

/* Queues received bytes, and returns how many had room. It takes no lock and
 * runs no handler, so it is safe from an interrupt. One context feeds a link. */
size_t rho_link_feed(rho_link *link, const uint8_t *bytes, size_t size);

/* Dispatches the frames in the bytes queued so far; handlers run from here. One
 * task polls a link. From inside a handler it does nothing. */
void rho_link_poll(rho_link *link);

#ifdef __cplusplus
}
#endif

#endif
