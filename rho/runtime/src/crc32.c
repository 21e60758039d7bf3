#include "rho/frame2.h"

#ifndef RHO_CRC32_EXTERNAL

/* A CRC is linear, so an entry is the sum of the entries of its index's bits. */
#define ENTRIES_2(sum, a) (sum), (sum) ^ (a)
#define ENTRIES_4(sum, a, b) ENTRIES_2(sum, a), ENTRIES_2((sum) ^ (b), a)
#define ENTRIES_8(sum, a, b, c) ENTRIES_4(sum, a, b), ENTRIES_4((sum) ^ (c), a, b)
#define ENTRIES_16(sum, a, b, c, d) ENTRIES_8(sum, a, b, c), ENTRIES_8((sum) ^ (d), a, b, c)

#ifdef RHO_CRC32_LARGE_TABLE
#define ROW(sum) ENTRIES_16(sum, 0x77073096u, 0xEE0E612Cu, 0x076DC419u, 0x0EDB8832u)
#define ROWS_2(sum) ROW(sum), ROW((sum) ^ 0x1DB71064u)
#define ROWS_4(sum) ROWS_2(sum), ROWS_2((sum) ^ 0x3B6E20C8u)
#define ROWS_8(sum) ROWS_4(sum), ROWS_4((sum) ^ 0x76DC4190u)
static const uint32_t table[256] = {ROWS_8(0u), ROWS_8(0xEDB88320u)};
#else
static const uint32_t table[16] = {ENTRIES_16(0u, 0x1DB71064u, 0x3B6E20C8u, 0x76DC4190u, 0xEDB88320u)};
#endif

uint32_t rho_crc32(uint32_t crc, const uint8_t *bytes, size_t size) {
    if (size == 0) {
        return crc;
    }
    const uint8_t *const end = bytes + size;
    crc = ~crc;
    do {
        crc ^= *bytes++;
#ifdef RHO_CRC32_LARGE_TABLE
        crc = crc >> 8 ^ table[crc & 0xFF];
#else
        crc = crc >> 4 ^ table[crc & 0xF];
        crc = crc >> 4 ^ table[crc & 0xF];
#endif
    } while (bytes != end);
    return ~crc;
}

#endif
