#include "protocol.h"

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

size_t write_by_hand(const Pump *pump, uint8_t *out, size_t capacity);
bool read_by_hand(const uint8_t *in, size_t length, Pump *pump);
