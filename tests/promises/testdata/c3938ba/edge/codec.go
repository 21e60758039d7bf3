package main

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"

	"github.com/rules-rho/rules_rho/rho/link"

	legacy "promises.test/generated/go/legacy"
	rover "promises.test/generated/go/rover/v2"
	units "promises.test/generated/go/units/v3"
)

var knownStatus = rover.Status{
	1, -2, 0x0304, -5, 0x06070809, -10, 0x0B0C0D0E0F101112, -19,
	rover.Armed, rover.ModeFAULT, rover.ProbeI2C, rover.MustString4("ab"), [2]int16{1, -1},
	rover.MustUnitsV3PointList2(units.Point{X: 3 * rover.Gain, Y: -2}), rover.NewCommandRpm(3000),
}

// Both were worked out from the manual.
const (
	knownWire = "02" + "01" + "fe" + "0403" + "fbff" + "09080706" + "f6ffffff" + "1211100f0e0d0c0b" + "edffffffffffffff" +
		"01" + "ffffffff" + "00000080" + "61620000" + "0100ffff" +
		"0100" + "030000c03f00000000000000c0" + "00000000000000000000000000" + "02000000" + "b80b0000000000000000000000"
	knownJSON = `{"a":1,"b":-2,"c":772,"d":-5,"e":101124105,"f":-10,"g":796025588171149586,"h":-19,"class":true,"mode":-1,` +
		`"probe":2147483648,"name":"ab","axes":[1,-1],"points":[{"x":1.5,"y":-2}],"next":{"rpm":3000}}`
)

func checkCodec() {
	wire := must(knownStatus.AppendBinary(make([]byte, 0, rover.StatusWireSize)))
	want(knownWire, hex.EncodeToString(wire))
	want(knownJSON, string(must(json.Marshal(knownStatus))))
	var fromWire, fromJSON rover.Status
	want("<nil> <nil>", fromWire.UnmarshalBinary(wire), json.Unmarshal([]byte(knownJSON), &fromJSON))
	want("true true", fromWire == knownStatus, fromJSON == knownStatus)

	rpm, held := fromWire.Next.Rpm()
	want("3000 true true 1 1.5", rpm, held, fromWire.Next.Tag() == rover.CommandTagRpm, fromWire.Points.Len(), fromWire.Points.At(0).X)
	want("RUN acme 2 2 512", rover.ModeRUN, rover.Maker, rover.MaxPoints, rover.SchemaVersion, rover.StatusEventID)
	want("true", errors.Is(fromWire.UnmarshalBinary(wire[:92]), rover.ErrShortInput))
	want("true", errors.Is(fromWire.Name.Set("too long"), units.ErrText))
	want("true", errors.Is(fromWire.UnmarshalJSON([]byte("{}")), rover.ErrJSON))

	// Generated with native strings.
	old := legacy.Status{On: true, Load: 5, Note: string([]byte("hi"))}
	want("010105000000686900", hex.EncodeToString(must(old.MarshalBinary())[:9]))
	want("true", errors.Is(old.UnmarshalBinary(wire), legacy.ErrVersion))
}

func checkFrames() {
	framed := must(link.AppendFrame(nil, link.Frame{0x5B2E, 0, []byte{1, 0xE8, 3}}))
	want("032e5b0102030601e803796100", hex.EncodeToString(framed))
	reader := link.NewReader(bytes.NewReader(append([]byte{9, 0}, framed...)))
	_, err := reader.Next()
	var drop *link.DropError
	want("true true", errors.As(err, &drop), errors.Is(err, link.ErrCOBS))
	frame := must(reader.Next())
	_, err = reader.Next()
	want("23342 [1 232 3] true", frame.MsgID, frame.Payload, err == io.EOF)
}
