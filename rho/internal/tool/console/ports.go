package console

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
)

// A Port is a serial device that the page may choose.
type Port struct {
	Device string `json:"device"`
	// Description is its maker's and product's name, where the system knows them.
	Description string `json:"description"`
}

// PortsMatching lists the devices that a pattern of [filepath.Glob] names.
func PortsMatching(pattern string) (ports []Port) {
	devices, _ := filepath.Glob(pattern)
	for _, device := range devices {
		ports = append(ports, Port{Device: device})
	}
	return ports
}

// connect opens one of the listed ports. The page cannot name any other file or address.
func (c *Console) connect(r *request) (any, error) {
	device, baud := r.query.Get("device"), r.integer("baud", 0)
	if r.mistake = nil; baud <= 0 {
		return nil, errors.New("the baud rate is a whole number, such as 115200")
	}
	if !slices.ContainsFunc(c.options.Ports(), func(p Port) bool { return p.Device == device }) {
		return nil, fmt.Errorf("there is no serial port %s", device)
	}
	return nil, c.change(r.Context(), fmt.Sprintf("%s@%d", device, baud))
}
