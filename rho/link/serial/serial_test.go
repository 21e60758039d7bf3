package serial

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/rho/link"
)

func TestParseAddress(t *testing.T) {
	for _, c := range []struct {
		address, device string
		baudRate        int
	}{
		{"/dev/ttyUSB0", "/dev/ttyUSB0", 115200},
		{"COM3@9600", "COM3", 9600},
		{"/dev/a@b c@921600", "/dev/a@b c", 921600},
		{"", "", 0},
		{"@9600", "", 0},
		{"COM3@", "", 0},
		{"COM3@0", "", 0},
		{"COM3@fast", "", 0},
		{"COM3@4294976896", "", 0},
	} {
		device, baudRate, err := parseAddress(c.address)
		if device != c.device || baudRate != c.baudRate || (err == nil) != (c.device != "") {
			t.Errorf("%q: got %q, %d, %v", c.address, device, baudRate, err)
		}
	}
}

func TestAnErrorNamesTheDevice(t *testing.T) {
	device := filepath.Join(t.TempDir(), "unplugged")
	_, err := Dial(t.Context(), device+"@9600", link.Options{})
	if !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), device+" at 9600 baud") {
		t.Errorf("got %v", err)
	}
}

func TestASocketHasNoLines(t *testing.T) {
	_, err := Dialer{RTS: LineOff}.Dial(t.Context(), "unix://"+filepath.Join(t.TempDir(), "node"), link.Options{})
	if err == nil || !strings.Contains(err.Error(), "no DTR or RTS") {
		t.Errorf("got %v", err)
	}
}
