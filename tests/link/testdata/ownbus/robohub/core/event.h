#pragma once

#include <stdint.h>

#include "robohub/core/error.h"

typedef uint16_t robohub_event_id;
typedef uint32_t rh_size;
typedef void other_callback(robohub_event_id, const void *, rh_size, void *);

RoboHubError robohub_core_event_subscribe(robohub_event_id, other_callback *, void *);
RoboHubError robohub_core_event_unsubscribe(robohub_event_id, other_callback *, void *);
RoboHubError robohub_core_event_publish(robohub_event_id, const void *, rh_size);
RoboHubError robohub_core_event_publish_with_tx(robohub_event_id, uint16_t, const void *, rh_size);
uint16_t robohub_core_event_current_tx(void);
int robohub_core_event_subscribers(robohub_event_id);
