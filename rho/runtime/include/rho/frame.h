/* Frames: COBS(msg_id | tx_id | length | payload | check), then a zero byte.
 *
 * Nothing here has global state or calls the C library. */
#ifndef RHO_FRAME_H
#define RHO_FRAME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The buffer that an unframer needs for payloads up to the given size. */
#define RHO_UNFRAMER_SIZE(payload) ((payload) + 8)

/* The most that rho_frame_encode writes for a payload of the given size. */
#define RHO_FRAME_SIZE(payload) (RHO_UNFRAMER_SIZE(payload) + RHO_UNFRAMER_SIZE(payload) / 254 + 2)

typedef struct {
    uint16_t msg_id;
    uint16_t tx_id; /* shared by a call and its answer, and otherwise 0 */
    uint16_t size;
    const uint8_t *payload;
} rho_frame;

/* Writes the frame and its closing zero, and returns their length. Returns 0
 * if they do not fit, if msg_id is 0, or if a pointer is null. */
size_t rho_frame_encode(const rho_frame *frame, uint8_t *out, size_t capacity);

/* Finds the frames in a stream. Only `dropped` is for its user to read. */
typedef struct {
    uint32_t dropped; /* frames that were damaged, or too large for the buffer */
    uint8_t *buffer;
    size_t capacity, length;
    uint8_t code, left;
    bool overflowed;
} rho_unframer;

void rho_unframer_init(rho_unframer *unframer, uint8_t *buffer, size_t capacity);

/* Takes one byte. If that completes a good frame, returns true with it in
 * *frame. The payload lies in the buffer, and is valid until the next byte. */
bool rho_unframer_push(rho_unframer *unframer, uint8_t byte, rho_frame *frame);

/* Takes bytes up to the end of the first good frame, and advances *bytes and
 * *size past them:
 *
 *     while (rho_unframer_feed(&unframer, &bytes, &size, &frame)) { ... } */
bool rho_unframer_feed(rho_unframer *unframer, const uint8_t **bytes, size_t *size, rho_frame *frame);

#ifdef __cplusplus
}
#endif

#endif
