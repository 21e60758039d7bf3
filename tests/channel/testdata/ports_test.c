/* One firmware with three channels, frame by frame. */
#include "protocol_bus.h"
#include "wire.h"

static line usb_line, radio_line, dma_line;
static unsigned wakes;

static void wake(void *user) {
    (void)user;
    wakes++;
}

RHO_CHANNEL_DEFINE_WITH(usb, PORTS_V1_MAX_LINK_SIZE, RHO_EDGE_CALLS(2), .write = write_line, .user = &usb_line);
RHO_CHANNEL_ONLY(public_ids, ECHO_REQUEST_EVENT_ID, SAMPLE_EVENT_ID);
RHO_CHANNEL_DEFINE_WITH(radio, PORTS_V1_MAX_LINK_SIZE, RHO_SLOTS(1), .write = write_line, .user = &radio_line, .only = public_ids, .quiet = true);
RHO_CHANNEL_ONLY(dma_ids, ECHO_REQUEST_EVENT_ID, SECRET_EVENT_ID);
RHO_CHANNEL_DEFINE_WITH(dma, PORTS_V1_MAX_LINK_SIZE, RHO_SEND_QUEUE(64), .wake = wake, .only = dma_ids);

static uint32_t now_ms = 0xFFFFFE00;
static unsigned runs, samples;
static uint16_t last_tx;
static rho_channel *last_caller;

static int echo(const EchoRequest *request, EchoResponse *response) {
    runs++;
    last_tx = robohub_core_event_current_tx();
    last_caller = rho_channel_caller();
    response->value = request->value;
    return request->later ? RHO_PENDING : ROBOHUB_OK;
}

static int unlock(const UnlockRequest *request, UnlockResponse *response) {
    runs++;
    response->key = request->pin;
    return ROBOHUB_OK;
}

static void on_sample(const Sample *sample, void *user) {
    (void)sample, (void)user;
    samples++;
    last_caller = rho_channel_caller();
}

static void host(rho_channel *channel, const char *frame) {
    feed(channel, frame);
    rho_channel_poll(channel, now_ms);
}

static void pass(rho_channel *channel, uint32_t ms) {
    rho_channel_poll(channel, now_ms += ms);
}

static RoboHubError respond(uint16_t tx_id, uint8_t value) {
    return Echo_respond(tx_id, &(EchoResponse){value});
}

static void test_boot_and_sleep(void) {
    assert(rho_channel_sleep_ms(&usb, now_ms) == 0);
    pass(&usb, 0);
    pass(&radio, 0);
    EXPECT(&radio_line, "0/0:8100000000 ");
    EXPECT(&usb_line, "0/0:8100000000 ");
    assert(rho_channel_sleep_ms(&usb, now_ms + 400) == 600 && rho_channel_sleep_ms(&radio, now_ms) == RHO_FOREVER);
    pass(&usb, 999);
    EXPECT(&usb_line, "");
    pass(&usb, 1);
    pass(&radio, 0);
    EXPECT(&usb_line, "0/0:8100000000 ");
    EXPECT(&radio_line, "");

    /* An answer to a call from before a reset prompts nothing. */
    host(&usb, "341/1:010900000000000000");
    EXPECT(&usb_line, "");

    /* Before a greeting nothing runs, and announcements are spaced. */
    host(&usb, "310/1:010500");
    host(&usb, "310/1:010500");
    EXPECT(&usb_line, "0/0:8100000000 ");
    assert(runs == 0 && rho_channel_sleep_ms(&usb, now_ms) == 100);

    feed(&usb, "0/0:010700000001");
    assert(rho_channel_sleep_ms(&usb, now_ms) == 0);
    pass(&usb, 0);
    host(&radio, "0/0:010800000001");
    EXPECT(&usb_line, "0/0:8107000000 ");
    EXPECT(&radio_line, "0/0:8108000000 ");
    assert(rho_channel_sleep_ms(&usb, now_ms) == RHO_FOREVER);
}

