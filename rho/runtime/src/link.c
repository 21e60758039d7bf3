#define RHO_RUNTIME_SOURCE
#include "rho/link.h"

#include "rho/handler.h"
#include "rho/stalled.h"
#include "rho/unstuff.h"

/* The feeder alone moves head and the poller alone moves tail. These keep the
 * queue's bytes in order with them, on one core or two. For a processor with
 * no atomic instructions, Clang would make a library call of an atomic load. */
#if defined(__GCC_ATOMIC_POINTER_LOCK_FREE) && __GCC_ATOMIC_POINTER_LOCK_FREE == 2
#define RHO_LOAD_INDEX(index) __atomic_load_n(&(index), __ATOMIC_ACQUIRE)
#define RHO_STORE_INDEX(index, value) __atomic_store_n(&(index), value, __ATOMIC_RELEASE)
#elif defined(__GNUC__)
#define RHO_LOAD_INDEX(index) __extension__({ const rho_link_index loaded = (index); __atomic_thread_fence(__ATOMIC_ACQUIRE); loaded; })
#define RHO_STORE_INDEX(index, value) (__atomic_thread_fence(__ATOMIC_RELEASE), (index) = (value))
#else
#define RHO_LOAD_INDEX(index) (index)
#define RHO_STORE_INDEX(index, value) ((index) = (value))
#endif

/* Without those fences, only volatile keeps a byte's store ahead of the index's. */
#ifdef __GNUC__
typedef uint8_t queued_byte;
#else
typedef volatile uint8_t queued_byte;
#endif

enum { FAILURE_VERSION = 1, ANY_RESPONSE = 0, NO_ECHO = -1 };

/* What a frame is owed, unless that is a failure. One that is no call counts as answered. */
enum { ANSWERED = 0, NOTHING_YET = 1 };

struct rho_incoming {
    rho_frame frame;
    int32_t echo_id; /* the frame's id until the bus has handed it back, and then NO_ECHO */
    unsigned owed;   /* one of those, or the low byte of the failure to send if nothing answers */
};

/* Returns the row of an rpc, or null. */
static const rho_link_id *listed_rpc(const rho_link *link, uint16_t request_id, uint16_t response_id) {
    const rho_link_id *row = link->config->ids;
    while (row && !(row->id == request_id && row->response_id != 0 && (response_id == ANY_RESPONSE || response_id == row->response_id))) {
        row = row->next;
    }
    return row;
}

/* Returns the frame's length, or 0 if it did not fit. */
static size_t send_frame(rho_link *link, const rho_frame *frame) {
    const rho_link_config *config = link->config;
    /* The leading zero parts the frame from any noise before it. */
    config->tx[0] = 0;
    const size_t size = rho_frame_encode(frame, config->tx + 1, config->tx_size - 1);
    if (size == 0 || !config->write(config->tx, size + 1, config->user)) {
        link->unsent++;
    }
    return size;
}

/* Takes the low byte of a negative code. */
static void send_failure(rho_link *link, uint16_t tx_id, unsigned code) {
    uint8_t payload[RHO_FAILURE_HEADER_SIZE];
    payload[0] = FAILURE_VERSION;
    payload[1] = (uint8_t)code;
    payload[2] = payload[3] = payload[4] = 0xFF;
    const rho_frame failure = {RHO_FAILURE_EVENT_ID, tx_id, RHO_FAILURE_HEADER_SIZE, payload};
    (void)send_frame(link, &failure);
}

/* The default bus hands on the very bytes that it was given, which need no reading. */
static bool same_bytes(const uint8_t *a, const uint8_t *b, size_t size) {
    if (a != b) {
        for (size_t i = size; i-- > 0;) {
            if (a[i] != b[i]) {
                return false;
            }
        }
    }
    return true;
}

static bool is_bare_protocol_failure(const uint8_t *bytes, rh_size size) {
    return size == RHO_FAILURE_HEADER_SIZE && bytes[0] == FAILURE_VERSION && bytes[1] == (uint8_t)ROBOHUB_ERR_PROTOCOL &&
           (bytes[2] & bytes[3] & bytes[4]) == 0xFF;
}

/* Notes what an event means for the frame being dispatched, and returns
 * whether it goes on the wire. The size is its true one. */
static bool admit(rho_link *link, const rho_frame *event, rh_size size) {
    struct rho_incoming *incoming = link->incoming;
    if (incoming && event->tx_id == incoming->frame.tx_id) {
        /* The bus hands our own event back once. A handler may repeat it. */
        if (event->msg_id == incoming->echo_id && size == incoming->frame.size && same_bytes(event->payload, incoming->frame.payload, (size_t)size)) {
            incoming->echo_id = NO_ECHO;
            return false;
        }
    } else {
        incoming = NULL; /* the event cannot be its answer */
    }
    if (event->msg_id == RHO_FAILURE_EVENT_ID) {
        if (incoming) {
            /* Another version's handler may yet decode what this one could not. */
            if (is_bare_protocol_failure(event->payload, size)) {
                if (incoming->owed != ANSWERED) {
                    incoming->owed = (uint8_t)ROBOHUB_ERR_PROTOCOL;
                }
                return false;
            }
            incoming->owed = ANSWERED;
        }
        if (size == 0) {
            return false;
        }
    } else if (incoming && listed_rpc(link, incoming->frame.msg_id, event->msg_id)) {
        incoming->owed = ANSWERED;
    } else {
        return true;
    }
    return event->tx_id != 0;
}

