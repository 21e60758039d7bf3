#define RHO_RUNTIME_SOURCE
#include "rho/bus.h"

#include "rho/refusal.h"
#include "rho/stalled.h"

typedef struct {
    robohub_event_handler handler;
    void *user;
} subscriber;

/* A dispatch under way. It lives on its publisher's stack, where unsubscribe
 * finds it to keep its range on the same subscriptions. */
typedef struct dispatch {
    struct dispatch *outer;
    volatile size_t next, end; /* volatile only to make the loop smaller */
    uint16_t tx_id;
    RoboHubError result; /* what a channel has refused it with */
} dispatch;

static struct {
    const rho_lock *lock;
    dispatch *innermost;
    size_t count;
    /* A subscription has one place in each array, which saves a struct's padding. */
    robohub_event_id ids[RHO_BUS_MAX_SUBSCRIPTIONS];
} bus;
static subscriber subscribers[RHO_BUS_MAX_SUBSCRIPTIONS];

#if defined(__GNUC__) && defined(__ELF__)
/* A table of ids that cannot fit defines this symbol too, so the firmware fails to link.
 * Negating twice is the one way to print a bare number that every target has. */
__attribute__((__used__)) static void declare_capacity(void) {
    __asm__(".globl rho_link_needs_over_%n0_subscriptions_so_raise_RHO_BUS_MAX_SUBSCRIPTIONS\n"
            "rho_link_needs_over_%n0_subscriptions_so_raise_RHO_BUS_MAX_SUBSCRIPTIONS:"
            :
            : "i"(-(long)(RHO_BUS_MAX_SUBSCRIPTIONS)));
}
#endif

/* Returns bus.count if there is no such subscription. */
static size_t find(robohub_event_id id, robohub_event_handler handler, const void *user) {
    size_t i = 0;
    while (i < bus.count && !(bus.ids[i] == id && subscribers[i].handler == handler && subscribers[i].user == user)) {
        i++;
    }
    return i;
}

void rho_bus_set_lock(const rho_lock *lock) {
    bus.lock = lock;
}

void rho_lock_for_buffers(void) {
    rho_lock_acquire(bus.lock);
}

void rho_unlock_for_buffers(void) {
    rho_lock_release(bus.lock);
}

RoboHubError robohub_core_event_subscribe(robohub_event_id id, robohub_event_handler handler, void *user) {
    if (!handler) {
        return ROBOHUB_ERR_INVALID_ARG;
    }
    RoboHubError result = ROBOHUB_ERR_NO_MEM;
    rho_lock_acquire(bus.lock);
    const size_t at = find(id, handler, user);
    if (at < RHO_BUS_MAX_SUBSCRIPTIONS) {
        bus.ids[at] = id;
        subscribers[at].handler = handler;
        subscribers[at].user = user;
        if (at == bus.count) {
            bus.count++;
        }
        result = ROBOHUB_OK;
    }
    rho_lock_release(bus.lock);
    return result;
}

RoboHubError robohub_core_event_unsubscribe(robohub_event_id id, robohub_event_handler handler, void *user) {
    if (!handler) {
        return ROBOHUB_ERR_INVALID_ARG;
    }
    RoboHubError result = ROBOHUB_ERR_NOT_FOUND;
    rho_lock_acquire(bus.lock);
    const size_t at = find(id, handler, user);
    if (at < bus.count) {
        for (size_t i = at + 1; i < bus.count; i++) {
            bus.ids[i - 1] = bus.ids[i];
            subscribers[i - 1].handler = subscribers[i].handler;
            subscribers[i - 1].user = subscribers[i].user;
        }
        bus.count--;
        for (dispatch *active = bus.innermost; active; active = active->outer) {
            active->next = active->next - (at < active->next);
            active->end = active->end - (at < active->end);
        }
        result = ROBOHUB_OK;
    }
    rho_lock_release(bus.lock);
    return result;
}

static bool would_send(const rho_link *link, robohub_event_id id) {
    const rho_link_id *row = link->config->ids;
    while (row && row->id != id && row->response_id != id) {
        row = row->next;
    }
    return row || id == RHO_FAILURE_EVENT_ID;
}

RoboHubError robohub_core_event_publish(robohub_event_id id, const void *payload, rh_size size) {
    return robohub_core_event_publish_with_tx(id, 0, payload, size);
}

RoboHubError robohub_core_event_publish_with_tx(robohub_event_id id, uint16_t tx_id, const void *payload, rh_size size) {
    if (size > 0 && !payload) {
        return ROBOHUB_ERR_INVALID_ARG;
    }
    rho_lock_acquire(bus.lock);
    dispatch active = {bus.innermost, 0, bus.count, tx_id, ROBOHUB_OK};
    bus.innermost = &active;
    rho_link *deaf = rho_stalled_link;
    for (size_t at; (at = active.next) < active.end;) {
        active.next = at + 1;
        if (bus.ids[at] == id) {
            const subscriber *to = &subscribers[at];
            if (to->user == deaf) {
                deaf = NULL;
            }
            to->handler(id, payload, size, to->user);
        }
    }
    bus.innermost = active.outer;
    if (deaf && would_send(deaf, id)) {
        deaf->unsent++;
        active.result = ROBOHUB_ERR_NO_MEM;
    }
    rho_lock_release(bus.lock);
    return active.result;
}

void rho_bus_refuse(RoboHubError error) {
    bus.innermost->result = error;
}

uint16_t robohub_core_event_current_tx(void) {
    rho_lock_acquire(bus.lock);
    const uint16_t tx_id = bus.innermost ? bus.innermost->tx_id : 0;
    rho_lock_release(bus.lock);
    return tx_id;
}

rh_size robohub_core_event_subscribers(robohub_event_id id) {
    rh_size count = 0;
    rho_lock_acquire(bus.lock);
    for (size_t i = 0; i < bus.count; i++) {
        if (bus.ids[i] == id) {
            count++;
        }
    }
    rho_lock_release(bus.lock);
    return count;
}