static void test_an_answer_goes_to_its_caller_alone(void) {
    host(&usb, "310/1:010500");
    host(&usb, "310/1:010500");
    assert(runs == 1 && last_caller == &usb && rho_channel_counters(&usb)->repeats == 1);
    EXPECT(&usb_line, "311/1:0105 311/1:0105 ");

    /* Both hosts use one tx_id, and are answered later, in the other order. */
    host(&usb, "310/2:010001");
    const uint16_t for_usb = last_tx;
    host(&radio, "310/2:010001");
    assert(last_caller == &radio && rho_channel_of(for_usb) == &usb && rho_channel_caller() == NULL);
    EXPECT(&usb_line, "0/2:840120 ");
    EXPECT(&radio_line, "0/2:840140 ");
    assert(respond(last_tx, 0xAA) == ROBOHUB_OK && Echo_fail(for_usb, ROBOHUB_ERR_BUSY) == ROBOHUB_OK);
    EXPECT(&radio_line, "311/2:01aa ");
    EXPECT(&usb_line, "fff/2:01faffffff ");

    /* A call whose slot was taken is answered as LATE, but not to a later host. */
    host(&radio, "310/3:010001");
    const uint16_t yielded = last_tx;
    host(&radio, "310/4:010001");
    assert(respond(yielded, 1) == ROBOHUB_OK);
    host(&radio, "0/0:010900000001");
    assert(respond(last_tx, 2) == ROBOHUB_OK);
    EXPECT(&radio_line, "0/3:840240 0/4:840340 0/0:85024011030101 0/0:8109000000 ");
    EXPECT(&usb_line, "");
}

static void test_a_port_offers_only_what_it_lists(void) {
    runs = 0;
    host(&radio, "320/1:0142");
    assert(runs == 0);
    EXPECT(&radio_line, "fff/1:01f9ffffff ");
    host(&radio, "320/0:0142");
    assert(runs == 0);
    host(&usb, "320/3:0142");
    EXPECT(&usb_line, "321/3:0142 ");

    assert(Secret_publish(&(Secret){7}) == ROBOHUB_OK && Sample_publish(&(Sample){1, 2}) == ROBOHUB_OK);
    assert(samples == 1 && last_caller == NULL);
    EXPECT(&usb_line, "302/0:0107 301/0:010102000000 ");
    EXPECT(&radio_line, "301/0:010102000000 ");

    /* Neither an event that came in, nor the answer to a request that wants none, is sent on. */
    host(&radio, "301/0:010102000000");
    assert(samples == 2 && last_caller == &radio);
    host(&usb, "310/0:010500");
    assert(runs == 2);
    EXPECT(&usb_line, "");
    EXPECT(&radio_line, "");
}

static void test_a_publisher_hears_of_a_refusal(void) {
    usb_line.refuses = true;
    const RoboHubError result = Secret_publish(&(Secret){7});
    usb_line.refuses = false;
    assert(rho_channel_counters(&usb)->unsent == 1);
#ifndef OTHER_BUS
    assert(result == ROBOHUB_ERR_IO);
#endif
    (void)result;
}

static char outcomes[256];

static void on_time(int code, const GetTimeResponse *response, const GetTimeError *error, void *user) {
    sprintf(outcomes + strlen(outcomes), "%s %d %d %d,", (const char *)user, code, response ? (int)response->unix_ms : -1, error ? error->reason : -1);
}

static RoboHubError ask(char *name, uint8_t zone) {
    const GetTimeRequest request = {zone};
    return GetTime_call(&usb, &request, on_time, name, 250);
}

