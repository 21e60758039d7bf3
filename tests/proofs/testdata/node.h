/* The channel that is proved. RHO_CHANNEL_DEFINE_WITH gives it its buffers, for a schema with calls to the edge and transfers. */
#include "prove.h"
#include "rho/description.h"

enum { LARGEST = 3, SLOTS = 2, EDGE_CALLS = 3, EDGE_REQUEST = 2, RECEIVE_QUEUE = 4 };

static rho_part_for_description parts[2];

#undef RHO_VALUE_OF_SCHEMAS
#undef RHO_VALUE_OF_EDGE_IDS
#undef RHO_VALUE_OF_EDGE_REQUEST
#undef RHO_VALUE_OF_TRANSFERS
#define RHO_VALUE_OF_SCHEMAS parts
#define RHO_VALUE_OF_EDGE_IDS (&edge_row)
#define RHO_VALUE_OF_EDGE_REQUEST EDGE_REQUEST
#define RHO_VALUE_OF_TRANSFERS 1
#define RHO_LINK_IDS rows

#include "rho/channel_node.h"

static const rho_link_id edge_row = {0x3000, 0x3001, NULL};
static const rho_link_id rows[2] = {{0x2000, 0x2001, &rows[1]}, {0x0300, 0, NULL}};

#define DEFINE_UART(sizes, ...) \
    RHO_CHANNEL_DEFINE_WITH(uart, LARGEST, RHO_SLOTS(SLOTS) + RHO_EDGE_CALLS(EDGE_CALLS) + RHO_RECEIVE_QUEUE(RECEIVE_QUEUE) + (sizes), __VA_ARGS__)
