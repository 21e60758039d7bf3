/* Sends a message that has no byte of zero, and receives the frame again. It exits with 0 if the
 * message came back. It uses a link if LINK is defined, and otherwise a channel. */
#include "board.h"
#include "protocol_bus.h"

#define APART __attribute__((noipa)) static

static const uint8_t *sent;
static size_t sent_size;
static uint32_t heard;

APART bool write_uart(const uint8_t *bytes, size_t size, void *user)
{
    (void)user;
    sent = bytes;
    sent_size = size;
    return true;
}

APART void listener(const Attitude *message, void *user)
{
    (void)user;
    heard = message->time_ms;
}

#ifdef LINK
#include "rho/link.h"
static uint8_t queue[64], rx[RHO_LINK_RX_SIZE(TRAVEL_V1_MAX_LINK_SIZE)], tx[RHO_LINK_TX_SIZE(TRAVEL_V1_MAX_LINK_SIZE)];
static const rho_link_config config = {RHO_LINK_IDS, write_uart, NULL, queue, sizeof queue, rx, sizeof rx, tx, sizeof tx, NULL};
static rho_link uart;
#define START() rho_link_init(&uart, &config)
#define RECEIVE(bytes, size) (rho_link_feed(&uart, bytes, size), rho_link_poll(&uart))
#else
#include "rho/channel.h"
#ifdef QUEUED
RHO_CHANNEL_DEFINE_WITH(uart, TRAVEL_V1_MAX_LINK_SIZE, RHO_SEND_QUEUE(256), .write = write_uart);
#else
RHO_CHANNEL_DEFINE(uart, TRAVEL_V1_MAX_LINK_SIZE, write_uart);
#endif
static const uint8_t hello[] = {HELLO};
#define START() (rho_channel_init(&uart), RECEIVE(hello, sizeof hello))
#define RECEIVE(bytes, size) (rho_channel_feed(&uart, bytes, size), rho_channel_poll(&uart, 0))
#endif

#ifdef POLL_EACH_BYTE
APART void receive(void)
{
    for (size_t i = 0; i < sent_size; i++) RECEIVE(sent + i, 1);
}
#elif defined(FEED_EACH_BYTE)
APART void receive(void)
{
    for (size_t i = 0; i < sent_size; i++) rho_link_feed(&uart, sent + i, 1);
    rho_link_poll(&uart);
}
#else
APART void receive(void) { RECEIVE(sent, sent_size); }
#endif

void measure(void)
{
#ifdef ZEROS
    static const Attitude attitude = {1, 0, 0, 0, 0, 0, 0};
#else
    static const Attitude attitude = {0x01020304, 0.1f, 0.2f, 0.3f, 0.4f, 0.6f, 0.7f};
#endif
    START();
    Attitude_publish(&attitude);
#ifdef QUEUED
    rho_channel_poll(&uart, 0);
#endif
    Attitude_subscribe(listener, NULL);
#ifdef WRAPPED
    uart.head = uart.tail = sizeof queue - 20;
#endif
    receive();
    finish(heard != attitude.time_ms);
}
