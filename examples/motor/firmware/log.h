/* A log in RAM, which ReadLog downloads. It takes no more lines once it is full. */
#ifndef EXAMPLES_MOTOR_FIRMWARE_LOG_H
#define EXAMPLES_MOTOR_FIRMWARE_LOG_H

#include "examples/motor/motorv1/motor_v1_c_rho/protocol_bus.h"

RoboHubError log_start(void);

/* Until this is called, lines have the seconds since boot. */
void log_set_time(uint32_t unix_s);

void log_write(const char *what, int32_t value);

#endif
