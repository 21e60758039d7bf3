package pump

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func unhex(text string) []byte {
	wire, err := hex.DecodeString(strings.Join(strings.Fields(text), ""))
	if err != nil {
		panic(err)
	}
	return wire
}

// The bytes here are worked out from the schema, and not taken from any codec.
var (
	status     = Status{Mode: ModeRUN, Faults: FaultsDRY | 0x180, Flow: 1.5, Inlet: NewInt16Option(-2), Limit: 7, Hours: NewUint32Option(0x01020304)}
	statusWire = unhex("01 01 8101 0000c03f 01feff 00000000 07 0104030201")

	defaultStage = "01 32 0000 00000000 01"
	programWire  = unhex("01 ffffffffffffffff 80 0300 cdcccc3d 6d61696e" + defaultStage + defaultStage + "0000 0000" +
		"00 000000000000000000" + "0000" + "00000000 00000000000000000000000000" + defaultStage + "6f6b 0000")
)

func dirty() []byte { return bytes.Repeat([]byte{0xAA}, ProgramWireSize)[:0] }

func TestKnownBytes(t *testing.T) {
	if wire, err := status.AppendBinary(dirty()); err != nil || !bytes.Equal(wire, statusWire) {
		t.Errorf("wrote %x, %v", wire, err)
	}
	var read Status
	if err := read.UnmarshalBinary(statusWire); err != nil || read != status {
		t.Errorf("read %v, %v", read, err)
	}
	program := DefaultProgram()
	if wire, err := program.AppendBinary(dirty()); err != nil || !bytes.Equal(wire, programWire) {
		t.Errorf("the defaults are %x, %v", wire, err)
	}
	if StatusWireSize != 21 || StatusMinWireSize != 15 || StatusEventID != 0x0210 {
		t.Error(StatusWireSize, StatusMinWireSize, StatusEventID)
	}
}

func TestReservedAndAbsentBytesAreNotRead(t *testing.T) {
	read := status
	if err := read.UnmarshalBinary(unhex("01 00 0000 00000000 00ffff ffffffff 00 00ffffffff")); err != nil || read != (Status{}) {
		t.Errorf("read %#v, %v", read, err)
	}
}

func TestAnOptionBeginsWithZeroOrOne(t *testing.T) {
	for at, place := range map[int]string{8: "Status.inlet", 16: "Status.hours"} {
		wire, read := slices.Clone(statusWire), Status{}
		wire[at] = 2
		if err := read.UnmarshalBinary(wire); !errors.Is(err, ErrTag) || !strings.Contains(err.Error(), place) || read != (Status{}) {
			t.Errorf("%s: read %v, %v", place, read, err)
		}
	}
}

func TestEveryLengthOfInput(t *testing.T) {
	before := Status{Limit: 99, Hours: NewUint32Option(9)}
	base, limited := status, status
	base.Limit, base.Hours, limited.Hours = 80, Uint32Option{}, Uint32Option{}
	whole := map[int]Status{15: base, 16: limited, 21: status, 22: status}
	for size := range 23 {
		read := before
		err := read.UnmarshalBinary(append(slices.Clone(statusWire), 0xFF)[:size:size])
		if want, ok := whole[size]; ok && (err != nil || read != want) || !ok && (!errors.Is(err, ErrShortInput) || read != before) {
			t.Errorf("%d bytes: read %v, %v", size, read, err)
		}
	}
	read := Program{Last: Stage{Label: NewString3Option(MustString3("old"))}, Key: [2]uint8{1, 2}}
	if err := read.UnmarshalBinary(programWire[:ProgramMinWireSize]); err != nil || read != DefaultProgram() {
		t.Errorf("read %v, %v", read, err)
	}
}

func TestAnArmIsTidied(t *testing.T) {
	for wire, want := range map[string]Step{
		"01000000 01 05 ffff 00ffffff 07 ffffffff":      NewStepStage(Stage{Duty: 5, On: true}),
		"01000000 01 05 ffff 016100ff 00 ffffffff":      NewStepStage(Stage{Duty: 5, Label: NewString3Option(MustString3("a"))}),
		"03000000 0100 01 05 ffff 00ffffff 01 ffff":     NewStepStages(MustStageList1(Stage{Duty: 5, On: true})),
		"00000000 ffffffffff ffffffff ffffffff":         {},
		"02000000 0300 ffffff ffffffff ffffffff ffffff": NewStepWait(3),
	} {
		var read Step
		if err := read.UnmarshalBinary(unhex(wire)); err != nil || read != want {
			t.Errorf("%s: read %#v, %v", wire, read, err)
		}
	}
}

func TestAnUnknownArmKeepsItsBytes(t *testing.T) {
	wire := unhex("07000080 0102030405060708090a0b0c0d")
	var step Step
	err := step.UnmarshalBinary(wire)
	written, _ := step.MarshalBinary()
	if tag, room, ok := step.Unknown(); err != nil || tag != 0x80000007 || !bytes.Equal(room, wire[4:]) || !ok || !bytes.Equal(written, wire) {
		t.Errorf("got %#x %x %v, %v; wrote %x", tag, room, ok, err, written)
	}
	before := step
	if !errors.Is(step.SetUnknown(0, nil), ErrTag) || !errors.Is(step.SetUnknown(2, nil), ErrTag) ||
		!errors.Is(step.SetUnknown(9, make([]byte, 14)), ErrCount) || step != before {
		t.Errorf("a refusal left %v", step)
	}
	if err := step.SetUnknown(9, []byte{5}); err != nil || step.String() != `{"9":[5,0,0,0,0,0,0,0,0,0,0,0,0]}` {
		t.Errorf("got %v, %v", step, err)
	}
	for _, known := range []Step{{}, NewStepWait(1)} {
		if _, _, ok := known.Unknown(); ok {
			t.Errorf("%v is unknown", known)
		}
	}
}

func TestOptionsAndFlags(t *testing.T) {
	var option Int16Option
	option.Set(0)
	if value, ok := option.Get(); value != 0 || !ok || !option.Present() || option != NewInt16Option(0) {
		t.Errorf("got %#v", option)
	}
	if option.Clear(); option.Present() || option != (Int16Option{}) {
		t.Errorf("cleared to %#v", option)
	}
	if both := FaultsDRY | FaultsHOT; !both.Has(FaultsHOT) || !both.Has(both) || FaultsHOT.Has(both) {
		t.Error("Has does not mean every bit")
	}
	got := fmt.Sprintln(Faults(0x83), Faults(0), FaultsSTALLED, SerialUNSET, SerialUNSET-1, Trim(-3), option, status.Inlet)
	if want := "DRY|HOT|0x80 0 STALLED UNSET Serial(18446744073709551614) Trim(-3) null -2\n"; got != want {
		t.Errorf("got %swant %s", got, want)
	}
}

func TestNothingAllocates(t *testing.T) {
	program, buffer := DefaultProgram(), dirty()
	program.Spare.Set(DefaultStage())
	program.Step.SetStages(MustStageList1(DefaultStage()))
	var failed error
	allocations := testing.AllocsPerRun(10, func() {
		read := DefaultProgram()
		wire, err := program.AppendBinary(buffer)
		failed = errors.Join(err, read.UnmarshalBinary(wire), read.UnmarshalBinary(wire[:ProgramMinWireSize]), read.Validate(), read.Step.SetUnknown(9, wire[:3]))
		read.Step.Unknown()
	})
	if allocations != 0 || failed != nil {
		t.Errorf("%v allocations, %v", allocations, failed)
	}
}
