/* Two libraries of one package, with one message name, in one source file. */
#include <stddef.h>
#include <string.h>

#include "tests/rules/options/new_c/protocol.h"
#include "tests/rules/options/old_c/protocol.h"

#ifndef FROM_DEFINES
#error "attributes of cc_library must reach it"
#endif

int main(void) {
    const Status old = {.code = 5, .name = "ab"};
    const NewStatus new = {.code = 5, .uptime = 0x01020304};
    uint8_t bytes[8];
    if (Status_serialize(&old, bytes, sizeof bytes) != 4 || memcmp(bytes, "\1\5ab", 4) != 0) {
        return 1;
    }
    if (NewStatus_serialize(&new, bytes, sizeof bytes) != 6 || memcmp(bytes, "\2\5\4\3\2\1", 6) != 0) {
        return 2;
    }
    return offsetof(NewStatus, uptime) == 4 ? 0 : 3;
}
