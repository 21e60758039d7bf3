/* The runtime's channel.c, with two functions left for channel_proof.c to stand in for. */
#include "prove.h"

__attribute__((__weak__)) void rho_clear_bytes(void *object, size_t size);
__attribute__((__weak__)) void rho_copy_bytes(uint8_t *to, const uint8_t *from, size_t size);

#include "channel.c"
