/* What a channel knows of the schemas included so far. Generated code has a copy of this. */
#if defined(RHO_VALUE_OF_CHANNEL_VERSION) && RHO_VALUE_OF_CHANNEL_VERSION != 1
#error "Generated code and the runtime are of releases that do not fit. Write both again with one rho."
#endif
#ifndef RHO_VALUE_OF_CHANNEL_VERSION
#define RHO_VALUE_OF_CHANNEL_VERSION 1

#include <stddef.h>
#include <stdint.h>

/* A node's description is its libraries' parts, one after another. */
typedef struct rho_part_for_description {
    const uint8_t *bytes;
    size_t size;
    const struct rho_part_for_description *next;
} rho_part_for_description;

#ifdef __AVR__
#define RHO_VALUE_OF_IN_FLASH __attribute__((__progmem__))
#else
#define RHO_VALUE_OF_IN_FLASH
#endif

/* The first part of the whole description, and of the one that is only a table. */
#define RHO_VALUE_OF_SCHEMAS NULL
#define RHO_VALUE_OF_TABLES NULL
/* The rpcs that the node calls, and the size of their largest request. */
#define RHO_VALUE_OF_EDGE_IDS NULL
#define RHO_VALUE_OF_EDGE_REQUEST 0
/* Whether any rpc has an upload or a download. */
#define RHO_VALUE_OF_TRANSFERS 0
#endif
