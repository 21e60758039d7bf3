/* What unframer2.c proves of the unframer of format 2, and the channel's proofs rely on. */
#include "rho/frame2.h"

static inline bool lies_in(const rho_frame2 *frame, const uint8_t *buffer, size_t capacity) {
    return frame->payload == buffer + (frame->tx_id != 0 ? 5 : 3) && RHO_UNFRAMER2_SIZE((size_t)frame->size) <= capacity;
}
