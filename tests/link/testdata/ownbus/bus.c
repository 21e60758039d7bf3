/* A second bus, as unlike the default as the interface allows: it dispatches a
 * copy of the payload to a snapshot of the subscribers. */
#include <stdlib.h>
#include <string.h>

#include "robohub/core/event.h"

enum { CAPACITY = 100 };

typedef struct {
    robohub_event_id id;
    other_callback *callback;
    void *user;
} entry;

static entry entries[CAPACITY];
static size_t count;
static uint16_t current_tx;

RoboHubError robohub_core_event_subscribe(robohub_event_id id, other_callback *callback, void *user) {
    for (size_t i = 0; i < count; i++) {
        if (entries[i].id == id && entries[i].callback == callback && entries[i].user == user) {
            return ROBOHUB_OK;
        }
    }
    if (count == CAPACITY) {
        return ROBOHUB_ERR_NO_MEM;
    }
    entries[count++] = (entry){id, callback, user};
    return ROBOHUB_OK;
}

RoboHubError robohub_core_event_unsubscribe(robohub_event_id id, other_callback *callback, void *user) {
    for (size_t i = 0; i < count; i++) {
        if (entries[i].id == id && entries[i].callback == callback && entries[i].user == user) {
            memmove(&entries[i], &entries[i + 1], (--count - i) * sizeof *entries);
            return ROBOHUB_OK;
        }
    }
    return ROBOHUB_ERR_NOT_FOUND;
}

RoboHubError robohub_core_event_publish(robohub_event_id id, const void *payload, rh_size size) {
    return robohub_core_event_publish_with_tx(id, 0, payload, size);
}

RoboHubError robohub_core_event_publish_with_tx(robohub_event_id id, uint16_t tx_id, const void *payload, rh_size size) {
    entry snapshot[CAPACITY];
    memcpy(snapshot, entries, sizeof entries);
    void *copy = size > 0 ? memcpy(malloc(size), payload, size) : NULL;
    const uint16_t outer_tx = current_tx;
    current_tx = tx_id;
    for (size_t i = 0, end = count; i < end; i++) {
        if (snapshot[i].id == id) {
            snapshot[i].callback(id, copy, size, snapshot[i].user);
        }
    }
    current_tx = outer_tx;
    free(copy);
    return ROBOHUB_OK;
}

uint16_t robohub_core_event_current_tx(void) {
    return current_tx;
}

int robohub_core_event_subscribers(robohub_event_id id) {
    int found = 0;
    for (size_t i = 0; i < count; i++) {
        found += entries[i].id == id;
    }
    return found;
}
