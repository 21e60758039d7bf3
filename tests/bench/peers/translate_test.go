package peers

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/rho/benchtranslator"
	rho "github.com/rules-rho/rules_rho/tests/bench/peers/generated/bench/v1"
)

// edited returns bench.rho after some edits, with an id for Large and a default for its motor's amps.
func edited(b *testing.B, edits ...string) string {
	text, err := os.ReadFile("../schemas/bench.rho")
	if err != nil {
		b.Fatal(err)
	}
	return strings.NewReplacer(append(edits, "message Large {", "message Large @id(1) {", "amps: f32", "amps: f32 = 1.5")...).Replace(string(text))
}

// BenchmarkTranslate reads Large from nodes of other layouts, as a stream does. Beside it, Large is read with no
// translation, and by vtprotobuf.
func BenchmarkTranslate(b *testing.B) {
	const volts, counts, motor = 25, 153, 281
	s := large()
	wire, _ := s.rho.AppendBinary(nil)
	var wider []byte
	for count := range slices.Chunk(wire[counts:motor], 2) {
		sign := byte(int8(count[1]) >> 7)
		wider = append(wider, count[0], count[1], sign, sign)
	}
	for _, node := range []struct {
		name  string
		edits []string
		wire  []byte
	}{
		{"Equal", nil, wire},
		{"InsertedOnTheNode", []string{"volts: f32[32]", "heat: u16  volts: f32[32]"}, slices.Concat(wire[:volts], []byte{1, 2}, wire[volts:])},
		{"InsertedInTheProgram", []string{"amps: f32", ""}, slices.Concat(wire[:motor+5], wire[motor+9:])},
		{"EveryCountNarrowed", []string{"i16[64]", "i32[64]"}, slices.Concat(wire[:counts], wider, wire[motor:])},
	} {
		b.Run(node.name, func(b *testing.B) {
			converter, err := benchtranslator.ForStream(edited(b), edited(b, node.edits...), "bench.v1.Large")
			if err != nil {
				b.Fatal(err)
			}
			sent, buffer, target := node.wire, make([]byte, 0, 1024), blank(s.rho)
			read := func(n int) (err error) {
				for ; n > 0 && err == nil; n-- {
					var payload []byte
					if payload, err = converter.Convert(buffer, sent); err == nil {
						err = target.UnmarshalBinary(payload)
					}
				}
				return err
			}
			// It has the same target, as where that lies in memory moves so short a time.
			untranslated := func(n int) (err error) {
				for ; n > 0 && err == nil; n-- {
					err = target.UnmarshalBinary(wire)
				}
				return err
			}
			if err := read(1); err != nil || *target.(*rho.Large) != *s.rho.(*rho.Large) {
				b.Fatalf("read %+v, %v", target, err)
			}
			takeTurns(b, wallTime, 2000, runner{"rho", read}, runner{"untranslated", untranslated}, runner{"vtprotobuf", protoContenders(s.proto)[0].decode})
		})
	}
}
