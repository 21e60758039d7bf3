/* The event bus interface of the RoboHub runtime.
 *
 * Dispatch is synchronous and in subscription order. A handler may publish,
 * subscribe and unsubscribe. */
#ifndef ROBOHUB_CORE_EVENT_H
#define ROBOHUB_CORE_EVENT_H

#include <stdint.h>

#include "robohub/core/error.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef uint16_t robohub_event_id;
typedef uint32_t rh_size;

/* The payload lives only until the handler returns. */
typedef void (*robohub_event_handler)(robohub_event_id id, const void *payload, rh_size size, void *user);

/* Subscribing the same id, handler and user twice is subscribing once. */
RoboHubError robohub_core_event_subscribe(robohub_event_id id, robohub_event_handler handler, void *user);
RoboHubError robohub_core_event_unsubscribe(robohub_event_id id, robohub_event_handler handler, void *user);

/* Publishes under tx_id 0, which means unsolicited. */
RoboHubError robohub_core_event_publish(robohub_event_id id, const void *payload, rh_size size);
RoboHubError robohub_core_event_publish_with_tx(robohub_event_id id, uint16_t tx_id, const void *payload, rh_size size);

/* The tx_id of the dispatch under way, or 0 outside one. */
uint16_t robohub_core_event_current_tx(void);

rh_size robohub_core_event_subscribers(robohub_event_id id);

#ifdef __cplusplus
}
#endif

#endif
