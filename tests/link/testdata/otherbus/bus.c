#include <stddef.h>

#include "robohub/core/event.h"

static struct place {
    robohub_core_event_handler handler; /* null in a free place */
    robohub_event_id id;
    void *user;
} places[16];

#define EACH(place) (struct place *place = places; place < places + sizeof places / sizeof *places; place++)

static uint16_t current_tx;
static RoboHubError recorded;

RoboHubError other_bus_take_error(void) {
    const RoboHubError error = recorded;
    recorded = ROBOHUB_OK;
    return error;
}

RoboHubError robohub_core_event_unsubscribe(robohub_event_id id, robohub_core_event_handler handler, void *user) {
    for EACH(place) {
        if (place->handler == handler && place->id == id && place->user == user) {
            place->handler = NULL;
        }
    }
    return ROBOHUB_OK;
}

RoboHubError robohub_core_event_subscribe(robohub_event_id id, robohub_core_event_handler handler, void *user) {
    struct place *vacant = NULL;
    for EACH(place) {
        if (place->handler == handler && place->id == id && place->user == user) {
            return ROBOHUB_OK;
        }
        if (!place->handler && !vacant) {
            vacant = place;
        }
    }
    if (!vacant) {
        return ROBOHUB_ERR_NO_MEM;
    }
    *vacant = (struct place){handler, id, user};
    return ROBOHUB_OK;
}

RoboHubError robohub_core_event_publish_with_tx(robohub_event_id id, uint16_t tx_id, const void *payload, rh_size size) {
    const uint16_t outer_tx = current_tx;
    current_tx = tx_id;
    for EACH(place) {
        const RoboHubError result = place->handler && place->id == id ? place->handler(id, payload, size, place->user) : ROBOHUB_OK;
        if (result != ROBOHUB_OK) {
            recorded = result;
        }
    }
    current_tx = outer_tx;
    return ROBOHUB_OK;
}

RoboHubError robohub_core_event_publish(robohub_event_id id, const void *payload, rh_size size) {
    return robohub_core_event_publish_with_tx(id, 0, payload, size);
}

uint16_t robohub_core_event_current_tx(void) {
    return current_tx;
}

uint32_t robohub_core_event_subscribers(robohub_event_id id) {
    uint32_t count = 0;
    for EACH(place) {
        count += place->handler && place->id == id;
    }
    return count;
}
