/* Plays the host of a channel, with frames as text: "MSG_ID/TX_ID:PAYLOAD " in hex. */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "rho/channel.h"

typedef struct {
    char log[2048];
    uint8_t seq;
    bool refuses;
} line;

/* Checks and logs a frame that the node wrote. An announcement is cut after its number. */
static inline bool write_line(const uint8_t *bytes, size_t size, void *user) {
    line *to = (line *)user;
    if (to->refuses) {
        return false;
    }
    uint8_t buffer[RHO_UNFRAMER2_SIZE(300)];
    rho_unframer2 unframer;
    rho_frame2 frame;
    const uint8_t *end = bytes + size;
    rho_unframer2_init(&unframer, buffer, sizeof buffer);
    assert(rho_unframer2_feed(&unframer, &bytes, end, &frame) == RHO_FRAME2_GOOD && bytes == end);
    to->seq = frame.seq;
    char *out = to->log + strlen(to->log);
    assert(out + 16 + 2 * frame.size < to->log + sizeof to->log);
    out += sprintf(out, "%x/%x:", frame.msg_id, frame.tx_id);
    for (size_t i = 0; i < (frame.msg_id == 0 && frame.payload[0] == 0x81 ? 5u : frame.size); i++) {
        out += sprintf(out, "%02x", frame.payload[i]);
    }
    strcpy(out, " ");
    return true;
}

static inline void feed(rho_channel *channel, const char *text) {
    uint8_t payload[300], bytes[RHO_FRAME2_SIZE(300)];
    char *rest;
    rho_frame2 frame = {0, 0, 0, 0, payload};
    frame.msg_id = (uint16_t)strtoul(text, &rest, 16);
    frame.tx_id = (uint16_t)strtoul(rest + 1, &rest, 16);
    for (rest++; *rest != 0; rest += 2) {
        const char digits[] = {rest[0], rest[1], 0};
        payload[frame.size++] = (uint8_t)strtoul(digits, NULL, 16);
    }
    const size_t size = rho_frame2_encode(&frame, bytes, sizeof bytes);
    assert(rho_channel_feed(channel, bytes, size) == size);
}

#define EXPECT(from, want) expect(from, want, __LINE__)

static inline void expect(line *from, const char *want, int place) {
    if (strcmp(from->log, want) != 0) {
        fprintf(stderr, "line %d: got \"%s\", want \"%s\"\n", place, from->log, want);
        abort();
    }
    from->log[0] = 0;
}
