/* Checks that one firmware writes both versions as the bytes that //fleet's test reads. */
#include <string.h>

#include "products/rover/firmware/status.h"

static const uint8_t v1[] = {1, 1, 1, 0xE8, 0x03, 90, 0};
static const uint8_t v2[] = {
    2,                                              /* Status */
    1, 1, 0xE8, 0x03, 90, 0,                        /* motion */
    1, 0xD0, 0x07,                                  /* limit */
    1, 1, 4, 3, 2, 1, 0xFF, 0xFF, 0xFF, 0xFF, 9,    /* fix */
};

int main(void) {
  uint8_t out[32];
  if (write_status_v1(1000, out, sizeof out) != sizeof v1 || memcmp(out, v1, sizeof v1) != 0) {
    return 1;
  }
  if (write_status_v2(1000, out, sizeof out) != sizeof v2 || memcmp(out, v2, sizeof v2) != 0) {
    return 2;
  }
  return 0;
}
