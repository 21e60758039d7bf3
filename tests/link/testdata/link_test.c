/* The link's rules, with handlers straight on the bus. */
#include "check.h"
#include "rho/link.h"
#include "robohub/core/event.h"

enum { NEWS = 1, REQUEST = 2, RESPONSE = 3, BUS_ONLY = 4, UNKNOWN = 5, MAX_WIRE_SIZE = 4 };

#define NOT_FOUND "4095/9:01f9ffffff "
#define FAILURE(code) "\x01" code "\xff\xff\xff"

static bool write_succeeds = true;

static bool log_frame(const uint8_t *bytes, size_t size, void *user) {
    (void)user;
    uint8_t buffer[64];
    rho_unframer unframer;
    rho_frame frame;
    rho_unframer_init(&unframer, buffer, sizeof buffer);
    assert(bytes[0] == 0 && rho_unframer_feed(&unframer, &bytes, &size, &frame) && size == 0);
    log_event(frame.msg_id, frame.tx_id, frame.payload, frame.size);
    return write_succeeds;
}

static const rho_link_id ids[] = {{NEWS, 0, &ids[1]}, {REQUEST, RESPONSE, NULL}};
static uint8_t queue[32], rx[RHO_LINK_RX_SIZE(MAX_WIRE_SIZE)], tx[RHO_LINK_TX_SIZE(MAX_WIRE_SIZE)];
static const rho_link_config config = {ids, log_frame, NULL, queue, sizeof queue, rx, sizeof rx, tx, sizeof tx, NULL};
static rho_link link;

static void feed(uint16_t msg_id, uint16_t tx_id, const char *payload) {
    const rho_frame frame = {msg_id, tx_id, (uint16_t)strlen(payload), (const uint8_t *)payload};
    uint8_t bytes[32];
    const size_t size = rho_frame_encode(&frame, bytes, sizeof bytes);
    assert(rho_link_feed(&link, bytes, size) == size);
}

static void receive(uint16_t msg_id, uint16_t tx_id, const char *payload) {
    feed(msg_id, tx_id, payload);
    rho_link_poll(&link);
}

/* What the handler publishes under the tx_id of its event. */
typedef struct {
    uint16_t id;
    const char *payload;
} reaction;

static HANDLER_RESULT react(robohub_event_id id, const void *payload, rh_size size, void *user) {
    (void)id, (void)payload, (void)size;
    reaction *next = (reaction *)user;
    while (next->id != 0) {
        const uint16_t next_id = next->id;
        const char *text = next->payload;
        next++->id = 0;
        robohub_core_event_publish_with_tx(next_id, robohub_core_event_current_tx(), text, (rh_size)strlen(text));
    }
    return HANDLED;
}

static void test_calls(void) {
    struct {
        uint16_t id, tx_id;
        reaction reactions[3];
        const char *sent;
    } cases[] = {
        {REQUEST, 9, {{RESPONSE, "b"}}, "3/9:62 "},
        {REQUEST, 9, {{0xFFF, FAILURE("\xfa")}}, "4095/9:01faffffff "},
        {REQUEST, 9, {{0xFFF, ""}}, ""},
        {REQUEST, 9, {{0, NULL}}, NOT_FOUND},
        {REQUEST, 9, {{NEWS, "b"}}, "1/9:62 " NOT_FOUND},
        {REQUEST, 9, {{RESPONSE, "far too long"}}, "4095/9:01fcffffff "},
        {REQUEST, 9, {{0xFFF, FAILURE("\xf7")}, {0xFFF, FAILURE("\xf7")}}, "4095/9:01f7ffffff "},
        {REQUEST, 9, {{0xFFF, FAILURE("\xf7")}, {RESPONSE, "b"}}, "3/9:62 "},
        {REQUEST, 9, {{0xFFF, ""}, {0xFFF, FAILURE("\xf7")}}, ""},
        {REQUEST, 0, {{RESPONSE, "b"}, {0xFFF, FAILURE("\xfa")}}, ""},
        {REQUEST, 0, {{0, NULL}}, ""},
        {RESPONSE, 9, {{0, NULL}}, ""},
        {BUS_ONLY, 9, {{0, NULL}}, ""},
        {NEWS, 9, {{0, NULL}}, ""},
        {NEWS, 0, {{NEWS, "a"}}, "1/0:61 "},
        {NEWS, 0, {{NEWS, "b"}}, "1/0:62 "},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        robohub_core_event_subscribe(cases[i].id, react, cases[i].reactions);
        receive(cases[i].id, cases[i].tx_id, "a");
        expect_log(cases[i].sent, (int)i);
        robohub_core_event_unsubscribe(cases[i].id, react, cases[i].reactions);
    }
}

