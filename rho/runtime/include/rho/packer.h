/* Writes a frame of format 2 in steps. It is for the runtime alone. */
#ifndef RHO_PACKER_H
#define RHO_PACKER_H

#include "rho/frame2.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { RHO_HEAD_PLAIN = 0x40, RHO_HEAD_WITH_TX = 0x80, RHO_HEAD_NEWER = 0xC0, RHO_SEQ_MASK = 0x3F };

/* A frame's msg_id and tx_id, in the order of their bytes. */
typedef uint32_t rho_ids;
#define RHO_IDS(rho_msg, rho_tx) ((rho_ids)(rho_tx) << 16 | (rho_msg))
#define RHO_TX_OF(rho_both) ((unsigned)((rho_both) >> 16))

/* A frame's first bytes: its head and ids, which end at RHO_FIELDS_AT, and any fields of a channel's own message. */
enum { RHO_FIELDS_AT = 5 };
typedef struct {
    uint8_t first, fields;
    uint8_t bytes[RHO_FIELDS_AT + 22];
} rho_header;

static inline void rho_header_address(rho_header *header, rho_ids ids, unsigned seq) {
    const bool has_tx = RHO_TX_OF(ids) != 0;
    header->first = has_tx ? 0 : 2;
    if (!has_tx) {
        ids <<= 16;
    }
    header->bytes[1] = (uint8_t)ids;
    header->bytes[2] = (uint8_t)(ids >> 8);
    header->bytes[3] = (uint8_t)(ids >> 16);
    header->bytes[4] = (uint8_t)(ids >> 24);
    header->bytes[header->first] = (uint8_t)((has_tx ? RHO_HEAD_WITH_TX : RHO_HEAD_PLAIN) + (seq & RHO_SEQ_MASK));
}

static inline size_t rho_header_size(const rho_header *header) {
    return (size_t)(RHO_FIELDS_AT + header->fields - header->first);
}

typedef struct {
    uint8_t *code; /* where the open group's code goes */
    uint8_t *next;
    size_t zeros; /* the run that follows the open group so far */
} rho_packer;

/* The leading zero parts the frame from any noise before it. The caller has made sure of the room. */
static inline void rho_packer_start(rho_packer *packer, uint8_t *out) {
    out[0] = 0;
    packer->code = out + 1;
    packer->next = out + 2;
    packer->zeros = 0;
}

/* Writes all of a frame but its check, which it returns. */
uint32_t rho_packer_fill(rho_packer *packer, const rho_header *header, const uint8_t *data, size_t size);
/* Ends the frame, which then runs up to packer->next. */
void rho_packer_close(rho_packer *packer, uint32_t check);

uint32_t rho_load32(const uint8_t *bytes);

static inline uint16_t rho_load16(const uint8_t *bytes) {
    return (uint16_t)(bytes[0] | (unsigned)bytes[1] << 8);
}

#ifdef __cplusplus
}
#endif

#endif
