/* A node of any schema. Each message that it sends or gets goes through its generated struct. */
#include <assert.h>
#include <string.h>

#include "protocol_bus.h"
#include "host.h"
#include "subjects.h"

RHO_CHANNEL_DEFINE(uart, FLEET_V1_MAX_LINK_SIZE, host_write);

static OrderRequest order;
static ReportResponse seen;

#define TAKE(Type, message) seen.size = (uint16_t)Type##_serialize(message, seen.wire, sizeof seen.wire)
#define GIVE(Type, message) assert(Type##_deserialize(order.wire, order.size, message))

/* An rpc is WITH or WITHOUT an error block. */
#define WITH(...) __VA_ARGS__
#define WITHOUT(...)

#define ANSWER(N, HAS)                    \
    if (order.fails) {                    \
        HAS(GIVE(N##Error, error);)       \
        return ROBOHUB_ERR_IO;            \
    }                                     \
    GIVE(N##Response, response);          \
    return ROBOHUB_OK;

#define NODE_CALL(N, HAS)                                                                         \
    static int on##N(const N##Request *request, N##Response *response HAS(, N##Error *error)) {   \
        seen.runs++, TAKE(N##Request, request);                                                   \
        ANSWER(N, HAS)                                                                            \
    }                                                                                             \
    static void start##N(void) { assert(N##_subscribe(on##N, NULL) == ROBOHUB_OK); }              \
    static void act##N(void) {}

/* A transfer's data is five bytes. */
#define TRANSFER(N, HAS, Bytes, Size, move)                                                                          \
    static int begin##N(uint16_t tx_id, const N##Request *request HAS(, N##Error *error), void *user) {              \
        seen.runs++, TAKE(N##Request, request);                                                                      \
        return ROBOHUB_OK;                                                                                           \
    }                                                                                                                \
    static int piece##N(uint16_t tx_id, uint32_t offset, Bytes bytes, Size size HAS(, N##Error *error), void *user) { \
        move;                                                                                                        \
        return ROBOHUB_OK;                                                                                           \
    }                                                                                                                \
    static int finish##N(uint16_t tx_id, N##Response *response HAS(, N##Error *error), void *user) { ANSWER(N, HAS) } \
    static const N##_handler on##N = {begin##N, piece##N, finish##N, NULL};                                          \
    static void start##N(void) { assert(N##_subscribe(&on##N, NULL) == ROBOHUB_OK); }                                \
    static void act##N(void) {}

#define UPLOAD(N, HAS) TRANSFER(N, HAS, const uint8_t *, size_t, assert(size == 5 && memcmp(bytes, "bytes", size) == 0))
#define DOWNLOAD(N, HAS) TRANSFER(N, HAS, uint8_t *, size_t *, memcpy(bytes, "bytes", *size = offset ? 0 : 5))

#define EDGE_CALL(N, HAS)                                                                                  \
    static void on##N(int code, const N##Response *response HAS(, const N##Error *error), void *user) {    \
        seen.runs++, seen.code = code;                                                                     \
        if (response) TAKE(N##Response, response);                                                         \
        HAS(if (error) TAKE(N##Error, error);)                                                             \
    }                                                                                                      \
    static void start##N(void) {}                                                                          \
    static void act##N(void) {                                                                             \
        static N##Request request;                                                                         \
        GIVE(N##Request, &request);                                                                        \
        assert(N##_call(&uart, &request, on##N, NULL, 600000) == ROBOHUB_OK);                              \
    }

#define NODE_EVENT(N, HAS)                           \
    static void start##N(void) {}                    \
    static void act##N(void) {                       \
        static N event;                              \
        GIVE(N, &event);                             \
        assert(N##_publish(&event) == ROBOHUB_OK);   \
    }

#define EDGE_EVENT(N, HAS)                                                           \
    static void on##N(const N *event, void *user) { seen.runs++, TAKE(N, event); }   \
    static void start##N(void) { assert(N##_subscribe(on##N, NULL) == ROBOHUB_OK); } \
    static void act##N(void) {}

#define DEFINE(KIND, number, N, HAS) KIND(N, HAS)
SUBJECTS(DEFINE)

static int on_order(const OrderRequest *request, OrderResponse *response) {
    order = *request;
    memset(&seen, 0, sizeof seen);
#define ACT(KIND, number, N, HAS) if (order.subject == number) act##N();
    SUBJECTS(ACT)
    return ROBOHUB_OK;
}

static int on_report(const ReportRequest *request, ReportResponse *response) {
    *response = seen;
    return ROBOHUB_OK;
}

int main(void) {
    assert(rho_channel_init(&uart) == ROBOHUB_OK);
    assert(Order_subscribe(on_order, NULL) == ROBOHUB_OK && Report_subscribe(on_report, NULL) == ROBOHUB_OK);
#define START(KIND, number, N, HAS) start##N();
    SUBJECTS(START)
    while (host_poll(&uart, 1000)) {}
    return 0;
}
