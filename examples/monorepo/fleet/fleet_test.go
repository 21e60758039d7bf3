package fleet

import "testing"

func TestDescribe(t *testing.T) {
	const motion = "\x01" + "\x01\xE8\x03" + "\x5A\x00"
	for _, c := range []struct {
		describe   func([]byte) (string, error)
		wire, want string
	}{
		{DescribeRover, "\x01" + motion, "3.6 km/h towards 90°"},
		{
			DescribeRover,
			"\x02" + motion + "\x01\xD0\x07" + "\x01\x01\x04\x03\x02\x01\xFF\xFF\xFF\xFF\x09",
			"3.6 km/h towards 90°, limited to 7.2 km/h, 9 satellites",
		},
		{DescribeDrone, "\x01" + motion + "\x01\x12\x00\x00\x00", "3.6 km/h towards 90°, fault LOW_BATTERY"},
	} {
		if got, err := c.describe([]byte(c.wire)); err != nil || got != c.want {
			t.Errorf("% x: got %q and the error %v, want %q", c.wire, got, err, c.want)
		}
	}
}

func TestUnknownVersion(t *testing.T) {
	wire := make([]byte, 64)
	wire[0] = 3
	if got, err := DescribeRover(wire); err == nil {
		t.Errorf("got %q, want an error", got)
	}
}
