/* Frame format 2: a zero byte, PACK(head | msg_id | [tx_id] | payload | check), and a zero byte.
 *
 * Nothing here has global state or calls the C library. */
#ifndef RHO_FRAME2_H
#define RHO_FRAME2_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Adds bytes to the CRC-32 of zlib and Ethernet, which starts at 0.
 *
 * It has a table of 16 entries. Compile crc32.c with RHO_CRC32_LARGE_TABLE for one of 256, or
 * with RHO_CRC32_EXTERNAL to define this function yourself, as over the chip's own unit. */
uint32_t rho_crc32(uint32_t crc, const uint8_t *bytes, size_t size);

/* The buffer that an unframer needs for payloads up to the given size. */
#define RHO_UNFRAMER2_SIZE(rho_payload) ((rho_payload) + 9)

/* The most that a frame takes on the line, for a payload of the given size. */
#define RHO_FRAME2_SIZE(rho_payload) (RHO_UNFRAMER2_SIZE(rho_payload) + (RHO_UNFRAMER2_SIZE(rho_payload) + 30) / 31 + 2)

typedef struct {
    uint16_t msg_id; /* 0 for a channel's own messages */
    uint16_t tx_id;  /* shared by a call and its answer, and otherwise 0 */
    uint16_t size;
    uint8_t seq; /* counts the sender's frames modulo 64 */
    const uint8_t *payload;
} rho_frame2;

/* Writes the frame with both its zeros, and returns their length. Returns 0 if
 * capacity is below RHO_FRAME2_SIZE(frame->size), or if a pointer is null. */
size_t rho_frame2_encode(const rho_frame2 *frame, uint8_t *out, size_t capacity);

/* Finds the frames in a stream. Its members are its own. */
typedef struct {
    uint8_t *buffer;
    size_t capacity, length;
    size_t left, zeros; /* what the open group has yet to give */
    uint32_t crc;       /* of all so far, once the buffer has overflowed */
} rho_unframer2;

typedef enum {
    RHO_FRAME2_NONE, /* the bytes ran out */
    RHO_FRAME2_GOOD,
    RHO_FRAME2_DAMAGED, /* or over 255 bytes too long */
    RHO_FRAME2_NEWER    /* its head is kept for a later format */
} rho_frame2_result;

/* The capacity is RHO_UNFRAMER2_SIZE of the longest payload to be taken whole. One
 * up to 255 bytes longer is cut to that length, so that messages can grow. */
void rho_unframer2_init(rho_unframer2 *unframer, uint8_t *buffer, size_t capacity);

/* Takes bytes up to the end of the first frame, good or not, and advances *bytes past
 * them. A good frame's payload lies in the buffer, and is valid until the next call. */
rho_frame2_result rho_unframer2_feed(rho_unframer2 *unframer, const uint8_t **bytes, const uint8_t *end, rho_frame2 *frame);

#ifdef __cplusplus
}
#endif

#endif
