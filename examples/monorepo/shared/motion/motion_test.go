package motion

import (
	"bytes"
	"testing"

	"example.com/monorepo/shared/units"
)

func TestWire(t *testing.T) {
	reversing := Motion{Speed: units.Speed{MmPerSecond: -2}, Heading: 270}
	got, err := reversing.MarshalBinary()
	if want := []byte{1, 1, 0xFE, 0xFF, 0x0E, 0x01}; err != nil || !bytes.Equal(got, want) {
		t.Errorf("got % x and the error %v, want % x", got, err, want)
	}
}
