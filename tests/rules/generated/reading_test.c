#include "tests/rules/generated/bare_c/protocol.h"

int main(void) {
    const Reading reading = {.samples = {7, 8, 9}};
    uint8_t bytes[8];
    return Reading_serialize(&reading, bytes, sizeof bytes) == 4 && bytes[0] == 1 && bytes[3] == 9 ? 0 : 1;
}
