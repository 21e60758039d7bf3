package console

import "go.bug.st/serial"

// SerialPorts lists those of this machine.
func SerialPorts() (ports []Port) {
	devices, _ := serial.GetPortsList()
	for _, device := range devices {
		ports = append(ports, Port{Device: device})
	}
	return ports
}
