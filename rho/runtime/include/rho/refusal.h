/* How a channel tells a publisher, through the default bus, that its event did not go. It is for the runtime alone. */
#ifndef RHO_REFUSAL_H
#define RHO_REFUSAL_H

#include "robohub/core/event.h"

#ifdef __cplusplus
extern "C" {
#endif

/* From a handler: makes the dispatch under way return the error. */
void rho_bus_refuse(RoboHubError error);

#ifdef __cplusplus
}
#endif

#endif
