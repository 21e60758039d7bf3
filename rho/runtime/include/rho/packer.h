/* Writes a frame of format 2 in steps. It is for the runtime alone. */
#ifndef RHO_PACKER_H
#define RHO_PACKER_H

#include "rho/frame2.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { RHO_HEAD_PLAIN = 0x40, RHO_HEAD_WITH_TX = 0x80, RHO_HEAD_NEWER = 0xC0, RHO_SEQ_MASK = 0x3F };

/* A frame's first bytes: its head with a seq of 0, its ids, and any fields of a channel's own message. */
typedef struct {
    uint8_t size;
    uint8_t bytes[27];
} rho_header;

void rho_header_open(rho_header *header, uint16_t msg_id, uint16_t tx_id);
/* Appends an integer of the given size. */
void rho_header_put(rho_header *header, uint32_t value, size_t size);

typedef struct {
    uint8_t *code; /* where the open group's code goes */
    uint8_t *next;
    size_t zeros; /* the run that follows the open group so far */
} rho_packer;

/* Writes all of a frame but its check, which it returns. The caller has made sure of the room. */
uint32_t rho_packer_open(rho_packer *packer, uint8_t *out, const rho_header *header, const uint8_t *data, size_t size);
/* Ends the frame, which then runs up to packer->next. */
void rho_packer_close(rho_packer *packer, uint32_t check);

static inline uint16_t rho_load16(const uint8_t *bytes) {
    return (uint16_t)(bytes[0] | (unsigned)bytes[1] << 8);
}

#ifdef __cplusplus
}
#endif

#endif
