/* What the files of the channel share. It is for the runtime alone.
 *
 * Every function that takes a node is called with the node's lock held. That lock is
 * released around the bus, the firmware's callbacks, and a send queue's `write`. */
#ifndef RHO_CHANNEL_NODE_H
#define RHO_CHANNEL_NODE_H

#include "rho/channel.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The kinds of the channel's own messages. Those that a node sends add RHO_FROM_NODE. */
enum {
    RHO_HELLO = 1,
    RHO_CONFIRM = 2,
    RHO_DESCRIBE = 3,
    RHO_WORKING = 4,
    RHO_LATE = 5,
    RHO_PIECE = 6,
    RHO_PULL = 7,
    RHO_END = 8,
    RHO_CANCEL = 9,
    RHO_FROM_NODE = 0x80,
    RHO_ANNOUNCE = RHO_FROM_NODE + RHO_HELLO,
    RHO_DESCRIPTION = RHO_FROM_NODE + RHO_DESCRIBE,
    RHO_PROGRESS = RHO_FROM_NODE + RHO_PULL
};

/* A tx_id is a slot and a count. A ticket is a channel's index and a count, which is 0
 * for what came in and wants no answer. */
enum { RHO_COUNT_BITS = 13, RHO_COUNT_MASK = 0x1FFF };

enum { RHO_FAILURE = 0x0FFF, RHO_FAILURE_VERSION = 1 };

/* What an id is, in the rows that a channel offers. */
enum { RHO_IS_EVENT = 1, RHO_IS_REQUEST = 2, RHO_IS_RESPONSE = 4, RHO_IS_ITS_RESPONSE = 8 };

/* Calls to the edge, or transfers. */
struct rho_extension {
    /* Returns whether the frame was its own. */
    bool (*receive)(rho_node *node, const rho_frame2 *frame);
    void (*poll)(rho_node *node);
    uint32_t (*sleep_ms)(const rho_node *node, uint32_t now_ms);
    /* Transfers alone have this. It is told that one of the host's calls has its answer. */
    void (*answered)(const rho_node *node);
};

/* A send queue. */
struct rho_sender {
    void (*init)(rho_channel *channel);
    /* Takes the node's header, with a seq of 0, and the data. */
    RoboHubError (*send)(rho_node *node, const uint8_t *data, size_t size);
    /* Whether any frame but an event would fit, once the answers that had to wait have gone in. */
    bool (*has_room)(rho_node *node);
    /* Writes one frame. Returns whether this poll should go round again. */
    bool (*drain)(rho_node *node);
    uint32_t (*sleep_ms)(const rho_node *node);
};

/* channel.c */
void rho_node_lock(const rho_node *node);
void rho_node_unlock(const rho_node *node);
void rho_node_wake(const rho_node *node);
/* RHO_IS_ITS_RESPONSE is among them if the id answers that request. */
unsigned rho_node_roles(const rho_node *node, unsigned id, unsigned request_id);
/* The size is not 0. */
void rho_copy_bytes(uint8_t *to, const uint8_t *from, size_t size);
void rho_clear_bytes(void *object, size_t size);

/* channel_receive.c. Returns whether the frame prompts an announcement. */
bool rho_node_receive(rho_node *node, const rho_frame2 *frame);

/* channel_send.c */
bool rho_node_has_room(rho_node *node);
/* Adds an integer to the fields of the next frame, which is one of the channel's own. */
void rho_node_put(rho_node *node, uint32_t value, size_t size);
/* For all but an event, the caller has made sure that the payload is within the channel's max_control. */
RoboHubError rho_node_send(rho_node *node, rho_ids ids, const uint8_t *data, size_t size);

/* channel_describe.c */
void rho_node_announce(rho_node *node);
void rho_node_measure_description(rho_node *node);
/* Sends the next of the frames that were asked for, if any bytes are left. */
void rho_node_describe(rho_node *node);

