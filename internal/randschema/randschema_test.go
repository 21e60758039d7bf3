package randschema_test

import (
	"encoding/hex"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	rs "github.com/rules-rho/rules_rho/internal/randschema"
)

// The judge of the other tests is itself held to bytes worked out by hand.
func TestKnownAnswer(t *testing.T) {
	file := &rs.File{Namespace: &rs.Namespace{Version: 2}}
	i16 := &rs.Type{Kind: rs.Signed, Length: 2}
	union := &rs.Type{Kind: rs.Union, Members: []rs.Member{
		{Name: "on", Type: &rs.Type{Kind: rs.Bool, Length: 1}, Number: 256}, {Name: "by", Type: i16, Number: 1},
	}}
	message := &rs.Type{Kind: rs.Message, File: file, Members: []rs.Member{
		{Name: "fewSteps", Type: &rs.Type{Kind: rs.List, Length: 2, Elem: i16}},
		{Name: "label", Type: &rs.Type{Kind: rs.Text, Length: 3}},
		{Name: "next", Type: union},
	}}
	value := rs.Value{Items: []rs.Value{{Items: []rs.Value{{Bits: 1<<64 - 2}}}, {Text: "a"}, {Bits: 256, Items: []rs.Value{{Bits: 1}}}}}
	const known = "02 0100feff0000 610000 000100000100"
	if got := hex.EncodeToString(rs.Encode(message, value)); got != strings.ReplaceAll(known, " ", "") {
		t.Errorf("got %s, want %s", got, known)
	}
	for text, want := range map[string]bool{
		known:                                    true,
		"02 0100feff7777 610077 000100007777 77": true,
		"02 0100feff0000 610000 0001000001":      false,
		"01 0100feff0000 610000 000100000100":    false,
		"02 0300feff0000 610000 000100000100":    false,
		"02 0100feff0000 610000 020000000100":    false,
	} {
		wire, _ := hex.DecodeString(strings.ReplaceAll(text, " ", ""))
		if got, ok := rs.Decode(message, wire); ok != want || ok && !reflect.DeepEqual(got, value) {
			t.Errorf("%s reads as %v, %v", text, got, ok)
		}
	}
	for text, want := range map[string]bool{
		`{"few_steps": [-2], "label": "a", "next": {"on": true}}`:   true,
		`{"few_steps": ["-2"], "label": "a", "next": {"on": true}}`: false,
		`{"few_steps": [-2], "label": "a", "next": null}`:           false,
		`{"fewSteps": [-2], "label": "a", "next": {"on": true}}`:    false,
	} {
		if rs.IsJSONOf(message, value, []byte(text)) != want {
			t.Errorf("IsJSONOf(%s) is not %v", text, want)
		}
	}
}

func TestASeedFixesTheSchemaAndNoiseChangesNoValue(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for seed := range uint64(20) {
		if !reflect.DeepEqual(rs.New(seed).Sources(), rs.New(seed).Sources()) {
			t.Errorf("seed %d gives two schemas", seed)
		}
		for _, message := range rs.New(seed).Types(rs.Message) {
			value := rs.NewValue(r, message)
			wire, _ := rs.EncodeNoisily(r, message, value)
			if got, ok := rs.Decode(message, wire); !ok || !reflect.DeepEqual(got, value) {
				t.Errorf("seed %d: %x reads as %v, %v; want %v", seed, wire, got, ok, value)
			}
		}
	}
}
