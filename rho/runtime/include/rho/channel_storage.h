/* The state and buffers that RHO_CHANNEL_DEFINE lays out. Only rho/channel.h includes
 * this. Firmware names nothing in it, and it may change with any release. */
#ifndef RHO_CHANNEL_STORAGE_H
#define RHO_CHANNEL_STORAGE_H

#include "rho/channel_types.h"
#include "rho/description.h"
#include "rho/packer.h"
#include "rho/services.h"

/* One of the host's calls. */
typedef struct {
    uint16_t tx_id;
    uint16_t ticket; /* 0 once it has an answer */
    uint16_t id;     /* the request's, and then the answer's */
    uint16_t size;   /* the answer's */
} rho_slot;

/* One of the node's calls. */
typedef struct {
    const rho_rpc_for_edge *rpc; /* null if the slot is free */
    void (*callback)(void);
    void *user;
    uint32_t greeting; /* that in which count runs */
    uint32_t timeout_ms, started_ms, sent_ms;
    uint16_t interval_ms; /* until the next repeat, or 0 before it is sent */
    uint16_t count;
    uint16_t unheard; /* calls in a row with no sign from the host */
    bool started;
} rho_edge_call;

typedef struct {
    rho_run_for_transfer *run; /* null unless one is under way */
    rho_step_for_transfer step;
    volatile size_t ticket, resumed;
    uint32_t greeting, mark, crc, heard_ms;
    uint16_t tx_id; /* the host's */
    uint8_t serial;
    bool download, held;
    bool full; /* the mark has reached 4 GiB, and is 0 again */
} rho_transfer;

/* Frames that wait, each in one piece. Publishers put them under the lock, and one context takes them without it. */
typedef struct {
    size_t head; /* in words, as tail is */
    volatile size_t tail, put, taken;
} rho_ring;

typedef struct {
    rho_ring rings[2];
    uint8_t waiting; /* a bit for each slot whose answer found no room */
    /* The rest is the taker's. */
    const uint8_t *frame; /* the one that is taken */
    size_t size, ring;
    size_t written; /* in this poll */
    size_t credit; /* the bytes of events that may pass a transfer's next piece */
    uint8_t seq;
} rho_send_queue;

/* Small members come first, where a Cortex-M0 reaches them in one instruction. */
typedef struct rho_node {
    bool started, polling, polled;
    bool announced, published, prompted;
    uint8_t seq, heard_seq;
    uint8_t describe_frames;
    /* Of the call being dispatched: whether it has several handlers, whether one
     * will answer later, and the low byte of the failure to send if none answers. */
    bool contested, promised;
    uint8_t owed;
    unsigned no_ticket;   /* that of an event, with the channel's index and a count of 0 */
    unsigned ticket;      /* the next call's */
    uint32_t tickets_out; /* how many before it belong to this greeting */
    rho_channel *channel;
    const rho_lock *lock;
    const rho_link_id *ids;
    uint32_t number;
    uint32_t now_ms, announced_ms, prompted_ms;
    volatile size_t head, tail;
    /* Null until the firmware uses them, so that the linker can leave them out. */
    const struct rho_extension *calls, *transfers;
    uint32_t description_size, description_check, describe_offset;
    rho_channel_counts counts;
    rho_unframer2 unframer;
    rho_header header; /* of the frame being sent */
} rho_node;

struct rho_definition_for_channel {
    uint8_t slot_count, call_count;
    char rho_this_needs_a_channel_not_a_link;
    uint16_t max_payload, max_answer, max_piece, max_request;
    uint16_t max_control; /* the longest payload that it sends, events aside */
    uint16_t max_event, max_description;
    uint32_t limits[2]; /* as ANNOUNCE has them, from its revision on */
    rho_node *node;
    rho_channel_options options;
    uint8_t *queue;
    size_t queue_size;
    uint8_t *rx;
    uint32_t *tx; /* one frame, or the send queue's two rings */
    rho_slot *slots;
    uint8_t *answers;
    const rho_link_id *ids, *edge_ids;
    const rho_part_for_description *description;
    const struct rho_sender *sender; /* null without a send queue */
    rho_send_queue *send_queue;
    size_t ring_words[2];
    rho_edge_call *calls;
    uint8_t *requests;
    rho_transfer *transfer;
};

#ifdef __cplusplus
extern "C" const struct rho_sender rho_queued_sender;
#else
extern const struct rho_sender rho_queued_sender;
#endif

