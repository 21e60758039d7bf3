// Package fleet describes the status of any product, of any version.
package fleet

import (
	"fmt"

	"example.com/monorepo/products/drone"
	"example.com/monorepo/products/rover/rover_v1"
	"example.com/monorepo/products/rover/rover_v2"
	"example.com/monorepo/shared/motion"
)

// DescribeRover picks the schema by a message's first byte, which is its version.
func DescribeRover(wire []byte) (string, error) {
	if len(wire) > 0 && wire[0] == rover_v1.SchemaVersion {
		var status rover_v1.Status
		if err := status.UnmarshalBinary(wire); err != nil {
			return "", err
		}
		return describe(status.Motion), nil
	}
	var status rover_v2.Status
	if err := status.UnmarshalBinary(wire); err != nil {
		return "", err
	}
	return fmt.Sprintf("%s, limited to %g km/h, %d satellites",
		describe(status.Motion), status.Limit.KilometresPerHour(), status.Fix.Satellites), nil
}

// DescribeDrone describes a drone's status.
func DescribeDrone(wire []byte) (string, error) {
	var status drone.Status
	if err := status.UnmarshalBinary(wire); err != nil {
		return "", err
	}
	return fmt.Sprintf("%s, fault %v", describe(status.Motion), status.Fault.Code), nil
}

func describe(m motion.Motion) string {
	return fmt.Sprintf("%g km/h towards %d°", m.Speed.KilometresPerHour(), m.Heading)
}
