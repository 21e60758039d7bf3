//go:build !windows

package console

import (
	"os"
	"path/filepath"
	"strings"
)

// SerialPorts lists those of this machine, USB first. It opens none, which could restart a board.
func SerialPorts() []Port { return portsUnder("/") }

func portsUnder(root string) (ports []Port) {
	names := map[string]string{}
	links, _ := filepath.Glob(filepath.Join(root, "dev/serial/by-id/*"))
	for _, link := range links {
		if target, err := os.Readlink(link); err == nil {
			name, _, _ := strings.Cut(strings.TrimPrefix(filepath.Base(link), "usb-"), "-if0")
			names[filepath.Base(target)] = strings.ReplaceAll(name, "_", " ")
		}
	}
	for _, pattern := range []string{"ttyACM*", "ttyUSB*", "cu.*", "cuaU?", "ttyAMA*", "ttymxc*", "rfcomm*", "ttyS[0-9]*"} {
		devices, _ := filepath.Glob(filepath.Join(root, "dev", pattern))
		for _, device := range devices {
			// Linux makes many a ttyS, and gives the type 0 to those with no hardware.
			kind, _ := os.ReadFile(filepath.Join(root, "sys/class/tty", filepath.Base(device), "type"))
			if strings.TrimSpace(string(kind)) != "0" {
				ports = append(ports, Port{device, names[filepath.Base(device)]})
			}
		}
	}
	return ports
}
