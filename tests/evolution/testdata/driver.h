#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A relay reads bytes into its one message, and writes that back in their place. It returns the size, or 0. */
typedef size_t (*relay)(uint8_t *bytes, size_t size);
extern relay relays[];

#define RELAY(number, Message, wire_size)                                                        \
    static size_t relay##number(uint8_t *relayed, size_t relayed_size) {                         \
        static Message held;                                                                     \
        if (!Message##_deserialize(relayed, relayed_size, &held)) return 0;                      \
        return Message##_serialize(&held, relayed, wire_size);                                   \
    }                                                                                            \
    __attribute__((constructor)) static void add_relay##number(void) { relays[number] = relay##number; }
