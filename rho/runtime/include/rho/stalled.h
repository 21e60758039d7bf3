/* How the default bus counts the events that a link had no room to subscribe
 * to. It is for the runtime alone. */
#ifndef RHO_STALLED_H
#define RHO_STALLED_H

#include "rho/link.h"

/* The last link that found the bus full. Both define it, since firmware may lack either. */
#ifdef RHO_WEAK
extern rho_link *rho_stalled_link;
RHO_WEAK rho_link *rho_stalled_link;
#else
static rho_link *rho_stalled_link;
#endif

#endif
