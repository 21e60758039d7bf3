/* Both versions call their message Status, so each has a source file of its own.
 * These write the rover's status, and return its size, or 0 if it does not fit. */
#ifndef PRODUCTS_ROVER_FIRMWARE_STATUS_H
#define PRODUCTS_ROVER_FIRMWARE_STATUS_H

#include <stddef.h>
#include <stdint.h>

size_t write_status_v1(int16_t mm_per_second, uint8_t *out, size_t capacity);
size_t write_status_v2(int16_t mm_per_second, uint8_t *out, size_t capacity);

#endif
