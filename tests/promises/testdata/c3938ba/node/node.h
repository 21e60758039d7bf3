#include <assert.h>
#include <string.h>

#include "legacy/protocol.h"
#include "rho/bus.h"
#include "rho/frame.h"
#include "rho/link.h"
#include "rover/v2/protocol_bus.h"

extern const Status known_status;

void check_codec(void);
void check_framer(void);
void check_bus(void);
