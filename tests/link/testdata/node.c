/* A node whose UART is its standard input and output. It serves node.v1 if V1
 * is defined and node.v2 if V2 is, generated under those prefixes. */
#include <assert.h>
#include <stdlib.h>
#include <unistd.h>

#include "rho/link.h"

static bool crashing;

#ifdef V1
#include "v1/protocol_bus.h"

static int scale_v1(const V1ScaleRequest *request, V1ScaleResponse *response) {
    response->value = request->value * 2;
    return ROBOHUB_OK;
}

static int crash(const V1CrashRequest *request, V1CrashResponse *response) {
    (void)request, (void)response;
    crashing = true;
    return ROBOHUB_OK;
}
#endif

#ifdef V2
#include "v2/protocol_bus.h"

static int scale_v2(const V2ScaleRequest *request, V2ScaleResponse *response) {
    response->value = (uint64_t)request->value * request->factor;
    return ROBOHUB_OK;
}
#endif

static bool write_stdout(const uint8_t *bytes, size_t size, void *user) {
    (void)user;
    const ssize_t written = write(STDOUT_FILENO, bytes, crashing ? size / 2 : size);
    if (crashing) {
        exit(0);
    }
    return written == (ssize_t)size;
}

int main(void) {
    static uint8_t queue[256], rx[RHO_LINK_RX_SIZE(16)], tx[RHO_LINK_TX_SIZE(16)];
    static const rho_link_config config = {
        RHO_LINK_IDS, write_stdout, NULL, queue, sizeof queue, rx, sizeof rx, tx, sizeof tx, NULL,
    };
    static rho_link uart_link;
    assert(rho_link_init(&uart_link, &config) == ROBOHUB_OK);
#ifdef V1
    assert(V1Scale_subscribe(scale_v1, NULL) == ROBOHUB_OK && V1Crash_subscribe(crash, NULL) == ROBOHUB_OK);
#endif
#ifdef V2
    assert(V2Scale_subscribe(scale_v2, NULL) == ROBOHUB_OK);
#endif
    uint8_t bytes[sizeof queue - 1];
    for (ssize_t size; (size = read(STDIN_FILENO, bytes, sizeof bytes)) > 0;) {
        assert(rho_link_feed(&uart_link, bytes, (size_t)size) == (size_t)size);
        rho_link_poll(&uart_link);
    }
    return 0;
}
