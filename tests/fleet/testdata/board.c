/* A board of any version of the lab's schema. With an argument, it publishes from the moment that it boots. */
#include <assert.h>
#include <string.h>

#include "protocol_bus.h"
#include "host.h"

RHO_CHANNEL_DEFINE(uart, LAB_V1_MAX_LINK_SIZE, host_write);

static int set_speed(const SetSpeedRequest *request, SetSpeedResponse *response, SetSpeedError *error) {
    (void)error;
    assert(request->rpm == 10 * request->amps);
    response->rpm = request->rpm + 1;
    return ROBOHUB_OK;
}

int main(int argc, char **argv) {
    (void)argv;
    Telemetry sample;
    memset(&sample, 0, sizeof sample);
    strcpy(sample.note, NOTE);
    assert(rho_channel_init(&uart) == ROBOHUB_OK && SetSpeed_subscribe(set_speed, NULL) == ROBOHUB_OK);
    while (host_poll(&uart, argc > 1 ? 1 : 1000)) {
        sample.count++;
        sample.rpm = (int16_t)(sample.count % 100);
        if (sample.rpm == 50) {
            sample.rpm = ODD_RPM;
        }
        assert(argc == 1 || Telemetry_publish(&sample) == ROBOHUB_OK);
    }
    return 0;
}
