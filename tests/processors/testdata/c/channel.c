/* A channel with a send queue is greeted, called twice, asked for its description, and calls the edge. */
#include "check.h"
#include "protocol_bus.h"
#include "rho/channel.h"

RHO_CHANNEL_DEFINE_WITH(uart, NODE_V1_MAX_LINK_SIZE, RHO_SLOTS(2) + RHO_SEND_QUEUE(64), NULL, NULL, NULL, NULL, "any", NULL, NULL, false);

static unsigned runs;
static uint32_t uploaded, told;

static int add_one(const AddOneRequest *request, AddOneResponse *response)
{
    runs++;
    response->value = request->value + 1;
    return ROBOHUB_OK;
}

static int take_piece(uint16_t tx_id, uint32_t offset, const uint8_t *bytes, size_t size, void *user)
{
    (void)tx_id, (void)offset, (void)user;
    uploaded = rho_crc32(uploaded, bytes, size);
    return ROBOHUB_OK;
}

static void on_time(int code, const GetTimeResponse *response, void *user)
{
    (void)user;
    told = code == ROBOHUB_OK ? response->seconds : 0;
}

static void send(uint16_t msg_id, uint16_t tx_id, const void *payload, uint16_t size)
{
    uint8_t bytes[RHO_FRAME2_SIZE(16)];
    const rho_frame2 frame = {msg_id, tx_id, size, 0, (const uint8_t *)payload};
    rho_channel_feed(&uart, bytes, rho_frame2_encode(&frame, bytes, sizeof bytes));
    rho_channel_poll(&uart, 0);
}

/* Returns the one frame that waits. */
static rho_frame2 next(void)
{
    static uint8_t buffer[RHO_UNFRAMER2_SIZE(256)];
    rho_unframer2 unframer;
    rho_frame2 frame = {0, 0, 0, 0, buffer};
    size_t size;
    const uint8_t *bytes = rho_channel_take(&uart, &size);
    rho_unframer2_init(&unframer, buffer, sizeof buffer);
    CHECK(bytes != NULL && rho_unframer2_feed(&unframer, &bytes, bytes + size, &frame) == RHO_FRAME2_GOOD);
    CHECK(rho_channel_take(&uart, &size) == NULL);
    return frame;
}

static bool comes(uint16_t msg_id, uint16_t tx_id, const char *payload, uint16_t size)
{
    const rho_frame2 frame = next();
    return frame.msg_id == msg_id && frame.tx_id == tx_id && frame.size == size && SAME(frame.payload, payload, size);
}

#define SEND(msg_id, tx_id, text) send(msg_id, tx_id, text, sizeof text - 1)
#define COMES(msg_id, tx_id, text) comes(msg_id, tx_id, text, sizeof text - 1)

static void test_frame(void)
{
    static const uint8_t payload[] = {0x01, 0xE8, 0x03};
    const rho_frame2 frame = {0x5B2E, 0x1234, sizeof payload, 63, payload};
    uint8_t out[RHO_FRAME2_SIZE(3)];
    CHECK(rho_frame2_encode(&frame, out, sizeof out) == 15 && SAME(out, "\x00\x60\xBF\x2E\x5B\x34\x12\x01\xE8\x03\xAC\x62\xE2\x33", 15));
}

static void test_description(void)
{
    SEND(0, 0, "\x01\x01\x02\x03\x04\x01");
    const rho_frame2 announcement = next();
    CHECK(announcement.size == 25 && SAME(announcement.payload, "\x81\x01\x02\x03\x04\x01\x02", 7) && SAME(announcement.payload + 21, "\003any", 4));
    const uint32_t size = rho_load32(announcement.payload + 13), announced = rho_load32(announcement.payload + 17);
    uint32_t crc = 0;
    for (uint8_t request[6] = {3, 0, 0, 0, 0, 1}; request[1] < size;) {
        send(0, 0, request, sizeof request);
        const rho_frame2 piece = next();
        if (piece.size <= 5) break;
        CHECK(piece.payload[0] == 0x83 && (request[1] > 0 || piece.payload[5] == 1 || piece.payload[5] == 2));
        crc = rho_crc32(crc, piece.payload + 5, piece.size - 5u);
        request[1] = (uint8_t)(request[1] + piece.size - 5);
    }
    CHECK(size > 32 && size < 256 && crc == announced);
}

void test_channel(void)
{
    static const Store_handler store = {NULL, take_piece, NULL, NULL};
    test_frame();
    CHECK(rho_channel_init(&uart) == ROBOHUB_OK && AddOne_subscribe(add_one, NULL) == ROBOHUB_OK && Store_subscribe(&store, NULL) == ROBOHUB_OK);
    rho_channel_poll(&uart, 0);
    CHECK(next().payload[0] == 0x81);
    test_description();

    for (unsigned repeat = 0; repeat < 2; repeat++) {
        SEND(0xF310, 0x2001, "\x01\xFF\xFF\x02\x81");
        CHECK(COMES(0xF311, 0x2001, "\x01\x00\x00\x03\x81") && runs == 1);
    }
    SEND(0xF000, 0x2002, "\x01");
    CHECK(COMES(0x0FFF, 0x2002, "\x01\xF9\xFF\xFF\xFF"));

    SEND(0xF320, 1, "\x01");
    CHECK(COMES(0, 1, "\x87\x00\x00\x00\x00\x00\x00"));
    SEND(0, 1, "\x06\x01\x00\x00\x00\x00" "123456789");
    CHECK(COMES(0, 1, "\x87\x01\x09\x00\x00\x00\x00"));
    SEND(0, 1, "\x08\x02\x09\x00\x00\x00\x26\x39\xF4\xCB");
    CHECK(COMES(0xF321, 1, "\x01") && uploaded == 0xCBF43926);

    const GetTimeRequest request = {0};
    CHECK(GetTime_call(&uart, &request, on_time, NULL, 100000) == ROBOHUB_OK);
    rho_channel_poll(&uart, 70000);
    CHECK(COMES(0xF330, 1, "\x01"));
    SEND(0xF331, 1, "\x01\x04\x03\x02\x01");
    CHECK(told == 0x01020304);
}
