/* As in RoboHub, the codes are in a plain error.h, and robohub/core has none. */
#pragma once

typedef enum {
    ROBOHUB_ERR_STATE = -10,
    ROBOHUB_ERR_PROTOCOL = -9,
    ROBOHUB_ERR_IO = -8,
    ROBOHUB_ERR_NOT_FOUND = -7,
    ROBOHUB_ERR_BUSY = -6,
    ROBOHUB_ERR_NOT_SUPPORTED = -5,
    ROBOHUB_ERR_NO_MEM = -4,
    ROBOHUB_ERR_TIMEOUT = -3,
    ROBOHUB_ERR_INVALID_ARG = -2,
    ROBOHUB_ERR_FAIL = -1,
    ROBOHUB_OK = 0
} RoboHubError;
