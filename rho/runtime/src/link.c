#define RHO_RUNTIME_SOURCE
#include "rho/link.h"

#include "rho/handler.h"
#include "rho/stalled.h"

/* The feeder alone moves head and the poller alone moves tail. Volatile orders
 * them on one core, and these keep the order across two. For a processor with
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

enum { FAILURE_VERSION = 1, ANY_RESPONSE = 0 };

struct rho_incoming {
    rho_frame frame;
    bool echo_due;
    bool answered;
    uint8_t owed; /* the low byte of the failure to send if nothing answers, or 0 */
};

static bool lists_rpc(const rho_link *link, uint16_t request_id, uint16_t response_id) {
    for (const rho_link_id *row = link->config->ids; row; row = row->next) {
        if (row->id == request_id && row->response_id != 0 && (response_id == ANY_RESPONSE || response_id == row->response_id)) {
            return true;
        }
    }
    return false;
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
static void send_failure(rho_link *link, uint16_t tx_id, uint8_t code) {
    uint8_t payload[RHO_FAILURE_HEADER_SIZE];
    payload[0] = FAILURE_VERSION;
    payload[1] = code;
    payload[2] = payload[3] = payload[4] = 0xFF;
    const rho_frame failure = {RHO_FAILURE_EVENT_ID, tx_id, RHO_FAILURE_HEADER_SIZE, payload};
    (void)send_frame(link, &failure);
}

static bool same_bytes(const uint8_t *a, const uint8_t *b, size_t size) {
    while (size > 0 && a[size - 1] == b[size - 1]) {
        size--;
    }
    return size == 0;
}

static bool is_bare_protocol_failure(const rho_frame *frame) {
    const uint8_t *bytes = frame->payload;
    return frame->size == RHO_FAILURE_HEADER_SIZE && bytes[0] == FAILURE_VERSION && bytes[1] == (uint8_t)ROBOHUB_ERR_PROTOCOL &&
           (bytes[2] & bytes[3] & bytes[4]) == 0xFF;
}

/* Notes what an event means for the frame being dispatched, and returns
 * whether it goes on the wire. */
static bool admit(rho_link *link, const rho_frame *event) {
    struct rho_incoming *incoming = link->incoming;
    const bool failure = event->msg_id == RHO_FAILURE_EVENT_ID;
    if (incoming && event->tx_id == incoming->frame.tx_id) {
        /* The bus hands our own event back once. A handler may repeat it. */
        if (incoming->echo_due && event->msg_id == incoming->frame.msg_id && event->size == incoming->frame.size &&
            same_bytes(event->payload, incoming->frame.payload, event->size)) {
            incoming->echo_due = false;
            return false;
        }
        /* Another version's handler may yet decode what this one could not. */
        if (failure && is_bare_protocol_failure(event)) {
            incoming->owed = (uint8_t)ROBOHUB_ERR_PROTOCOL;
            return false;
        }
        if (failure || lists_rpc(link, incoming->frame.msg_id, event->msg_id)) {
            incoming->answered = true;
            if (event->tx_id == 0) {
                return false;
            }
        }
    }
    return !failure || (event->tx_id != 0 && event->size > 0);
}

RHO_BUS_HANDLER on_event(robohub_event_id id, const void *payload, rh_size size, void *user) {
    rho_link *link = (rho_link *)user;
    /* An event larger than any frame becomes one that the encoder refuses. */
    rho_frame event = {id, robohub_core_event_current_tx(), (uint16_t)size, (const uint8_t *)payload};
    if (event.size != size) {
        event.size = UINT16_MAX;
        event.payload = NULL;
    }
    rho_lock_acquire(link->config->lock);
    const uint32_t unsent = link->unsent;
    if (admit(link, &event) && send_frame(link, &event) == 0 && event.tx_id != 0 && !lists_rpc(link, id, ANY_RESPONSE)) {
        send_failure(link, event.tx_id, (uint8_t)ROBOHUB_ERR_NO_MEM);
    }
    const bool lost = link->unsent != unsent;
    rho_lock_release(link->config->lock);
    RHO_BUS_RETURN(lost ? ROBOHUB_ERR_FAIL : ROBOHUB_OK);
}

static void dispatch(rho_link *link, struct rho_incoming *incoming) {
    const rho_frame *frame = &incoming->frame;
    incoming->echo_due = true;
    incoming->answered = false;
    incoming->owed = ROBOHUB_OK;
    /* The bus knows every id of the table, and that of failures, since we subscribe to them. */
    if (lists_rpc(link, frame->msg_id, ANY_RESPONSE) || robohub_core_event_subscribers(frame->msg_id) == 0) {
        incoming->owed = (uint8_t)ROBOHUB_ERR_NOT_FOUND;
    }
    const rho_lock *lock = link->config->lock;
    rho_lock_acquire(lock);
    link->incoming = incoming;
    rho_lock_release(lock);

    (void)robohub_core_event_publish_with_tx(frame->msg_id, frame->tx_id, frame->payload, frame->size);

    rho_lock_acquire(lock);
    link->incoming = NULL;
    if (frame->tx_id != 0 && incoming->owed != ROBOHUB_OK && !incoming->answered) {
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

    /* Failures come first, and then each row's id and its response's. */
    const rho_link_id *row = config->ids;
    for (robohub_event_id id = RHO_FAILURE_EVENT_ID, then = 0;;) {
        const RoboHubError result = robohub_core_event_subscribe(id, on_event, link);
        if (result != ROBOHUB_OK) {
            rho_stalled_link = link;
            return result;
        }
        id = then;
        then = 0;
        if (id == 0) {
            if (!row) {
                return ROBOHUB_OK;
            }
            id = row->id;
            then = row->response_id;
            row = row->next;
        }
    }
}

static rho_link_index after(const rho_link_config *config, rho_link_index index) {
    index++;
    return index == config->queue_size ? 0 : index;
}

size_t rho_link_feed(rho_link *link, const uint8_t *bytes, size_t size) {
    const rho_link_config *config = link->config;
    const rho_link_index tail = RHO_LOAD_INDEX(link->tail);
    rho_link_index head = link->head;
    size_t queued = 0;
    /* A link that never started has no configuration, and loses every byte. */
    for (; config && queued < size; queued++) {
        const rho_link_index next = after(config, head);
        if (next == tail) {
            break;
        }
        ((volatile uint8_t *)config->queue)[head] = bytes[queued];
        head = next;
    }
    RHO_STORE_INDEX(link->head, head);
    link->lost += (uint32_t)(size - queued);
    return queued;
}

void rho_link_poll(rho_link *link) {
    /* A handler is still reading the buffer that the next frame would fill. */
    if (link->incoming) {
        return;
    }
    const rho_link_index head = RHO_LOAD_INDEX(link->head);
    for (rho_link_index tail; (tail = link->tail) != head;) {
        const uint8_t byte = ((const volatile uint8_t *)link->config->queue)[tail];
        tail = after(link->config, tail);
        RHO_STORE_INDEX(link->tail, tail);
        struct rho_incoming incoming;
        if (rho_unframer_push(&link->unframer, byte, &incoming.frame)) {
            dispatch(link, &incoming);
        }
    }
}