static void test_each_call_to_the_edge_ends_once(void) {
    assert(ask("far", 25) == ROBOHUB_ERR_INVALID_ARG && ask("a", 1) == ROBOHUB_OK && ask("b", 2) == ROBOHUB_OK && ask("c", 3) == ROBOHUB_ERR_BUSY);
    assert(rho_channel_sleep_ms(&usb, now_ms) == 0);
    pass(&usb, 0);
    assert(rho_channel_sleep_ms(&usb, now_ms) == 100);
    host(&usb, "340/1:0101");
    host(&usb, "341/1:010900000000000000");
    host(&usb, "341/1:010900000000000000");
    pass(&usb, 100);
    host(&usb, "fff/2001:01ffffffff0133");
    EXPECT(&usb_line, "340/1:0101 340/2001:0102 340/2001:0102 ");

    assert(ask("d", 4) == ROBOHUB_OK && ask("e", 5) == ROBOHUB_OK);
    pass(&usb, 0);
    host(&usb, "341/2:01");
    pass(&usb, 250);
    host(&usb, "341/2002:010900000000000000");
    assert(ask("f", 6) == ROBOHUB_OK);
    pass(&usb, 0);
    host(&usb, "0/0:010a00000001");
    EXPECT(&usb_line, "340/2:0104 340/2002:0105 340/3:0106 0/0:810a000000 ");
    assert(strcmp(outcomes, "a 0 9 -1,b -1 -1 51,d -9 -1 -1,e -3 -1 -1,f -10 -1 -1,") == 0);
    EXPECT(&radio_line, "");
}

/* Returns how many frames the line took. Their seq counts them as they go, whatever the order in which they were queued. */
static unsigned drain(void) {
    static uint8_t seq;
    unsigned frames = 0;
    size_t size;
    for (const uint8_t *frame; (frame = rho_channel_take(&dma, &size)) != NULL; frames++) {
        write_line(frame, size, &dma_line);
        assert(dma_line.seq == seq++ % 64);
    }
    return frames;
}

static void test_answers_pass_a_full_queue(void) {
    assert(rho_channel_init(&dma) == ROBOHUB_OK);
    host(&dma, "0/0:010b00000001");
    drain();
    EXPECT(&dma_line, "0/0:8100000000 0/0:810b000000 ");

    wakes = 0;
    unsigned accepted = 0;
    RoboHubError result;
    while ((result = Secret_publish(&(Secret){(uint8_t)accepted})) == ROBOHUB_OK && rho_channel_counters(&dma)->unsent == 0) {
        accepted++;
    }
#ifndef OTHER_BUS
    assert(result == ROBOHUB_ERR_BUSY);
#endif
    assert(accepted >= 2 && wakes == accepted);
    host(&dma, "310/1:010500");
    assert(drain() == accepted + 1 && strncmp(dma_line.log, "311/1:0105 302/0:0100 302/0:0101 ", 33) == 0);
    dma_line.log[0] = 0;
}

static void test_an_answer_waits_for_room(void) {
    host(&dma, "310/2:010001");
    const uint16_t yielded = last_tx;
    host(&dma, "310/3:010001");
    drain();
    dma_line.log[0] = 0;
    while (rho_channel_counters(&dma)->unsent == 1) {
        respond(yielded, 1);
    }
#ifndef OTHER_BUS
    assert(respond(yielded, 1) == ROBOHUB_ERR_BUSY);
#endif
    /* The host takes the slot while its answer waits, and so will not ask for that again. */
    assert(respond(last_tx, 0x77) == ROBOHUB_OK && rho_channel_sleep_ms(&dma, now_ms) == 1);
    host(&dma, "310/4:010500");
    drain();
    assert(strstr(dma_line.log, "311/") == NULL);
    dma_line.log[0] = 0;
    pass(&dma, 1);
    drain();
    EXPECT(&dma_line, "311/3:0177 311/4:0105 ");
    assert(rho_channel_sleep_ms(&dma, now_ms) == RHO_FOREVER);
}

int main(void) {
    assert(rho_channel_init(&usb) == ROBOHUB_OK && rho_channel_init(&radio) == ROBOHUB_OK);
    assert(Echo_subscribe(echo, NULL) == ROBOHUB_OK && Unlock_subscribe(unlock, NULL) == ROBOHUB_OK && Sample_subscribe(on_sample, NULL) == ROBOHUB_OK);
    test_boot_and_sleep();
    test_an_answer_goes_to_its_caller_alone();
    test_a_port_offers_only_what_it_lists();
    test_a_publisher_hears_of_a_refusal();
    test_each_call_to_the_edge_ends_once();
    test_answers_pass_a_full_queue();
    test_an_answer_waits_for_room();
    return 0;
}
