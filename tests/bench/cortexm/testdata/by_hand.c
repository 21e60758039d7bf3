/*
 * Pump's codec as one would write it for a Cortex-M0: one function each way, no loop and no call.
 * It makes the checks that ours does, changes nothing on failure, and leaves the same zeros.
 */
#include "by_hand.h"

#define INLINE static inline __attribute__((always_inline))

/* The processor is little-endian, and has no unaligned access. */
INLINE void copy2(void *to, const void *from)
{
    ((uint8_t *)to)[0] = ((const uint8_t *)from)[0];
    ((uint8_t *)to)[1] = ((const uint8_t *)from)[1];
}

INLINE void copy4(void *to, const void *from)
{
    copy2(to, from);
    copy2((uint8_t *)to + 2, (const uint8_t *)from + 2);
}

INLINE void zero2(uint8_t *to) { to[0] = to[1] = 0; }

INLINE void zero4(uint8_t *to) { to[0] = to[1] = to[2] = to[3] = 0; }

/* The struct and the wire lay a Target out alike. */
INLINE void copy_target(uint8_t *to, const uint8_t *from)
{
    const uint32_t tag = from[0] | (uint32_t)from[1] << 8 | (uint32_t)from[2] << 16 | (uint32_t)from[3] << 24;
    copy4(to, from);
    if (tag == TARGET_TAG_RPM) {
        copy2(to + 4, from + 4);
        zero2(to + 6);
        zero4(to + 8);
    } else if (tag == TARGET_TAG_FLOW) {
        copy4(to + 4, from + 4);
        zero4(to + 8);
    } else if (tag == TARGET_TAG_NONE) {
        zero4(to + 4);
        zero4(to + 8);
    } else {
        copy4(to + 4, from + 4);
        copy4(to + 8, from + 8);
    }
}

size_t write_by_hand(const Pump *pump, uint8_t *out, size_t capacity)
{
    if (pump == NULL || out == NULL || capacity < 34) return 0;
    out[0] = 1;
    out[1] = pump->mode;
    copy2(out + 2, &pump->faults);
    copy4(out + 4, &pump->flow_rate);
    out[8] = pump->inlet.present;
    if (pump->inlet.present) copy2(out + 9, &pump->inlet.value);
    else zero2(out + 9);
    zero4(out + 11);
    copy_target(out + 15, (const uint8_t *)&pump->target);
    out[27] = pump->limit;
    out[28] = pump->hours.present;
    if (pump->hours.present) copy4(out + 29, &pump->hours.value);
    else zero4(out + 29);
    out[33] = (uint8_t)pump->trim;
    return 34;
}

bool read_by_hand(const uint8_t *in, size_t length, Pump *pump)
{
    if (in == NULL || pump == NULL || length < 27 || in[0] != 1 || in[8] > 1) return false;
    if (length > 28 && (length < 33 || in[28] > 1)) return false;
    pump->mode = in[1];
    copy2(&pump->faults, in + 2);
    copy4(&pump->flow_rate, in + 4);
    if (in[8] != 0) {
        pump->inlet.present = true;
        copy2(&pump->inlet.value, in + 9);
    } else {
        pump->inlet.present = false;
        pump->inlet.value = 0;
    }
    copy_target((uint8_t *)&pump->target, in + 15);
    pump->limit = length > 27 ? in[27] : 80;
    if (length > 28 && in[28] != 0) {
        pump->hours.present = true;
        copy4(&pump->hours.value, in + 29);
    } else {
        pump->hours.present = false;
        pump->hours.value = 0;
    }
    pump->trim = length > 33 ? (int8_t)in[33] : 0;
    return true;
}
