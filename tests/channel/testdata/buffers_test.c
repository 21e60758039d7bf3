/* Under --c-buffers static, a chain of listeners that publish ends with an error, never with a lost message. */
#include <assert.h>
#include <stdio.h>

#include "protocol_bus.h"

static unsigned accepted, heard;
static RoboHubError refusal;

static void publish(uint32_t count) {
    const RoboHubError result = Sample_publish(&(Sample){0, count});
    accepted += result == ROBOHUB_OK;
    refusal = result != ROBOHUB_OK ? result : refusal;
}

static void on_sample(const Sample *sample, void *user) {
    (void)user;
    const uint32_t count = sample->count;
    heard++;
    publish(count + 1);
    assert(sample->count == count);
}

int main(void) {
    assert(Sample_subscribe(on_sample, NULL) == ROBOHUB_OK);
    publish(0);
    const unsigned depth = heard;
    assert(refusal == ROBOHUB_ERR_NO_MEM && accepted == depth);
    publish(0);
    assert(heard == 2 * depth);
    printf("%u", depth);
    return 0;
}
