/* A log of what happened, for tests to compare with what should have. */
#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "robohub/core/event.h"

/* A handler straight on the bus returns a code on RoboHub's, and nothing on ours. */
#ifdef OTHER_BUS
#define HANDLER_RESULT RoboHubError
#define HANDLED ROBOHUB_OK
#define EXPECT_RECORDED(want) assert(other_bus_take_error() == (want))
#else
#define HANDLER_RESULT void
#define HANDLED
#define EXPECT_RECORDED(want) (void)0
#endif

static char log_text[1024];

#define LOG(...) snprintf(log_text + strlen(log_text), sizeof log_text - strlen(log_text), __VA_ARGS__)
#define EXPECT_LOG(want) expect_log(want, __LINE__)

static inline void log_event(unsigned id, unsigned tx_id, const void *payload, size_t size) {
    LOG("%u/%u:", id, tx_id);
    for (size_t i = 0; i < size; i++) {
        LOG("%02x", ((const unsigned char *)payload)[i]);
    }
    LOG(" ");
}

static inline void expect_log(const char *want, int line) {
    if (strcmp(log_text, want) != 0) {
        fprintf(stderr, "line %d: got \"%s\", want \"%s\"\n", line, log_text, want);
        assert(0);
    }
    log_text[0] = 0;
}
