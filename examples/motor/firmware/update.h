/* Update writes an image to a spare slot. RAM stands in for the flash, and no boot loader starts it. */
#ifndef EXAMPLES_MOTOR_FIRMWARE_UPDATE_H
#define EXAMPLES_MOTOR_FIRMWARE_UPDATE_H

#include "examples/motor/motorv1/motor_v1_c_rho/protocol_bus.h"

/* An update is refused while this motor turns. */
RoboHubError update_start(const Telemetry *motor);

/* Belongs in the main loop. */
void update_poll(void);

#endif