#if defined(RHO_CHANNEL_NO_DESCRIPTION)
#define RHO_CHANNEL_DESCRIPTION NULL
#elif defined(RHO_CHANNEL_NO_SCHEMA)
#define RHO_CHANNEL_DESCRIPTION RHO_VALUE_OF_TABLES
#else
#define RHO_CHANNEL_DESCRIPTION RHO_VALUE_OF_SCHEMAS
#endif

#ifndef RHO_LINK_IDS
#define RHO_LINK_IDS NULL
#endif

/* The sizes share one constant, so that each can be named or left out. One out of its range does not compile. */
#define RHO_SIZE_AT(rho_bit, rho_value, rho_most) \
    ((unsigned long long)(rho_value) * sizeof(char[(long)(rho_value) >= 1 && (long)(rho_value) <= (rho_most) ? 1 : -1]) << (rho_bit))
#define RHO_SIZE_IN(rho_sizes, rho_bit, rho_mask) ((long)((unsigned long long)(rho_sizes) >> (rho_bit) & (rho_mask)))
#define RHO_SIZE_OR(rho_given, rho_default) ((rho_given) != 0 ? (long)(rho_given) : (long)(rho_default))
#define RHO_LARGER(rho_a, rho_b) ((long)(rho_a) > (long)(rho_b) ? (long)(rho_a) : (long)(rho_b))
#define RHO_SMALLER(rho_a, rho_b) ((long)(rho_a) < (long)(rho_b) ? (long)(rho_a) : (long)(rho_b))
#define RHO_PAYLOAD(rho_a, rho_b) RHO_SMALLER(RHO_LARGER(rho_a, rho_b), 0xFFFFL)

/* What comes before the error in a failure, and before the data in LATE, DESCRIPTION and PIECE. */
#define RHO_FAILURE_FIELDS 5
#define RHO_LATE_FIELDS 5
#define RHO_DESCRIPTION_FIELDS 5
#define RHO_PIECE_FIELDS 6
#define RHO_LONGEST_BUILD 63
#define RHO_LONGEST_ANNOUNCE (22 + RHO_LONGEST_BUILD)
/* Pieces of this size fill 87% of a line. */
#define RHO_USUAL_PIECE (RHO_PIECE_FIELDS + 160)
/* What a host leaves free in the queue for small calls. */
#define RHO_ROOM_FOR_CALLS 64
/* The most that a frame takes in a send queue. */
#define RHO_ENTRY_WORDS(rho_payload) (4 + (RHO_FRAME2_SIZE(rho_payload) + 4 + 3) / 4)

/* rx has a byte more than the largest message, so that a cut one never has another's exact size.
 * A piece is as large as lets three wait in the queue. */
#define RHO_CHANNEL_MEASURE(rho_n, rho_largest, rho_sizes)                                                                        \
    enum {                                                                                                                        \
        rho_n##_rho_slots = RHO_SIZE_OR(RHO_SIZE_IN(rho_sizes, 0, 0xF), 4),                                                       \
        rho_n##_rho_calls = RHO_VALUE_OF_EDGE_REQUEST ? RHO_SIZE_OR(RHO_SIZE_IN(rho_sizes, 4, 0xF), 4) : 0,                       \
        rho_n##_rho_answer = RHO_PAYLOAD(RHO_SIZE_OR(RHO_SIZE_IN(rho_sizes, 8, 0xFFFF), rho_largest) + RHO_FAILURE_FIELDS, 0),    \
        rho_n##_rho_payload = RHO_PAYLOAD(rho_largest + 1 + (RHO_VALUE_OF_EDGE_REQUEST ? RHO_FAILURE_FIELDS : 0),                 \
                                          RHO_VALUE_OF_TRANSFERS ? RHO_USUAL_PIECE : 16),                                         \
        rho_n##_rho_queue = RHO_SIZE_OR(RHO_SIZE_IN(rho_sizes, 24, 0xFFFFF),                                                      \
                                        RHO_ROOM_FOR_CALLS + RHO_LARGER(RHO_FRAME2_SIZE(rho_n##_rho_payload),                     \
                                                                        RHO_VALUE_OF_TRANSFERS ? 3 * RHO_FRAME2_SIZE(RHO_USUAL_PIECE) : 64)), \
        rho_n##_rho_third = ((rho_n##_rho_queue - RHO_ROOM_FOR_CALLS) / 3 - 2) * 31L / 32 - RHO_UNFRAMER2_SIZE(0),                \
        rho_n##_rho_piece = RHO_VALUE_OF_TRANSFERS ? RHO_SMALLER(RHO_LARGER(rho_n##_rho_third, 32), rho_n##_rho_payload) - RHO_PIECE_FIELDS : 0, \
        rho_n##_rho_control = RHO_PAYLOAD(RHO_LARGER(RHO_LONGEST_ANNOUNCE, rho_n##_rho_answer + RHO_LATE_FIELDS),                 \
                                          RHO_LARGER(RHO_VALUE_OF_EDGE_REQUEST, rho_n##_rho_piece + RHO_PIECE_FIELDS)),           \
        rho_n##_rho_event = RHO_PAYLOAD(rho_largest, rho_n##_rho_control),                                                        \
        rho_n##_rho_queued = RHO_SIZE_IN(rho_sizes, 44, 0xFFFFF) != 0 ? 1 : 0,                                                    \
        rho_n##_rho_ring0 = rho_n##_rho_queued ? 2L * RHO_ENTRY_WORDS(rho_n##_rho_control) + 1 : (RHO_FRAME2_SIZE(rho_n##_rho_event) + 3L) / 4, \
        rho_n##_rho_ring1 = rho_n##_rho_queued ? RHO_LARGER(RHO_SIZE_IN(rho_sizes, 44, 0xFFFFF) / 4, RHO_ENTRY_WORDS(rho_n##_rho_event)) : 0 \
    };                                                                                                                            \
    extern char rho_n##_has_transfers_so_needs_two_slots[RHO_VALUE_OF_TRANSFERS && rho_n##_rho_slots < 2 ? -1 : 1]

