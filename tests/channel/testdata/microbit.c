/* Firmware for QEMU's microbit, whose UART is fed and drained by its interrupt. A Flood
 * publishes samples as fast as the queue takes them, and is answered with the edge's time. */
#include "protocol_bus.h"
#include "rho/channel.h"

#define REGISTER(address) (*(volatile uint32_t *)(address))
#define UART(offset) REGISTER(0x40002000u + (offset))
enum { START_RX = 0x000, START_TX = 0x008, RX_READY = 0x108, TX_READY = 0x11C, INTERRUPTS = 0x304, ENABLE = 0x500, RX_DATA = 0x518, TX_DATA = 0x51C };
enum { UART_IRQ = 2, TICKS_IN_A_MILLISECOND = 4 };

RHO_CHANNEL_DEFINE_WITH(uart, PORTS_V1_MAX_LINK_SIZE, RHO_SEND_QUEUE(200), .build = "microbit");

static volatile uint32_t ticks, frames_allowed;

/* The emulated line has no speed of its own, so each tick lets a few frames go. */
static void tick(void) {
    frames_allowed = ticks++ % 11;
    REGISTER(0xE000E200) = 1 << UART_IRQ;
}

static void uart_interrupt(void) {
    static const uint8_t *next;
    static size_t left;
    static bool sending;
    while (UART(RX_READY)) {
        UART(RX_READY) = 0;
        const uint8_t byte = (uint8_t)UART(RX_DATA);
        rho_channel_feed(&uart, &byte, 1);
    }
    if (UART(TX_READY)) {
        UART(TX_READY) = 0;
        sending = false;
    }
    if (!sending && left == 0 && frames_allowed > 0) {
        frames_allowed--;
        next = rho_channel_take(&uart, &left);
    }
    if (!sending && left > 0) {
        sending = true;
        left--;
        UART(TX_DATA) = *next++;
    }
}

static uint16_t flood_tx;
static uint32_t samples_left;
static FloodResponse outcome;

static int flood(const FloodRequest *request, FloodResponse *response) {
    (void)response;
    flood_tx = robohub_core_event_current_tx();
    samples_left = request->samples;
    return RHO_PENDING;
}

static void on_time(int code, const GetTimeResponse *response, const GetTimeError *error, void *user) {
    (void)error, (void)user;
    if (response) {
        outcome.unix_ms = response->unix_ms;
        Flood_respond(flood_tx, &outcome);
    } else {
        Flood_fail(flood_tx, code);
    }
}

void reset(void) {
    rho_channel_init(&uart);
    Flood_subscribe(flood, NULL);
    UART(ENABLE) = 4;
    UART(INTERRUPTS) = 1 << 2 | 1 << 7;
    UART(START_TX) = UART(START_RX) = 1;
    REGISTER(0xE000E100) = 1 << UART_IRQ;
    REGISTER(0xE000E014) = 16000 / TICKS_IN_A_MILLISECOND - 1;
    REGISTER(0xE000E010) = 7;
    for (Sample sample = {0, 0};;) {
        rho_channel_poll(&uart, ticks / TICKS_IN_A_MILLISECOND);
        if (samples_left == 0) {
            __asm__ volatile("wfi");
        } else if (Sample_publish(&sample) != ROBOHUB_OK) {
            outcome.refusals++;
        } else if (sample.count++, --samples_left == 0) {
            const GetTimeRequest request = {5};
            GetTime_call(&uart, &request, on_time, NULL, 100000);
        }
    }
}

/* These follow the stack's top. QEMU loads the data straight into RAM. */
__attribute__((section(".vectors"), used)) static void (*const vectors[])(void) = {reset, [14] = tick, [15 + UART_IRQ] = uart_interrupt};