/* channel_answers.c */
rho_slot *rho_node_waiting_slot(const rho_node *node, unsigned ticket);
/* Sends the slot's answer, or WORKING if there is none yet. */
void rho_node_reply(rho_node *node, const rho_slot *slot);
/* Takes a call, or a message of a transfer, which is at most a repeat. */
void rho_node_receive_call(rho_node *node, const rho_frame2 *frame, bool served);
/* Takes what was published under one of the node's tickets. */
RoboHubError rho_node_answer(rho_node *node, rho_ids ids, const uint8_t *payload, rh_size size);
/* Only the low byte of the code counts, and it is negative. */
void rho_node_fail(rho_node *node, unsigned ticket, int code);

static inline rho_slot *rho_node_slot(const rho_node *node, unsigned tx_id) {
    return node->channel->slots + (tx_id >> RHO_COUNT_BITS);
}

static inline uint8_t *rho_node_answer_in(const rho_node *node, const rho_slot *slot) {
    return node->channel->answers + (size_t)(slot->tx_id >> RHO_COUNT_BITS) * node->channel->max_answer;
}

static inline bool rho_is_of_the_edge(rho_channel *channel, uint16_t id) {
    const rho_link_id *row = channel->edge_ids;
    while (row && row->id != id && row->response_id != id) {
        row = row->next;
    }
    return row != NULL;
}

/* The code in a failure's payload. One that is no failure, or that an int cannot hold, is PROTOCOL. */
static inline int rho_failure_code(const uint8_t *payload, size_t size) {
    const int32_t code = size >= RHO_FAILURE_FIELDS && payload[0] == RHO_FAILURE_VERSION ? (int32_t)rho_load32(payload + 1) : 0;
    return code != 0 && code == (int)code ? (int)code : (int)ROBOHUB_ERR_PROTOCOL;
}

/* What is left of a period, or the soonest deadline so far if that is less. */
static inline uint32_t rho_sooner(uint32_t soonest_ms, uint32_t elapsed_ms, uint32_t period_ms) {
    const uint32_t left_ms = elapsed_ms < period_ms ? period_ms - elapsed_ms : 0;
    return left_ms < soonest_ms ? left_ms : soonest_ms;
}

/* A word that an interrupt or another core shares. An AVR needs two instructions for it. For
 * a processor with no atomic instructions, Clang would make a library call of an atomic load. */
#if defined(__AVR__)
#define RHO_UNINTERRUPTED(rho_statement)                                  \
    uint8_t rho_status;                                                   \
    __asm__ volatile("in %0, __SREG__\n\tcli" : "=r"(rho_status)::"memory"); \
    rho_statement;                                                        \
    __asm__ volatile("out __SREG__, %0" ::"r"(rho_status) : "memory")
#define RHO_LOAD(rho_word) __extension__({ size_t rho_loaded; RHO_UNINTERRUPTED(rho_loaded = (rho_word)); rho_loaded; })
#define RHO_STORE(rho_word, rho_value) __extension__({ const size_t rho_stored = (rho_value); RHO_UNINTERRUPTED((rho_word) = rho_stored); })
#elif defined(__GCC_ATOMIC_POINTER_LOCK_FREE) && __GCC_ATOMIC_POINTER_LOCK_FREE == 2
#define RHO_LOAD(rho_word) __atomic_load_n(&(rho_word), __ATOMIC_ACQUIRE)
#define RHO_STORE(rho_word, rho_value) __atomic_store_n(&(rho_word), rho_value, __ATOMIC_RELEASE)
#elif defined(__GNUC__)
#define RHO_LOAD(rho_word) __extension__({ const size_t rho_loaded = (rho_word); __atomic_thread_fence(__ATOMIC_ACQUIRE); rho_loaded; })
#define RHO_STORE(rho_word, rho_value) (__atomic_thread_fence(__ATOMIC_RELEASE), (void)((rho_word) = (rho_value)))
#else
#define RHO_LOAD(rho_word) (rho_word)
#define RHO_STORE(rho_word, rho_value) ((rho_word) = (rho_value))
#endif

#ifdef __cplusplus
}
#endif

#endif
