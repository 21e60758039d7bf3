/* A log of what happened, for tests to compare with what should have. */
#include <assert.h>
#include <stdio.h>
#include <string.h>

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
