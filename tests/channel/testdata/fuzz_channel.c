/* Gives a channel with every part any input. Most of it goes in good frames, which a fuzzer could not make.
 *
 * The input is steps: a kind, an argument, a size, and that many bytes. */
#include <assert.h>

#include "protocol_bus.h"
#include "rho/channel.h"

static bool check_frame(const uint8_t *bytes, size_t size, void *user) {
    (void)user;
    uint8_t buffer[RHO_UNFRAMER2_SIZE(300)];
    rho_unframer2 unframer;
    rho_frame2 frame;
    const uint8_t *end = bytes + size;
    rho_unframer2_init(&unframer, buffer, sizeof buffer);
    assert(rho_unframer2_feed(&unframer, &bytes, end, &frame) == RHO_FRAME2_GOOD && bytes == end);
    return true;
}

RHO_CHANNEL_DEFINE(direct, LAB_V1_MAX_LINK_SIZE, check_frame);
RHO_CHANNEL_DEFINE_WITH(queued, LAB_V1_MAX_LINK_SIZE, RHO_SLOTS(2) + RHO_SEND_QUEUE(64), .build = "fuzz");

static uint16_t last_tx;
static int calls_under_way, transfers_under_way;

static int stop(const StopRequest *request, StopResponse *response) {
    (void)request, (void)response;
    last_tx = robohub_core_event_current_tx();
    return RHO_PENDING;
}

static int set_speed(const SetSpeedRequest *request, SetSpeedResponse *response, SetSpeedError *error) {
    (void)response, (void)error;
    assert(SetSpeedRequest_validate(request));
    return request->amps & 1 ? ROBOHUB_ERR_BUSY : ROBOHUB_OK;
}

static int begin_update(uint16_t tx_id, const UpdateRequest *request, UpdateError *error, void *user) {
    (void)request, (void)error, (void)user;
    last_tx = tx_id;
    transfers_under_way++;
    return ROBOHUB_OK;
}

static int take_piece(uint16_t tx_id, uint32_t offset, const uint8_t *bytes, size_t size, UpdateError *error, void *user) {
    (void)tx_id, (void)offset, (void)error, (void)user;
    const int codes[] = {ROBOHUB_OK, ROBOHUB_OK, RHO_PENDING, ROBOHUB_ERR_IO};
    return codes[bytes[size - 1] % 4];
}

static int finish_update(uint16_t tx_id, UpdateResponse *response, UpdateError *error, void *user) {
    (void)tx_id, (void)response, (void)error, (void)user;
    assert(--transfers_under_way >= 0);
    return ROBOHUB_OK;
}

static void abort_update(int code, void *user) {
    (void)user;
    assert(code != ROBOHUB_OK && --transfers_under_way >= 0);
}

static int give_piece(uint16_t tx_id, uint32_t offset, uint8_t *bytes, size_t *size, ReadLogError *error, void *user) {
    (void)tx_id, (void)error, (void)user;
    __builtin_memset(bytes, (uint8_t)offset, *size);
    return ROBOHUB_OK;
}

static void on_time(int code, const GetTimeResponse *response, void *user) {
    (void)user;
    assert((code == ROBOHUB_OK) == (response != NULL) && --calls_under_way >= 0);
}

static void feed_frame(rho_channel *channel, unsigned which, uint8_t argument, const uint8_t *payload, size_t size) {
    static const uint16_t ids[] = {
        0, 0, 0, SET_SPEED_REQUEST_EVENT_ID, STOP_REQUEST_EVENT_ID, UPDATE_REQUEST_EVENT_ID, READ_LOG_REQUEST_EVENT_ID,
        GET_TIME_RESPONSE_EVENT_ID, RHO_FAILURE_EVENT_ID, TICK_EVENT_ID, 0x0300,
    };
    uint8_t bytes[RHO_FRAME2_SIZE(255)];
    const rho_frame2 frame = {ids[which], (uint16_t)((argument >> 5) << 13 | (argument & 31)), (uint16_t)size, 0, payload};
    rho_channel_feed(channel, bytes, rho_frame2_encode(&frame, bytes, sizeof bytes));
}

static void drain(unsigned frames) {
    size_t size;
    for (const uint8_t *frame; frames-- > 0 && (frame = rho_channel_take(&queued, &size)) != NULL;) {
        check_frame(frame, size, NULL);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const Update_handler update = {begin_update, take_piece, finish_update, abort_update};
    static const ReadLog_handler logs = {NULL, give_piece, NULL, NULL};
    assert(rho_channel_init(&direct) == ROBOHUB_OK && rho_channel_init(&queued) == ROBOHUB_OK);
    assert(Stop_subscribe(stop, NULL) == ROBOHUB_OK && SetSpeed_subscribe(set_speed, NULL) == ROBOHUB_OK);
    assert(Update_subscribe(&update, NULL) == ROBOHUB_OK && ReadLog_subscribe(&logs, NULL) == ROBOHUB_OK);
    uint32_t now_ms = 0;
    last_tx = 0;
    for (size_t length; size >= 3 && (length = data[2]) <= size - 3; data += 3 + length, size -= 3 + length) {
        rho_channel *channel = data[0] & 0x80 ? &queued : &direct;
        const unsigned kind = data[0] & 15;
        if (kind <= 10) {
            feed_frame(channel, kind, data[1], data + 3, length);
        } else if (kind == 11) {
            rho_channel_feed(channel, data + 3, length);
        } else if (kind == 12) {
            const GetTimeRequest request = {0};
            calls_under_way += GetTime_call(channel, &request, on_time, NULL, 1u + data[1]) == ROBOHUB_OK;
        } else if (kind == 13) {
            rho_channel_resume(last_tx);
            Stop_respond(last_tx, &(StopResponse){0});
            Fault_publish(&(Fault){data[1]});
        } else {
            now_ms += 50u * data[1];
        }
        rho_channel_poll(channel, now_ms);
        rho_channel_sleep_ms(channel, now_ms);
        drain(data[0] >> 4 & 7);
    }
    /* With time, all that began ends, and the channels have nothing left to do. */
    for (unsigned round = 0; round < 1000 && (round < 3 || rho_channel_sleep_ms(&queued, now_ms) <= 1 || calls_under_way + transfers_under_way > 0); round++) {
        now_ms += 20000;
        rho_channel_poll(&direct, now_ms);
        rho_channel_poll(&queued, now_ms);
        drain(100);
    }
    assert(calls_under_way == 0 && transfers_under_way == 0 && rho_channel_sleep_ms(&queued, now_ms) > 1);
    return 0;
}
