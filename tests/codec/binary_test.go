package codec

import (
	"bytes"
	"encoding/hex"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/rho/dynamic"
)

var sample = Every{
	AtUs: 9007199254740993, Trim: -2, Mode: ModeFAULT, Gains: [2]float32{1.5, float32(math.Inf(-1))}, Precise: -2,
	Name: MustString4("ab"), Home: Point{X: -300, On: true}, Way: MustPointList2(Point{X: 1}), Counts: MustUint16List2(0xFFFF),
	Next: NewCommandGo(NewTargetNames(MustString4List2(MustString4("wxyz")))),
}

// sampleWire is worked out from the wire table, with each field's offset beside it.
func sampleWire() []byte {
	wire, _ := hex.DecodeString("03" +
		"0100000000002000" + // 1 at_us
		"fe" + // 9 trim
		"ffffffff" + // 10 mode
		"0000c03f" + "000080ff" + // 14 gains
		"00000000000000c0" + // 22 precise
		"61620000" + // 30 name
		"03d4fe01" + // 34 home
		"0100" + "03010000" + "00000000" + // 38 way
		"0100" + "ffff" + "0000" + // 48 counts
		"07000000" + "02000000" + "0100" + "7778797a" + "00000000") // 54 next
	return wire
}

func patched(at int, with ...byte) []byte {
	wire := sampleWire()
	copy(wire[at:], with)
	return wire
}

func TestKnownBytes(t *testing.T) {
	dirty := bytes.Repeat([]byte{0xAA}, 100)
	if wire, err := sample.AppendBinary(dirty[:1]); err != nil || !bytes.Equal(wire, append([]byte{0xAA}, sampleWire()...)) {
		t.Errorf("wrote %x, %v", wire, err)
	}
	var read Every
	if err := read.UnmarshalBinary(append(sampleWire(), "ignored"...)); err != nil || read != sample {
		t.Errorf("read %v, %v", read, err)
	}
}

func TestNothingIsAllocated(t *testing.T) {
	wire, bad, buffer, read := sampleWire(), patched(58, 9), make([]byte, 0, EveryWireSize), new(Every)
	for name, c := range map[string]struct {
		most float64
		run  func()
	}{
		"AppendBinary":    {0, func() { _, _ = sample.AppendBinary(buffer) }},
		"UnmarshalBinary": {0, func() { _ = read.UnmarshalBinary(wire) }},
		"a failed read":   {0, func() { _ = read.UnmarshalBinary(bad) }},
		"a union's arm":   {0, func() { target, _ := sample.Next.Go(); read.Next.SetGo(target) }},
		"MarshalBinary":   {1, func() { wire, _ = sample.MarshalBinary() }},
	} {
		if got := testing.AllocsPerRun(20, c.run); got > c.most {
			t.Errorf("%s allocates %v times", name, got)
		}
	}
}

func TestAFailedReadNamesThePlaceAndChangesNothing(t *testing.T) {
	for _, c := range []struct {
		wire  []byte
		cause error
		place string
	}{
		{nil, ErrShortInput, "Every"},
		{sampleWire()[:EveryWireSize-1], ErrShortInput, "Every"},
		{patched(0, 1), ErrVersion, "Every"},
		{patched(34, 1), ErrVersion, "Every.home"},
		{patched(40, 0), ErrVersion, "Every.way"},
		{patched(38, 3), ErrCount, "Every.way"},
		{patched(49, 1), ErrCount, "Every.counts"},
		{patched(54, 8), ErrTag, "Every.next"},
		{patched(61, 1), ErrTag, "Command.go"},
		{patched(62, 3), ErrCount, "Target.names"},
	} {
		before := Every{AtUs: 5, Next: NewCommandRpm(1)}
		read := before
		err := read.UnmarshalBinary(c.wire)
		if !errors.Is(err, c.cause) || errors.Is(err, ErrJSON) || !strings.HasPrefix(err.Error(), c.place) || read != before {
			t.Errorf("%x gave %v and %v, want %s: %v", c.wire, err, read, c.place, c.cause)
		}
	}
}

func TestEqualitySeesNoLeftovers(t *testing.T) {
	// After the text's end, a true that is not 1, and three unused slots.
	for _, at := range []int{33, 37, 44, 52, 68} {
		var read Every
		if err := read.UnmarshalBinary(patched(at, 0x77)); err != nil || read != sample {
			t.Errorf("a leftover at %d gave %v, %v", at, read, err)
		}
	}
	list, union := MustUint16List2(1, 2), sample.Next
	union.SetRpm(1)
	if err := list.Set(1); err != nil || list != MustUint16List2(1) || union != NewCommandRpm(1) {
		t.Error(list, union, err)
	}
}

func TestAccessorsKeepValuesValid(t *testing.T) {
	list, text := MustUint16List2(1), MustString4("ok")
	for _, c := range [][2]error{
		{list.Append(2, 3), ErrCount}, {list.Set(1, 2, 3), ErrCount}, {text.Set("abcde"), ErrText}, {text.Set("a\x00"), ErrText},
	} {
		if !errors.Is(c[0], c[1]) {
			t.Errorf("got %v, want %v", c[0], c[1])
		}
	}
	if !slices.Equal(list.Slice(), []uint16{1}) || text.String() != "ok" {
		t.Errorf("a refusal changed %v or %v", list, text)
	}
	if _, holds := sample.Next.Rpm(); holds || sample.Next.Tag() != CommandTagGo {
		t.Errorf("%v holds the wrong arm", sample.Next)
	}
	if names := ModeRUN.String() + " " + Mode(390).String(); names != "RUN Mode(390)" {
		t.Error(names)
	}
}

func TestAShortInputOfAnotherVersionHasBothCauses(t *testing.T) {
	var read Every
	for _, c := range []struct {
		wire         []byte
		wrongVersion bool
	}{{[]byte{2}, true}, {patched(0, 2)[:EveryWireSize-1], true}, {[]byte{3}, false}, {nil, false}} {
		err := read.UnmarshalBinary(c.wire)
		if !errors.Is(err, ErrShortInput) || !errors.Is(err, dynamic.ErrShortInput) || errors.Is(err, ErrVersion) != c.wrongVersion || errors.Is(err, ErrTag) {
			t.Errorf("%x gave %v", c.wire, err)
		}
		if testing.AllocsPerRun(20, func() { _ = read.UnmarshalBinary(c.wire) }) > 0 {
			t.Errorf("%x allocates", c.wire)
		}
	}
	if err := read.UnmarshalBinary(patched(0, 2)); errors.Is(err, ErrShortInput) {
		t.Errorf("a whole message gave %v", err)
	}
}
