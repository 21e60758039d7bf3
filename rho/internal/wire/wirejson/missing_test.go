package wirejson_test

import (
	"bytes"
	"encoding/hex"
	"errors"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
	"github.com/rules-rho/rules_rho/rho/internal/wire/wirejson"
)

func TestKeysLeftOut(t *testing.T) {
	const tuned, blank = "02000100000003000000", "00000000000000000000"
	for _, c := range []struct {
		fieldType, json, wire string
		onlyZeroMissing       bool
	}{
		{"i16?", `{}`, "000000", false},
		{"i16 = -2", `{}`, "feff", false},
		{"bool = false", `{}`, "00", false},
		{"Grown", `{"v":{"a":7}}`, "0207005000" + tuned + tuned + "0000" + blank, false},
		{"Grown", `{"v":{"spare":[{}],"a":7,"limit":0}}`, "0207000000" + tuned + tuned + "0100" + tuned, false},
		{"Tuned", `{}`, tuned, true},
		{"Pair[2]", `{}`, "020000020000", true},
		{"Pair[<=2]", `{"v":[{"on":true}]}`, "0100020001000000", true},
		{"Open", `{}`, "00000000000000", true},
	} {
		mapping := mappingOf(t, c.fieldType)
		if wire, err := mapping.ParseJSONZeroMissing([]byte(c.json)); err != nil || hex.EncodeToString(wire) != "02"+c.wire {
			t.Errorf("%s %s, with zeros: got %x, %v", c.fieldType, c.json, wire, err)
		}
		if wire, err := mapping.ParseJSON([]byte(c.json)); (err != nil) != c.onlyZeroMissing || err == nil && hex.EncodeToString(wire) != "02"+c.wire {
			t.Errorf("%s %s: got %x, %v", c.fieldType, c.json, wire, err)
		}
	}
	if _, err := mappingOf(t, "u8").ParseJSONZeroMissing([]byte(`{"w":1}`)); !errors.Is(err, wirejson.ErrJSON) {
		t.Errorf("an unknown key gives %v", err)
	}
}

func TestAnEmptyObjectHasTheDefaultsOfTheLayout(t *testing.T) {
	message := messageOf(t, "Grown[3]")
	if wire, err := wirejson.For(message).ParseJSONZeroMissing([]byte(`{}`)); err != nil || !bytes.Equal(wire, layout.Defaults(message)) {
		t.Errorf("got %x, %v; want %x", wire, err, layout.Defaults(message))
	}
}

func TestSizesHoldTheLongestJSON(t *testing.T) {
	for fieldType, longest := range map[string]string{
		"u8[999]?":   "[" + strings.Repeat("255,", 998) + "255]",
		"Wide":       `{"4294967295":[` + strings.Repeat("255,", 998) + "255]}",
		"Faults[99]": "[" + strings.Repeat(`["DRY","HOT","STALLED"],`, 98) + "0]",
	} {
		message, text := messageOf(t, fieldType), strings.ReplaceAll(`{"v":`+longest+`}`, ",", ",\n"+strings.Repeat(" ", 80))
		if _, err := wirejson.For(message).ParseJSON([]byte(text)); err != nil || int64(len(text)) > (wirejson.Sizes{}).Of(message) {
			t.Errorf("%s: %d bytes, with a limit of %d: %v", fieldType, len(text), wirejson.Sizes{}.Of(message), err)
		}
	}
}

// FuzzConstructs holds that what is read is written as JSON that reads to the same bytes.
func FuzzConstructs(f *testing.F) {
	f.Add([]byte(`{"v":{"a":1,"tuned":[{"faults":["DRY"]},{"inlet":3}]},"open":{"7":"AQ=="},"bytes":"AQI=","huge":"TOP"}`))
	f.Add([]byte(`{"open":{"small":1},"pair":{"on":true},"bytes":[1],"huge":"12"}`))
	mapping := mappingOf(f, "Grown  open: Open  pair: Pair?  bytes: u8[<=4]  huge: Huge")
	f.Fuzz(func(t *testing.T, text []byte) {
		wire, err := mapping.ParseJSONZeroMissing(text)
		if strict, strictErr := mapping.ParseJSON(text); strictErr == nil && !bytes.Equal(strict, wire) {
			t.Fatalf("read as %x, and with zeros as %x, %v", strict, wire, err)
		}
		if err != nil {
			return
		}
		if again, err := mapping.ParseJSON(mapping.AppendJSON(nil, wire)); err != nil || !bytes.Equal(again, wire) {
			t.Fatalf("%x came back as %x, %v", wire, again, err)
		}
	})
}
