#include "products/rover/firmware/status.h"
#include "products/rover/rover_v2_c_rho/protocol.h"

size_t write_status_v2(int16_t mm_per_second, uint8_t *out, size_t capacity) {
  const Status status = {
      .motion = {.speed = {mm_per_second}, .heading = 90},
      .limit = {2000},
      .fix = {.place = {.latitude = 0x01020304, .longitude = -1}, .satellites = 9},
  };
  return Status_serialize(&status, out, capacity);
}