/* What a channel has no use for is never named, and so the compiler drops it. */
#define RHO_CHANNEL_ALLOCATE(rho_n, ...)                                                                                  \
    static rho_node rho_n##_rho_node;                                                                                     \
    static rho_slot rho_n##_rho_slot_store[rho_n##_rho_slots];                                                            \
    static uint8_t rho_n##_rho_answer_store[rho_n##_rho_slots * rho_n##_rho_answer];                                      \
    static uint8_t rho_n##_rho_queue_store[rho_n##_rho_queue + 1];                                                        \
    static uint8_t rho_n##_rho_rx[RHO_UNFRAMER2_SIZE(rho_n##_rho_payload)];                                               \
    static uint32_t rho_n##_rho_tx[rho_n##_rho_ring0 + rho_n##_rho_ring1];                                                \
    static rho_send_queue rho_n##_rho_send_queue;                                                                         \
    static rho_edge_call rho_n##_rho_call_store[RHO_LARGER(rho_n##_rho_calls, 1)];                                        \
    static uint8_t rho_n##_rho_request_store[RHO_LARGER(rho_n##_rho_calls * RHO_VALUE_OF_EDGE_REQUEST, 1)];               \
    static rho_transfer rho_n##_rho_transfer;                                                                             \
    extern rho_channel rho_n;                                                                                             \
    rho_channel rho_n = {                                                                                                 \
        rho_n##_rho_slots, rho_n##_rho_calls, 0,                                                                          \
        rho_n##_rho_payload, rho_n##_rho_answer, rho_n##_rho_piece, RHO_VALUE_OF_EDGE_REQUEST,                            \
        rho_n##_rho_control, rho_n##_rho_event, RHO_SMALLER(rho_n##_rho_control - RHO_DESCRIPTION_FIELDS, 256),           \
        {1 | (uint32_t)rho_n##_rho_slots << 8 | (uint32_t)rho_n##_rho_payload << 16,                                      \
         (uint32_t)RHO_PAYLOAD(rho_n##_rho_queue, 0) | (uint32_t)rho_n##_rho_piece << 16},                                \
        &rho_n##_rho_node, {__VA_ARGS__},                                                                                 \
        rho_n##_rho_queue_store, sizeof rho_n##_rho_queue_store, rho_n##_rho_rx, rho_n##_rho_tx,                          \
        rho_n##_rho_slot_store, rho_n##_rho_answer_store,                                                                 \
        RHO_LINK_IDS, RHO_VALUE_OF_EDGE_IDS, RHO_CHANNEL_DESCRIPTION,                                                     \
        rho_n##_rho_queued != 0 ? &rho_queued_sender : NULL, rho_n##_rho_queued != 0 ? &rho_n##_rho_send_queue : NULL,    \
        {rho_n##_rho_ring0, rho_n##_rho_ring1},                                                                           \
        rho_n##_rho_calls != 0 ? rho_n##_rho_call_store : NULL, rho_n##_rho_calls != 0 ? rho_n##_rho_request_store : NULL, \
        RHO_VALUE_OF_TRANSFERS ? &rho_n##_rho_transfer : NULL}

#endif