RHO_BUS_HANDLER on_event(robohub_event_id id, const void *payload, rh_size size, void *user) {
    rho_link *link = (rho_link *)user;
    rho_frame event;
    event.msg_id = id;
    event.size = (uint16_t)size;
    event.payload = (const uint8_t *)payload;
    /* An event larger than any frame becomes one that the encoder refuses. */
    if (size >> 8 >> 8 != 0) {
        event.size = 1;
        event.payload = NULL;
    }
    event.tx_id = robohub_core_event_current_tx();
    rho_lock_acquire(link->config->lock);
    const uint32_t unsent = link->unsent;
    if (admit(link, &event, size) && send_frame(link, &event) == 0 && event.tx_id != 0 && !listed_rpc(link, event.msg_id, ANY_RESPONSE)) {
        send_failure(link, event.tx_id, (uint8_t)ROBOHUB_ERR_NO_MEM);
    }
    const bool lost = link->unsent != unsent;
    rho_lock_release(link->config->lock);
    RHO_BUS_RETURN(lost ? ROBOHUB_ERR_FAIL : ROBOHUB_OK);
}

static void dispatch(rho_link *link, struct rho_incoming *incoming) {
    const rho_frame *frame = &incoming->frame;
    incoming->echo_id = frame->msg_id;
    incoming->owed = ANSWERED;
    if (frame->tx_id != 0) {
        /* The bus knows every id of the table, and that of failures, since we subscribe to them. */
        const bool due = listed_rpc(link, frame->msg_id, ANY_RESPONSE) || robohub_core_event_subscribers(frame->msg_id) == 0;
        incoming->owed = due ? (unsigned)(uint8_t)ROBOHUB_ERR_NOT_FOUND : (unsigned)NOTHING_YET;
    }
    const rho_lock *lock = link->config->lock;
    rho_lock_acquire(lock);
    link->incoming = incoming;
    rho_lock_release(lock);

    (void)robohub_core_event_publish_with_tx(frame->msg_id, frame->tx_id, frame->payload, frame->size);

    rho_lock_acquire(lock);
    link->incoming = NULL;
    if (incoming->owed > NOTHING_YET) {
        send_failure(link, frame->tx_id, incoming->owed);
    }
    rho_lock_release(lock);
}

RoboHubError rho_link_init(rho_link *link, const rho_link_config *config) {
    if (!link || !config || !config->write || !config->queue || !config->rx || !config->tx ||
        config->queue_size < 2 || config->queue_size != (rho_link_index)config->queue_size ||
        config->rx_size < RHO_UNFRAMER_SIZE(0) || config->tx_size < RHO_LINK_TX_SIZE(0)) {
        return ROBOHUB_ERR_INVALID_ARG;
    }
    link->config = config;
    link->incoming = NULL;
    link->head = 0;
    link->tail = 0;
    link->lost = 0;
    link->unsent = 0;
    rho_unframer_init(&link->unframer, config->rx, config->rx_size);

    /* Failures come first, and then each row's id, with its response's in the upper half. */
    const rho_link_id *row = config->ids;
    for (uint32_t ids = RHO_FAILURE_EVENT_ID;;) {
        const RoboHubError result = robohub_core_event_subscribe((robohub_event_id)ids, on_event, link);
        if (result != ROBOHUB_OK) {
            rho_stalled_link = link;
            return result;
        }
        ids >>= 16;
        if (ids == 0) {
            if (!row) {
                return ROBOHUB_OK;
            }
            ids = row->id | (uint32_t)row->response_id << 16;
            row = row->next;
        }
    }
}

size_t rho_link_feed(rho_link *link, const uint8_t *bytes, size_t size) {
    const rho_link_config *config = link->config;
    const size_t tail = RHO_LOAD_INDEX(link->tail);
    const size_t head = link->head;
    size_t queued = 0;
    /* A link that never started has no configuration, and loses every byte. */
    if (config) {
        queued = tail - head - 1;
        if (tail <= head) {
            queued += config->queue_size;
        }
        if (queued > size) {
            queued = size;
        }
    }
    link->lost += (uint32_t)(size - queued);
    RHO_AS_WRITTEN(queued);
    if (queued > 0) {
        const ptrdiff_t queue_size = (ptrdiff_t)config->queue_size;
        queued_byte *queue_end = config->queue + queue_size;
        const uint8_t *end = bytes + queued;
        RHO_AS_WRITTEN(queue_end);
        RHO_AS_WRITTEN(end);
        ptrdiff_t i = -(ptrdiff_t)queued, at = (ptrdiff_t)head - queue_size;
        do {
            queue_end[at] = end[i];
            RHO_AS_WRITTEN(i);
            if (++at >= 0) {
                at -= queue_size;
            }
        } while (++i < 0);
        RHO_STORE_INDEX(link->head, (rho_link_index)(at + queue_size));
    }
    return queued;
}

void rho_link_poll(rho_link *link) {
    /* A handler is still reading the buffer that the next frame would fill. */
    if (link->incoming) {
        return;
    }
    const size_t head = RHO_LOAD_INDEX(link->head);
    for (size_t tail; (tail = link->tail) != head;) {
        const size_t queue_size = link->config->queue_size;
        const uint8_t *bytes = link->config->queue + tail;
        const uint8_t first = *bytes;
        tail += first == 0 ? 1 : rho_unframer_unstuff(&link->unframer, bytes, (head > tail ? head : queue_size) - tail);
        RHO_STORE_INDEX(link->tail, (rho_link_index)(tail == queue_size ? 0 : tail));
        struct rho_incoming incoming;
        if (first == 0 && rho_unframer_end(&link->unframer, &incoming.frame)) {
            dispatch(link, &incoming);
        }
    }
}
