/* All that the runtime and generated code take from the C library and the compiler. */
#include "prove.h"

void *memcpy(void *to, const void *from, size_t size) {
    uint8_t *const out = to;
    const uint8_t *const in = from;
    PROVE(!__CPROVER_same_object(out, in) || out + size <= in || in + size <= out);
    for (size_t i = 0; i < size; i++) {
        out[i] = in[i];
    }
    return to;
}

void *memset(void *to, int byte, size_t size) {
    for (size_t i = 0; i < size; i++) {
        ((uint8_t *)to)[i] = (uint8_t)byte;
    }
    return to;
}

/* Each proof has one thread. */
void thread_fence(int order) {
    (void)order;
}
