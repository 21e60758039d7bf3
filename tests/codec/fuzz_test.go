package codec

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/rho/dynamic"
	"github.com/rules-rho/rules_rho/rho/schema"
)

func wireSeeds() [][]byte {
	seeds := [][]byte{nil, sampleWire(), patched(54, 9), patched(54, 0), patched(58, 1, 0, 0, 0, 3, 1, 1, 9)}
	for at := range EveryWireSize {
		seeds = append(seeds, patched(at, 2), patched(at, 0xFF))
	}
	return seeds
}

// FuzzUnmarshalBinary holds what docs/language.md says of a read, and that a dynamic message agrees.
func FuzzUnmarshalBinary(f *testing.F) {
	s, err := schema.Load("every.rho")
	if err != nil {
		f.Fatal(err)
	}
	every, err := s.Message("Every")
	if err != nil {
		f.Fatal(err)
	}
	for _, seed := range wireSeeds() {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, wire []byte) {
		read, other := sample, dynamic.New(every)
		err := read.UnmarshalBinary(wire)
		if otherErr := other.UnmarshalBinary(wire); (err == nil) != (otherErr == nil) {
			t.Fatalf("the verdicts are %v and %v", err, otherErr)
		}
		if err != nil {
			if read != sample {
				t.Fatalf("a failure left %v", read)
			}
			return
		}
		written, err := read.MarshalBinary()
		if want, _ := other.MarshalBinary(); err != nil || !bytes.Equal(written, want) {
			t.Fatalf("wrote %x, %v; want %x", written, err, want)
		}
		var again Every
		if err := again.UnmarshalBinary(written); err != nil || withoutFloats(again) != withoutFloats(read) {
			t.Fatalf("%v came back as %v, %v", read, again, err)
		}
		if text, err := read.MarshalJSON(); err != nil || !json.Valid(text) || read.Way.Len() > 2 || read.Counts.Len() > 2 {
			t.Fatalf("%v is not valid: %s, %v", read, text, err)
		}
	})
}

// withoutFloats lets == compare messages that hold a NaN.
func withoutFloats(m Every) Every {
	m.Gains, m.Precise = [2]float32{}, 0
	return m
}

// FuzzUnmarshalJSON holds that what is accepted is JSON, and is the same value when written and read again.
func FuzzUnmarshalJSON(f *testing.F) {
	f.Add([]byte(sampleJSON))
	f.Add(edited(`{"go":{"names":["wxyz"]}}`, `null`))
	f.Add(edited(`"ab"`, `"\ud83d\ude00"`))
	f.Add(edited(`-300`, `-3.0e2`))
	f.Fuzz(func(t *testing.T, text []byte) {
		read := sample
		if read.UnmarshalJSON(text) != nil {
			if read != sample {
				t.Fatalf("a failure left %v", read)
			}
			return
		}
		var again Every
		written, _ := read.MarshalJSON()
		err := again.UnmarshalJSON(written)
		first, _ := read.MarshalBinary()
		if second, _ := again.MarshalBinary(); err != nil || !bytes.Equal(first, second) || !json.Valid(bytes.TrimPrefix(text, []byte("\uFEFF"))) {
			t.Fatalf("%x came back from %s as %x, %v", first, written, second, err)
		}
	})
}

// TestCDecoderFuzzTarget asserts the same of C.
func TestCDecoderFuzzTarget(t *testing.T) {
	dir := t.TempDir()
	testenv.Run(t, "", testenv.Program(t, "rho/cmd/rho"), "protocol", "generate", "--out", dir, "every.rho")
	testenv.FuzzC(t, wireSeeds(), "-I"+dir, "testdata/fuzz_decoder.c", filepath.Join(dir, "protocol.c"))
}