static void test_frames_that_nothing_takes(void) {
    receive(REQUEST, 9, "");
    receive(UNKNOWN, 9, "");
    EXPECT_LOG(NOT_FOUND NOT_FOUND);
    receive(UNKNOWN, 0, "");
    receive(RESPONSE, 9, "");
    receive(0xFFF, 9, FAILURE("\xf9"));
    receive(0xFFF, 9, FAILURE("\xf7"));
    receive(REQUEST, 9, "0123456789");
    EXPECT_LOG("");
    assert(link.unframer.dropped == 1);
}

static void test_publishing(void) {
    static const uint8_t huge[0x10001] = {0};
    link.unsent = 0;
    EXPECT_RECORDED(ROBOHUB_ERR_FAIL); /* for the response that was too long */
    robohub_core_event_publish(NEWS, "a", 1);
    robohub_core_event_publish(BUS_ONLY, "a", 1);
    robohub_core_event_publish(0xFFF, FAILURE("\xfa"), 5);
    robohub_core_event_publish_with_tx(RESPONSE, 8, "a", 1);
    EXPECT_LOG("1/0:61 3/8:61 ");
    EXPECT_RECORDED(ROBOHUB_OK);
    robohub_core_event_publish(NEWS, huge, sizeof huge);
    robohub_core_event_publish_with_tx(REQUEST, 8, huge, 100);
    write_succeeds = false;
    robohub_core_event_publish_with_tx(RESPONSE, 8, "a", 1);
    write_succeeds = true;
    EXPECT_LOG("3/8:61 ");
    assert(link.unsent == 3);
    EXPECT_RECORDED(ROBOHUB_ERR_FAIL);
}

static HANDLER_RESULT poll_again(robohub_event_id id, const void *payload, rh_size size, void *user) {
    (void)user;
    rho_link_poll(&link);
    log_event(id, 0, payload, size);
    return HANDLED;
}

static void test_queue(void) {
    robohub_core_event_subscribe(BUS_ONLY, poll_again, NULL);
    feed(BUS_ONLY, 0, "a");
    feed(BUS_ONLY, 0, "b");
    EXPECT_LOG("");
    rho_link_poll(&link);
    EXPECT_LOG("4/0:61 4/0:62 ");

    const uint8_t zeros[40] = {0};
    assert(rho_link_feed(&link, zeros, sizeof zeros) == 31 && link.lost == 9);
    rho_link_poll(&link);
    receive(BUS_ONLY, 0, "c");
    EXPECT_LOG("4/0:63 ");
}

static void test_a_failure_with_the_largest_error(void) {
    robohub_core_event_subscribe(0xFFF, poll_again, NULL);
    receive(0xFFF, 9, FAILURE("\xfa") "1234");
    EXPECT_LOG("4095/0:01faffffff31323334 ");
}

int main(void) {
    rho_link_config small = config;
    small.tx_size = RHO_LINK_TX_SIZE(0) - 1;
    assert(rho_link_init(&link, &small) == ROBOHUB_ERR_INVALID_ARG);
    assert(rho_link_init(&link, NULL) == ROBOHUB_ERR_INVALID_ARG);
    /* A buffer sized by hand need have no room for a failure. */
    small = config;
    small.rx_size = RHO_UNFRAMER_SIZE(0);
    assert(rho_link_init(&link, &small) == ROBOHUB_OK);
    memset(&link, 0xAA, sizeof link);
    assert(rho_link_init(&link, &config) == ROBOHUB_OK);
    test_calls();
    test_frames_that_nothing_takes();
    test_publishing();
    test_queue();
    test_a_failure_with_the_largest_error();
    return 0;
}
