/* What a compiler expects of any C library, for links that have none. Never run. */
#include <stddef.h>

void *memcpy(void *to, const void *from, size_t size) {
    while (size-- > 0) {
        ((volatile char *)to)[size] = ((const char *)from)[size];
    }
    return to;
}

void *memset(void *to, int byte, size_t size) {
    while (size-- > 0) {
        ((volatile char *)to)[size] = (char)byte;
    }
    return to;
}

void __aeabi_memcpy(void *to, const void *from, size_t size) {
    memcpy(to, from, size);
}

void __aeabi_memclr(void *to, size_t size) {
    memset(to, 0, size);
}
