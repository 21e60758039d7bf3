/* A stand-in for RoboHub's bus, whose handlers return a code. */
#pragma once

#include <stdint.h>

#include "error.h"

#define OTHER_BUS 1

#ifdef __cplusplus
extern "C" {
#endif

typedef uint16_t robohub_event_id;
typedef uint32_t rh_size;
typedef RoboHubError (*robohub_core_event_handler)(robohub_event_id, const void *, rh_size, void *);

RoboHubError robohub_core_event_subscribe(robohub_event_id, robohub_core_event_handler, void *);
RoboHubError robohub_core_event_unsubscribe(robohub_event_id, robohub_core_event_handler, void *);
RoboHubError robohub_core_event_publish(robohub_event_id, const void *, rh_size);
RoboHubError robohub_core_event_publish_with_tx(robohub_event_id, uint16_t, const void *, rh_size);
uint16_t robohub_core_event_current_tx(void);
uint32_t robohub_core_event_subscribers(robohub_event_id);

/* Returns the last error of a handler since it was last asked, or ROBOHUB_OK. */
RoboHubError other_bus_take_error(void);

#ifdef __cplusplus
}
#endif
