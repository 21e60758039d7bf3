/* How generated code and a channel work together on calls to the edge, and on transfers.
 * Generated code that has either holds a copy of this, and so links without a channel. */
#ifndef RHO_VALUE_OF_SERVICES
#define RHO_VALUE_OF_SERVICES

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "robohub/core/event.h"

struct rho_definition_for_channel;

typedef struct {
    uint16_t id, response_id, size;
    /* Serializes a request of that size, and returns whether it could. */
    bool (*write)(const void *message, uint8_t *out);
    /* Decodes the response if code is 0, or else any error, and runs the callback. */
    void (*listener)(int code, const uint8_t *in, size_t length, void (*callback)(void), void *user);
} rho_rpc_for_edge;

typedef RoboHubError rho_start_for_edge(const struct rho_definition_for_channel *rho_to, const rho_rpc_for_edge *rho_rpc_for_call, const void *request,
                                        void (*callback)(void), void *user, uint32_t rho_timeout_for_call);

enum { rho_begin_for_transfer, rho_piece_for_transfer, rho_finish_for_transfer, rho_abort_for_transfer };

/* The arguments of one of a transfer's callbacks. */
typedef struct {
    int tag;  /* which callback */
    int code; /* why it is aborted */
    uint16_t tx_id;
    const void *handler; /* the firmware's callbacks */
    void *user;
    const void *request;
    uint32_t count; /* the bytes before these */
    uint8_t *bytes;
    size_t size;
} rho_step_for_transfer;

/* Runs the callback, publishes any answer, and returns the callback's code. */
typedef int rho_run_for_transfer(rho_step_for_transfer *rho_to);

/* Begins a transfer for the call being dispatched. Returns 0, or the code with which to fail the call. */
typedef int rho_start_for_transfer(rho_run_for_transfer *callback, rho_step_for_transfer *rho_to, bool rho_download_for_transfer);

/* The one handler of an rpc with a transfer. */
typedef struct {
    const void *handler; /* null if there is none */
    void *user;
    rho_start_for_transfer *callback;
} rho_subscriber_for_transfer;

#endif
