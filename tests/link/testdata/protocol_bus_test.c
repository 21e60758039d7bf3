/* The bus code of bus.rho, watched from the bus beneath it. */
#include "check.h"
#include "protocol_bus.h"

static HANDLER_RESULT watch(robohub_event_id id, const void *payload, rh_size size, void *user) {
    (void)user;
    log_event(id, robohub_core_event_current_tx(), payload, size);
    return HANDLED;
}

static void call(robohub_event_id id, const char *payload) {
    robohub_core_event_publish_with_tx(id, 9, payload, (rh_size)strlen(payload));
}

static uint8_t addends[] = {10, 20, 30, 40, 50};

static int add(const AddRequest *request, AddResponse *response, AddError *error) {
    assert(response->sum == 0 && response->untouched == 0 && error->limit == 0);
    if (request->value == 'p') {
        return RHO_PENDING;
    }
    if (request->value == 'n') {
        const AddRequest nested = {1};
        Add_publish_request(&nested);
    }
    response->sum = (uint8_t)(request->value + *(uint8_t *)Add_user());
    error->limit = 7;
    return request->value == 'e' ? 300 : ROBOHUB_OK;
}

static void test_answers(void) {
    assert(Add_subscribe(add, &addends[0]) == ROBOHUB_OK);
    call(3, "\x01\x05");
    EXPECT_LOG("4/9:010f00 ");
    call(3, "\x01\x05 and more");
    EXPECT_LOG("4/9:010f00 ");
    call(3, "\x01" "e");
    EXPECT_LOG("4095/9:012c0100000107 ");
    call(3, "\x02\x05");
    /* Neither a handler's own failure nor another version's request is an error of the bus. */
    EXPECT_RECORDED(ROBOHUB_OK);
    call(3, "\x01");
    EXPECT_RECORDED(ROBOHUB_ERR_PROTOCOL);
    call(3, "");
    EXPECT_RECORDED(ROBOHUB_ERR_PROTOCOL);
    EXPECT_LOG("4095/9:01f7ffffff 4095/9:01f7ffffff 4095/9:01f7ffffff ");
}

static void test_later_answers(void) {
    const AddResponse response = {1, 2};
    const AddError error = {3};
    call(3, "\x01p");
    EXPECT_LOG("4095/9: ");
    assert(Add_respond(9, &response) == ROBOHUB_OK && Add_fail(9, ROBOHUB_ERR_BUSY, &error) == ROBOHUB_OK);
    assert(Derived_fail(8, 1) == ROBOHUB_OK && Add_publish_response(&response) == ROBOHUB_OK);
    EXPECT_LOG("4/9:010102 4095/9:01faffffff0103 4095/8:0101000000 4/0:010102 ");
    assert(Add_fail(9, ROBOHUB_OK, &error) == ROBOHUB_ERR_INVALID_ARG);
    assert(Derived_fail(9, RHO_PENDING) == ROBOHUB_ERR_INVALID_ARG);
}

static void test_a_handler_publishes_and_keeps_its_user(void) {
    assert(Add_subscribe(add, &addends[1]) == ROBOHUB_OK);
    call(3, "\x01n");
    EXPECT_LOG("4/0:010b00 4/0:011500 4/9:017800 4/0:010b00 4/0:011500 4/9:018200 ");
    assert(Add_user() == NULL);
}

static void test_the_table(void) {
    for (size_t i = 0; i < 4; i++) {
        assert(Add_subscribe(add, &addends[i]) == ROBOHUB_OK);
    }
    assert(Add_subscribe(add, &addends[4]) == ROBOHUB_ERR_NO_MEM);
    assert(Add_unsubscribe(add, &addends[4]) == ROBOHUB_ERR_NOT_FOUND);
    assert(Add_unsubscribe(add, &addends[1]) == ROBOHUB_OK);
    assert(Add_subscribe(add, &addends[4]) == ROBOHUB_OK);
    call(3, "\x01\x01");
#ifdef OTHER_BUS
    /* There a new subscription takes the turn of the one whose place it took. */
    EXPECT_LOG("4/9:010b00 4/9:013300 4/9:011f00 4/9:012900 ");
#else
    EXPECT_LOG("4/9:010b00 4/9:011f00 4/9:012900 4/9:013300 ");
#endif
}

