package link_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/rules-rho/rules_rho/rho/link"
	"github.com/rules-rho/rules_rho/rho/link/serial"
)

// plugIn makes device a link to a new pseudo-terminal, and returns its far end.
func plugIn(t *testing.T, device string) *os.File {
	t.Helper()
	far, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = far.Close() })
	number, err := unix.IoctlGetUint32(int(far.Fd()), unix.TIOCGPTN)
	unlocking := unix.IoctlSetPointerInt(int(far.Fd()), unix.TIOCSPTLCK, 0)
	if err := errors.Join(err, unlocking, os.Symlink(fmt.Sprint("/dev/pts/", number), device)); err != nil {
		t.Fatal(err)
	}
	return far
}

func TestASerialPortThatIsUnpluggedAndPluggedIn(t *testing.T) {
	t.Parallel()
	program, device := buildNode(t, "V1"), filepath.Join(t.TempDir(), "tty USB0")
	conn, err := serial.Dial(t.Context(), device+"@57600", link.Options{Redial: true})
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()

	for range 2 {
		awaitState(t, conn, link.Down)
		far := plugIn(t, device)
		awaitState(t, conn, link.Up)
		if settings, err := unix.IoctlGetTermios(int(far.Fd()), unix.TCGETS); err != nil || settings.Cflag&unix.CBAUD != unix.B57600 {
			t.Errorf("the port has the settings %+v, %v", settings, err)
		}
		node := startNode(t, program, far, far)
		// Every byte must cross, also those that mean something to a terminal.
		for b := range uint32(256) {
			if err := checkScale(patient(t), conn, b<<16|b>>1); err != nil {
				t.Fatal(err)
			}
		}
		if err := errors.Join(os.Remove(device), node.Process.Kill(), far.Close()); err != nil {
			t.Fatal(err)
		}
	}
}
