// Package emulator boots firmware under QEMU, in place of a board on a cable.
package emulator

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
)

// A Board is a running emulator.
type Board struct {
	// Address is where link.Dial reaches the UART, on loopback. It takes one
	// connection at a time.
	Address string
	qemu    *exec.Cmd
}

// Boot starts an ELF image on a QEMU machine, such as "microbit".
func Boot(ctx context.Context, machine, image string) (*Board, error) {
	// QEMU inherits a socket that already listens, so there is nothing to wait for.
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return nil, err
	}
	defer listener.Close()
	socket, err := listener.File()
	if err != nil {
		return nil, err
	}
	defer socket.Close()

	qemu := exec.CommandContext(ctx, "qemu-system-arm", "-M", machine, "-kernel", image,
		"-display", "none", "-monitor", "none", "-nic", "none", "-semihosting-config", "enable=on,target=native",
		"-chardev", "socket,id=uart,fd=3,server=on,wait=off,nodelay=on", "-serial", "chardev:uart")
	qemu.ExtraFiles = []*os.File{socket}
	qemu.Stderr = os.Stderr
	endWithParent(qemu)
	if err := qemu.Start(); err != nil {
		return nil, fmt.Errorf("boot %s: %w", image, err)
	}
	return &Board{Address: "tcp://" + listener.Addr().String(), qemu: qemu}, nil
}

// PowerOff ends the emulator, and waits until it has gone.
func (b *Board) PowerOff() {
	_ = b.qemu.Process.Kill()
	_ = b.qemu.Wait()
}