static int overfill(const ListRequest *request, ListResponse *response) {
    (void)request;
    response->items.count = 2;
    return ROBOHUB_OK;
}

static void test_a_response_that_cannot_be_written(void) {
    List_subscribe(overfill, NULL);
    call(5, "\x01");
    EXPECT_LOG("4095/9:01ffffffff ");
    EXPECT_RECORDED(ROBOHUB_ERR_FAIL);
}

static void on_narrow(const Narrow *message, void *user) {
    LOG("%s=%u ", (const char *)user, message->value);
}

static void on_wide(const Wide *message, void *user) {
    LOG("%s=%u ", (const char *)user, message->value);
}

static void on_alone(const Alone *message, void *user) {
    LOG("%s=%u ", (const char *)user, message->value);
    const Narrow narrow = {message->value};
    Narrow_publish(&narrow);
}

static void on_sum(const AddResponse *response, void *user) {
    (void)user;
    LOG("sum=%u/%u ", response->sum, robohub_core_event_current_tx());
}

static void test_listeners(void) {
    static char narrow[] = "narrow", wide[] = "wide", alone[] = "alone";
    Narrow_subscribe(on_narrow, narrow);
    Wide_subscribe(on_wide, wide);
    Alone_subscribe(on_alone, alone);
    call(1, "\x01\x02");
    call(1, "\x01\x02\x01");
    call(1, "\x02\x02");
    EXPECT_LOG("1/9:0102 narrow=2 1/9:010201 wide=258 1/9:0202 ");
    EXPECT_RECORDED(ROBOHUB_OK);
    call(2, "\x01");
    EXPECT_RECORDED(ROBOHUB_ERR_PROTOCOL);
    call(2, "\x01\x03 and more");
    EXPECT_LOG("alone=3 1/0:0103 narrow=3 ");
    assert(Alone_unsubscribe(on_alone, alone) == ROBOHUB_OK);
    call(2, "\x01\x03");

    const AddResponse response = {5, 0};
    AddResponse_subscribe(on_sum, NULL);
    Add_respond(7, &response);
    EXPECT_LOG("4/7:010500 sum=5/7 ");
}

static void test_null_arguments(void) {
    const RoboHubError results[] = {
        Add_subscribe(NULL, NULL), Add_unsubscribe(NULL, NULL), Add_publish_request(NULL), Add_publish_response(NULL),
        Add_respond(1, NULL),      Add_fail(1, 1, NULL),        Alone_publish(NULL),       Alone_subscribe(NULL, NULL),
    };
    for (size_t i = 0; i < sizeof results / sizeof *results; i++) {
        assert(results[i] == ROBOHUB_ERR_INVALID_ARG);
    }
    EXPECT_LOG("");
}

static void test_the_ids(void) {
    for (const rho_link_id *row = RHO_LINK_IDS; row; row = row->next) {
        LOG("%u,%u ", row->id, row->response_id);
    }
    EXPECT_LOG("3,4 5,6 20108,20109 1,0 1,0 2,0 ");
}

/* An argument says that the build was to use the other bus. */
int main(int argc, char **argv) {
    (void)argv;
#ifndef OTHER_BUS
    assert(argc == 1);
#endif
    (void)argc;
    robohub_core_event_subscribe(1, watch, NULL);
    robohub_core_event_subscribe(4, watch, NULL);
    robohub_core_event_subscribe(0xFFF, watch, NULL);
    test_answers();
    test_later_answers();
    test_a_handler_publishes_and_keeps_its_user();
    test_the_table();
    test_a_response_that_cannot_be_written();
    test_listeners();
    test_null_arguments();
    test_the_ids();
    return 0;
}
