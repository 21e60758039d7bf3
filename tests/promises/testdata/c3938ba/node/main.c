/* A node whose link is its standard input and output. Nothing serves Ping. */
#include <stdio.h>

#include "node.h"

static Mode mode;
static int32_t total, later_steps;
static uint16_t later_tx;

static int get_mode(const GetModeRequest *request, GetModeResponse *response) {
    (void)request;
    response->value = mode;
    return ROBOHUB_OK;
}

static int set_mode(const SetModeRequest *request, SetModeResponse *response) {
    if (request->value == MODE_FAULT) return ROBOHUB_ERR_BUSY;
    response->value = mode = request->value;
    return Status_publish(&known_status);
}

static int get_serial(const GetSerialRequest *request, GetSerialResponse *response) {
    (void)request;
    strcpy(response->value, GetSerial_user());
    return robohub_core_event_publish(0x0300, "own", 3);
}

/* A move backwards is answered later. */
static int move(const MoveRequest *request, MoveResponse *response, MoveError *error) {
    if (request->steps < 0) {
        later_tx = robohub_core_event_current_tx();
        later_steps = request->steps;
        return RHO_PENDING;
    }
    error->limit = 100;
    if (request->steps > error->limit) return ROBOHUB_ERR_INVALID_ARG;
    response->total = total += request->steps;
    return ROBOHUB_OK;
}

static void finish_move(void) {
    if (total + later_steps < 0) {
        Move_fail(later_tx, ROBOHUB_ERR_STATE, &(MoveError){(uint16_t)total});
    } else {
        Move_respond(later_tx, &(MoveResponse){total += later_steps});
    }
    later_tx = 0;
}

static bool write_out(const uint8_t *bytes, size_t size, void *user) {
    (void)user;
    return fwrite(bytes, 1, size, stdout) == size && fflush(stdout) == 0;
}

static uint8_t queue[16], rx[RHO_LINK_RX_SIZE(ROVER_V2_MAX_WIRE_SIZE)], tx[RHO_LINK_TX_SIZE(ROVER_V2_MAX_WIRE_SIZE)];
static const rho_link_id ids = {0x0300, 0, RHO_LINK_IDS};
static const rho_link_config unkeyed = {&ids, write_out, NULL, queue, sizeof queue, rx, sizeof rx, tx, sizeof tx, NULL};
static const rho_link_config keyed = {
    .ids = &ids, .write = write_out, .user = NULL, .queue = queue, .queue_size = sizeof queue,
    .rx = rx, .rx_size = sizeof rx, .tx = tx, .tx_size = sizeof tx, .lock = NULL,
};

int main(void) {
    static rho_link node;
    check_codec();
    check_framer();
    check_bus();
    assert(memcmp(&keyed, &unkeyed, sizeof keyed) == 0 && rho_link_init(&node, &unkeyed) == ROBOHUB_OK);
    assert(GetMode_subscribe(get_mode, NULL) == ROBOHUB_OK && SetMode_subscribe(set_mode, NULL) == ROBOHUB_OK);
    assert(GetSerial_subscribe(get_serial, "R-42") == ROBOHUB_OK && Move_subscribe(move, NULL) == ROBOHUB_OK);
    fputs("booted\r\n", stdout);
    for (int c; (c = getchar()) != EOF;) {
        assert(rho_link_feed(&node, &(uint8_t){(uint8_t)c}, 1) == 1);
        rho_link_poll(&node);
        if (later_tx != 0) finish_move();
    }
    return node.lost + node.unsent + node.unframer.dropped != 0;
}
