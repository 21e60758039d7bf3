/* The bus code of grown.rho, watched from the bus beneath it. */
#include <stdlib.h>

#include "check.h"
#include "protocol_bus.h"

static HANDLER_RESULT watch(robohub_event_id id, const void *payload, rh_size size, void *user) {
    (void)user;
    log_event(id, robohub_core_event_current_tx(), payload, size);
    return HANDLED;
}

/* The payload has a block of its own, so that the sanitizer sees a read past its end. */
static void publish(robohub_event_id id, const char *payload, size_t size) {
    void *exact = memcpy(malloc(size), payload, size);
    robohub_core_event_publish_with_tx(id, 9, exact, (rh_size)size);
    free(exact);
}

#define CALL(payload) publish(0x20, payload, sizeof payload - 1)
#define INVALID_ARG "4095/9:01feffffff "
#define PROTOCOL "4095/9:01f7ffffff "

static int set(const SetRequest *request, SetResponse *response, SetError *error) {
    (void)error;
    LOG("set(%d,%d) ", request->level, request->hold.present ? request->hold.value : -1);
    response->ramp_ms = request->ramp_ms;
    return request->level == 9 ? 300 : ROBOHUB_OK;
}

static void test_short_requests(void) {
    CALL("\x01\x05");
    EXPECT_LOG("set(5,-1) 33/9:01020107 ");
    CALL("\x01\x05\x03\x04");
    EXPECT_LOG("set(5,-1) 33/9:01030407 ");
    CALL("\x01\x05\x03\x04\x01\x06");
    EXPECT_LOG("set(5,6) 33/9:01030407 ");
    CALL("\x01");
    CALL("\x01\x05\x03");
    CALL("\x01\x05\x03\x04\x01");
    CALL("\x01\x05\x03\x04\x02\x06");
    EXPECT_LOG(PROTOCOL PROTOCOL PROTOCOL PROTOCOL);
    EXPECT_RECORDED(ROBOHUB_ERR_PROTOCOL);
}

static void test_an_error_starts_with_its_defaults(void) {
    CALL("\x01\x09");
    EXPECT_LOG("set(9,-1) 4095/9:012c0100000105 ");
}

static void test_a_request_out_of_range_reaches_no_handler(void) {
    CALL("\x01\x00");
    CALL("\x01\x0a");
    CALL("\x01\x05\x01\x70");
    EXPECT_LOG(INVALID_ARG INVALID_ARG INVALID_ARG);
    EXPECT_RECORDED(ROBOHUB_OK);

    SetRequest request;
    SetRequest_init(&request);
    assert(Set_publish_request(&request) == ROBOHUB_ERR_INVALID_ARG && Set_publish_request(NULL) == ROBOHUB_ERR_INVALID_ARG);
    EXPECT_LOG("");
    request.level = 1;
    assert(Set_publish_request(&request) == ROBOHUB_OK);
    EXPECT_LOG("set(1,-1) 33/0:01020107 ");
}

static void hear(const Status *status, void *user) {
    (void)user;
    LOG("%d,%s ", status->limit, status->name);
}

static void test_a_listener_takes_short_messages_and_any_number(void) {
    static const char wire[] = "\x01\x01" "\0\0" "\0\0\0\0\0\0" "\0\0\0\0\0\0\0" "\0\0\0" "\xff\0";
    assert(Status_subscribe(hear, NULL) == ROBOHUB_OK);
    publish(0x10, wire, 20);
    publish(0x10, wire, 21);
    publish(0x10, wire, 22);
    EXPECT_LOG("80,ab 255,ab ");
}

int main(void) {
    robohub_core_event_subscribe(0x21, watch, NULL);
    robohub_core_event_subscribe(0xFFF, watch, NULL);
    assert(Set_subscribe(set, NULL) == ROBOHUB_OK);
    test_short_requests();
    test_an_error_starts_with_its_defaults();
    test_a_request_out_of_range_reaches_no_handler();
    test_a_listener_takes_short_messages_and_any_number();
    return 0;
}
