/* The headers of a bus written to our interface: the same, but spelt another way. */
#pragma once

typedef int RoboHubError;

#define ROBOHUB_OK 0
#define ROBOHUB_ERR_FAIL (-1)
#define ROBOHUB_ERR_INVALID_ARG (-2)
#define ROBOHUB_ERR_NO_MEM (-4)
#define ROBOHUB_ERR_BUSY (-6)
#define ROBOHUB_ERR_NOT_FOUND (-7)
#define ROBOHUB_ERR_PROTOCOL (-9)
