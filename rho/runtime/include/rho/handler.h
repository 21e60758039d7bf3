/* Lets one handler suit either kind of bus. */
#ifndef RHO_HANDLER_H
#define RHO_HANDLER_H

#include "robohub/core/event.h"

/* What a handler on the bus returns: a RoboHubError on RoboHub's, and nothing
 * on ours. No macro tells the two apart, so the compiler is asked. A handler
 * starts with RHO_BUS_HANDLER and leaves by RHO_BUS_RETURN. */
#ifdef __GNUC__
typedef RoboHubError rho_recording_subscribe(robohub_event_id, RoboHubError (*)(robohub_event_id, const void *, rh_size, void *), void *);
#ifdef __cplusplus
extern "C++" RoboHubError rho_bus_result_of(rho_recording_subscribe *);
extern "C++" void rho_bus_result_of(...);
typedef __typeof__(rho_bus_result_of(robohub_core_event_subscribe)) rho_bus_result;
#else
typedef __typeof__(__builtin_choose_expr(__builtin_types_compatible_p(__typeof__(robohub_core_event_subscribe), rho_recording_subscribe),
                                         (RoboHubError)0, (void)0)) rho_bus_result;
#endif
#define RHO_BUS_HANDLER __extension__ static rho_bus_result
#define RHO_BUS_RETURN(rho_code) return (rho_bus_result)(rho_code)
#else
typedef void rho_bus_result;
#define RHO_BUS_HANDLER static void
#define RHO_BUS_RETURN(rho_code) do { (void)(rho_code); return; } while (0)
#endif

#endif
