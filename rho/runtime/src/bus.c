#include "rho/bus.h"

#include <stddef.h>

typedef struct {
    robohub_event_handler handler;
    void *user;
    robohub_event_id id;
} subscription;

/* A dispatch under way. It lives on its publisher's stack, where unsubscribe
 * finds it to keep its range on the same subscriptions. */
typedef struct dispatch {
    struct dispatch *outer;
    const subscription *next, *end;
    uint16_t tx_id;
} dispatch;

static struct {
    const rho_lock *lock;
    dispatch *innermost;
    size_t count;
    subscription table[RHO_BUS_MAX_SUBSCRIPTIONS];
} bus;

/* Returns bus.count if there is no such subscription. */
static size_t find(robohub_event_id id, robohub_event_handler handler, const void *user) {
    size_t i = 0;
    while (i < bus.count && !(bus.table[i].id == id && bus.table[i].handler == handler && bus.table[i].user == user)) {
        i++;
    }
    return i;
}

void rho_bus_set_lock(const rho_lock *lock) {
    bus.lock = lock;
}

RoboHubError robohub_core_event_subscribe(robohub_event_id id, robohub_event_handler handler, void *user) {
    if (!handler) {
        return ROBOHUB_ERR_INVALID_ARG;
    }
    RoboHubError result = ROBOHUB_OK;
    rho_lock_acquire(bus.lock);
    const size_t at = find(id, handler, user);
    if (at == RHO_BUS_MAX_SUBSCRIPTIONS) {
        result = ROBOHUB_ERR_NO_MEM;
    } else if (at == bus.count) {
        bus.table[at].handler = handler;
        bus.table[at].user = user;
        bus.table[at].id = id;
        bus.count++;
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
            bus.table[i - 1] = bus.table[i];
        }
        bus.count--;
        for (dispatch *active = bus.innermost; active; active = active->outer) {
            active->next -= &bus.table[at] < active->next;
            active->end -= &bus.table[at] < active->end;
        }
        result = ROBOHUB_OK;
    }
    rho_lock_release(bus.lock);
    return result;
}

RoboHubError robohub_core_event_publish(robohub_event_id id, const void *payload, rh_size size) {
    return robohub_core_event_publish_with_tx(id, 0, payload, size);
}

RoboHubError robohub_core_event_publish_with_tx(robohub_event_id id, uint16_t tx_id, const void *payload, rh_size size) {
    if (!payload && size > 0) {
        return ROBOHUB_ERR_INVALID_ARG;
    }
    rho_lock_acquire(bus.lock);
    dispatch active = {bus.innermost, bus.table, bus.table + bus.count, tx_id};
    bus.innermost = &active;
    while (active.next < active.end) {
        const subscription *next = active.next++;
        if (next->id == id) {
            next->handler(id, payload, size, next->user);
        }
    }
    bus.innermost = active.outer;
    rho_lock_release(bus.lock);
    return ROBOHUB_OK;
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
        count += bus.table[i].id == id;
    }
    rho_lock_release(bus.lock);
    return count;
}
