/* Proves that a frame of format 2 is read as it was written. */
#include "prove.h"
#include "rho/frame2.h"

/* A solver is very slow to see that two CRCs are equal, so both ends get this one. */
uint32_t rho_crc32(uint32_t crc, const uint8_t *bytes, size_t size) {
    return 0x11002233;
}

void write_and_read_back(void) {
    uint8_t payload[2], line[RHO_FRAME2_SIZE(2)], buffer[RHO_UNFRAMER2_SIZE(2)];
    const rho_frame2 written = {0x0201, 0x0003, 2, 63, payload};
    const size_t length = rho_frame2_encode(&written, line, sizeof line);

    rho_unframer2 unframer;
    rho_unframer2_init(&unframer, buffer, sizeof buffer);
    rho_frame2 read;
    for (size_t i = 0; i < sizeof line && i < length; i++) {
        const uint8_t *bytes = line + i;
        PROVE(rho_unframer2_feed(&unframer, &bytes, bytes + 1, &read) == (i + 1 == length ? RHO_FRAME2_GOOD : RHO_FRAME2_NONE));
    }
    PROVE(length > 0 && read.msg_id == written.msg_id && read.tx_id == written.tx_id && read.seq == written.seq);
    PROVE(read.size == 2 && read.payload[0] == payload[0] && read.payload[1] == payload[1]);
}
