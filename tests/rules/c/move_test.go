package c

import (
	"bytes"
	"testing"

	"example.com/rules/a"
	"example.com/rules/b"
)

func TestTypesFromTwoPackagesAway(t *testing.T) {
	move := Move{From: b.Pose{At: a.Vector{X: 0x0102, Axis: a.AxisX}}, By: a.Vector{X: 2, Axis: a.AxisY}.Mirrored()}
	want := []byte{3, 1, 2, 0x02, 0x01, 1, 0, 0, 0, 2, 0xFE, 0xFF, 2, 0, 0, 0}
	if got, err := move.MarshalBinary(); err != nil || !bytes.Equal(got, want) {
		t.Errorf("got %x, %v; want %x", got, err, want)
	}
}
