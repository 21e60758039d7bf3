package pump

import (
	"bytes"
	"slices"
	"testing"

	"github.com/rules-rho/rules_rho/rho/dynamic"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// FuzzProgramBytes holds that a dynamic message agrees on each read, on the bytes and JSON written, and on the ranges.
func FuzzProgramBytes(f *testing.F) {
	s, err := schema.Load("pump.rho")
	if err != nil {
		f.Fatal(err)
	}
	program, err := s.Message("Program")
	if err != nil {
		f.Fatal(err)
	}
	for at := range programWire {
		f.Add(programWire[:at])
		for _, b := range []byte{1, 0xFF} {
			f.Add(slices.Concat(programWire[:at], []byte{b}, programWire[at+1:]))
		}
	}
	before := Program{Spare: NewStageOption(Stage{Duty: 1}), Step: NewStepWait(-1), Last: Stage{Duty: 2}, Key: [2]uint8{3, 4}}
	f.Fuzz(func(t *testing.T, wire []byte) {
		read, other := before, dynamic.New(program)
		err := read.UnmarshalBinary(wire)
		if otherErr := other.UnmarshalBinary(wire); (err == nil) != (otherErr == nil) || err != nil && read != before {
			t.Fatalf("the verdicts are %v and %v, leaving %v", err, otherErr, read)
		} else if err != nil {
			return
		}
		written, _ := read.AppendBinary(dirty())
		text, _ := read.MarshalJSON()
		wantWire, _ := other.MarshalBinary()
		wantText, _ := other.MarshalJSON()
		if !bytes.Equal(written, wantWire) || !bytes.Equal(text, wantText) {
			t.Fatalf("wrote %x %s, want %x %s", written, text, wantWire, wantText)
		}
		if got, want := read.Validate(), other.Validate(); (got == nil) != (want == nil) {
			t.Fatalf("Validate gives %v and %v", got, want)
		}
		var again Program
		err = again.UnmarshalBinary(written)
		// A NaN equals nothing.
		if again.Gain, read.Gain = 0, 0; err != nil || again != read {
			t.Fatalf("%v came back as %v, %v", read, again, err)
		}
	})
}

// FuzzProgramJSON holds that what is accepted is the same when written and read again.
func FuzzProgramJSON(f *testing.F) {
	f.Add([]byte(programJSON))
	f.Add([]byte(`{"stop_on":["HOT"],"pair":[{"label":"a"},{}],"levels":[],"spare":{},"bias":null,"step":{"stages":[{}]}}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		read := DefaultProgram()
		if read.UnmarshalJSON(text) != nil {
			if read != DefaultProgram() {
				t.Fatalf("a failure left %v", read)
			}
			return
		}
		var again Program
		written, _ := read.MarshalJSON()
		err := again.UnmarshalJSON(written)
		first, _ := read.MarshalBinary()
		if second, _ := again.MarshalBinary(); err != nil || !bytes.Equal(first, second) {
			t.Fatalf("%x came back from %s as %x, %v", first, written, second, err)
		}
	})
}
