/* How many handlers or listeners each rpc or message can have. */
#ifndef RHPROTO_MAX_SUBSCRIBERS
#define RHPROTO_MAX_SUBSCRIBERS 4
#endif

/* What a handler returns when it will answer later. */
#define RHO_PENDING 0x7FFF

/* A failed call: the byte 1, an i32 code, and perhaps the rpc's error. */
#define RHO_FAILURE_EVENT_ID 0x0FFF
#define RHO_FAILURE_HEADER_SIZE 5
