/* The two halves of rho_unframer_feed, which a link calls itself, as that takes less code. It is for the runtime alone. */
#ifndef RHO_UNSTUFF_H
#define RHO_UNSTUFF_H

#include "rho/frame.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Takes from 1 to size bytes, none of them zero, and returns how many. The first must not be zero. */
size_t rho_unframer_unstuff(rho_unframer *unframer, const uint8_t *bytes, size_t size);

/* Takes a zero, and returns whether that completes a good frame. */
bool rho_unframer_end(rho_unframer *unframer, rho_frame *frame);

/* The loops of the framer and the link index back from the end of their bytes, since counting up to 0 takes no
 * comparison. RHO_AS_WRITTEN emits nothing, but keeps GCC from working a variable out afresh wherever it is used,
 * which on a Cortex-M0 doubles such a loop. RHO_APART marks a function that -flto would make larger by inlining. */
#if defined(__GNUC__) && defined(__thumb__)
#define RHO_AS_WRITTEN(variable) __asm__("" : "+r"(variable))
#define RHO_APART __attribute__((__noinline__))
#else
#define RHO_AS_WRITTEN(variable) ((void)0)
#define RHO_APART
#endif

#ifdef __cplusplus
}
#endif

#endif
