/* A channel joins a byte stream to the event bus, in frame format 2. A call runs at most
 * once, a restart is noticed, and the node describes itself.
 *
 *     #include "protocol_bus.h"
 *     #include "rho/channel.h"
 *
 *     RHO_CHANNEL_DEFINE(uart, MOTOR_V1_MAX_LINK_SIZE, write_uart);
 *
 *     rho_channel_init(&uart);              once
 *     rho_channel_feed(&uart, &byte, 1);    in the UART's interrupt
 *     rho_channel_poll(&uart, now_ms);      in the main loop */
#ifndef RHO_CHANNEL_H
#define RHO_CHANNEL_H

#include "rho/channel_storage.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Defines a channel and its buffers, for every schema included above and for messages up to the given size. */
#define RHO_CHANNEL_DEFINE(rho_name, rho_largest, rho_write) \
    RHO_CHANNEL_DEFINE_WITH(rho_name, rho_largest, 0, rho_write, NULL, NULL, NULL, NULL, NULL, NULL, false)

/* The longer form. Its sizes are 0 or a sum of those below, and the rest initialises a rho_channel_options:
 *
 *     RHO_CHANNEL_DEFINE_WITH(uart, MOTOR_V1_MAX_LINK_SIZE, RHO_SLOTS(2) + RHO_SEND_QUEUE(512),
 *                             .write = write_uart, .build = "motor 1.4"); */
#define RHO_CHANNEL_DEFINE_WITH(rho_name, rho_largest, rho_sizes, ...) \
    RHO_CHANNEL_MEASURE(rho_name, (long)(rho_largest), rho_sizes);     \
    RHO_CHANNEL_ALLOCATE(rho_name, __VA_ARGS__)

/* How many of the host's calls the node remembers: 4 unless given. */
#define RHO_SLOTS(rho_count) RHO_SIZE_AT(0, rho_count, 8)
/* How many calls to the edge may be under way: 4 unless given. */
#define RHO_EDGE_CALLS(rho_count) RHO_SIZE_AT(4, rho_count, 8)
/* The largest response or error, for which each slot has room: the largest message unless given. */
#define RHO_LARGEST_ANSWER(rho_bytes) RHO_SIZE_AT(8, rho_bytes, 0xFFFFL)
/* How many received bytes may wait for the next poll. */
#define RHO_RECEIVE_QUEUE(rho_bytes) RHO_SIZE_AT(24, rho_bytes, 0xFFFFFL)
/* Gives the channel a send queue, with this many bytes for events. Answers have room of their own. */
#define RHO_SEND_QUEUE(rho_bytes) RHO_SIZE_AT(44, rho_bytes, 0xFFFFFL)

/* Defines a list for the option `only`, from the ids of requests and events. */
#define RHO_CHANNEL_ONLY(rho_name, ...) static const uint16_t rho_name[] = {__VA_ARGS__, 0}

/* Starts a channel, or starts it afresh as after a reset. It writes nothing. It fails with the error
 * of the bus if that has no room for the ids, with ROBOHUB_ERR_NO_MEM for an eighth channel, and with
 * ROBOHUB_ERR_INVALID_ARG if frames have no way out. The channel then runs nothing and sends nothing. */
RoboHubError rho_channel_init(rho_channel *channel);

/* Queues received bytes, and returns how many had room. It takes no lock and
 * runs no handler, so it is safe from an interrupt. One context feeds a channel. */
size_t rho_channel_feed(rho_channel *channel, const uint8_t *bytes, size_t size);

/* Acts on the bytes queued so far, and on the time, which may wrap. Handlers and callbacks
 * run from here. One task polls a channel. From inside its own handlers it does nothing. */
void rho_channel_poll(rho_channel *channel, uint32_t now_ms);

/* How long the polling task may sleep, unless bytes are fed or `wake` is called meanwhile. */
#define RHO_FOREVER ((uint32_t)0xFFFFFFFFUL)
uint32_t rho_channel_sleep_ms(rho_channel *channel, uint32_t now_ms);

/* For a channel with a send queue and no `write`: frees the frame that was last taken, and returns the
 * next, or null. Its bytes stay in place until the next call. It takes no lock, and its time does not
 * depend on the frame's bytes, so it suits an interrupt. One context takes from a channel. */
const uint8_t *rho_channel_take(rho_channel *channel, size_t *size);

/* The channel of the call or event being handled, or null if that came from the firmware itself. */
rho_channel *rho_channel_caller(void);
/* The same, for a tx_id that a handler saw. */
rho_channel *rho_channel_of(uint16_t tx_id);

/* Lets an upload go on after its callback returned RHO_PENDING. It is safe from an interrupt, if `wake` is. */
void rho_channel_resume(uint16_t tx_id);

const rho_channel_counts *rho_channel_counters(rho_channel *channel);

/* Generated macros name these, so that a compiler says what is missing in firmware with no channel. */
rho_start_for_edge rho_calls_for_the_edge_need_rho_channel_h;
rho_start_for_transfer rho_handlers_for_a_transfer_need_rho_channel_h;

#ifdef __cplusplus
}
#endif

#endif
