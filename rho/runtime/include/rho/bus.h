/* What the default event bus offers beyond robohub/core/event.h.
 *
 * It holds RHO_BUS_MAX_SUBSCRIPTIONS subscriptions, over all ids, and answers
 * ROBOHUB_ERR_NO_MEM to one more. To change that, define the macro when
 * compiling bus.c. */
#ifndef RHO_BUS_H
#define RHO_BUS_H

#include "rho/lock.h"
#include "robohub/core/event.h"

#ifndef RHO_BUS_MAX_SUBSCRIPTIONS
#define RHO_BUS_MAX_SUBSCRIPTIONS 64
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Lets several tasks use the bus; call it before they start. The mutex must be
 * recursive, since it is held while handlers run and they may publish. */
void rho_bus_set_lock(const rho_lock *lock);

/* Take and release that lock, for code generated with --c-buffers static. Another bus must define these too. */
void rho_lock_for_buffers(void);
void rho_unlock_for_buffers(void);

#ifdef __cplusplus
}
#endif

#endif
