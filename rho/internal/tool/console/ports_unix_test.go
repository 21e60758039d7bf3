//go:build !windows

package console

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"
)

func TestPortsHaveTheirMakersNames(t *testing.T) {
	root := t.TempDir()
	err := os.CopyFS(root, fstest.MapFS{
		"dev/ttyS0": {}, "dev/ttyS1": {}, "dev/ttyACM0": {}, "dev/tty1": {}, "dev/serial/by-id/.keep": {},
		"sys/class/tty/ttyS0/type": {Data: []byte("4\n")}, "sys/class/tty/ttyS1/type": {Data: []byte("0\n")},
	})
	if err == nil {
		err = os.Symlink("../../ttyACM0", filepath.Join(root, "dev/serial/by-id/usb-Acme_Motor_Board_42-if00"))
	}
	if err != nil {
		t.Fatal(err)
	}
	want := []Port{{filepath.Join(root, "dev/ttyACM0"), "Acme Motor Board 42"}, {filepath.Join(root, "dev/ttyS0"), ""}}
	if got := portsUnder(root); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
