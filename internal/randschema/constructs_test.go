package randschema_test

import (
	"encoding/hex"
	"maps"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	rs "github.com/rules-rho/rules_rho/internal/randschema"
)

// status returns this message:
//
//	mode: Mode (an i8)  reserved 1  inlet: u8?  next: Next (an open union)  reserved 2
//	extensions { limit: u16 = 80 @range(1, 100)  hours: u8? }
func status() *rs.Type {
	u8, u16 := &rs.Type{Kind: rs.Unsigned, Length: 1}, &rs.Type{Kind: rs.Unsigned, Length: 2}
	return &rs.Type{Kind: rs.Message, File: &rs.File{Namespace: &rs.Namespace{Version: 1}}, Reserved: 2, Extensible: true, Members: []rs.Member{
		{Name: "mode", Type: &rs.Type{Kind: rs.Enum, Base: &rs.Type{Kind: rs.Signed, Length: 1}, Members: []rs.Member{{Name: "RUN", Number: 1}}}},
		{Name: "inlet", Type: &rs.Type{Kind: rs.Option, Elem: u8}, Reserved: 1},
		{Name: "next", Type: &rs.Type{Kind: rs.Union, Reserved: 2, Members: []rs.Member{{Name: "by", Type: u8, Number: 1}}}},
		{Name: "limit", Type: u16, Extension: true, Default: &rs.Value{Bits: 80}, Range: &rs.Range{Low: rs.Value{Bits: 1}, High: rs.Value{Bits: 100}}},
		{Name: "hours", Type: &rs.Type{Kind: rs.Option, Elem: u8}, Extension: true},
	}}
}

func unhex(text string) []byte {
	wire, _ := hex.DecodeString(strings.ReplaceAll(text, " ", ""))
	return wire
}

func TestKnownAnswersOfAMessageThatGrows(t *testing.T) {
	message := status()
	const ordinary = "01 ff 00 0000 07000000 0809 0000 "
	// An empty answer is a refusal.
	for input, rewritten := range map[string]string{
		"01 ff 77 0077 07000000 0809 7777 6500 0103 77": ordinary + "6500 0103",
		ordinary + "0200":                  ordinary + "0200 0000",
		ordinary:                           ordinary + "5000 0000",
		ordinary + "02":                    "",
		ordinary + "0200 00":               "",
		ordinary + "0200 0203":             "",
		"01 ff 00 0000 07000000 0809 00":   "",
		"01 ff 00 0105 01000000 0809 0000": "01 ff 00 0105 01000000 0800 0000 5000 0000",
	} {
		value, ok := rs.Decode(message, unhex(input))
		if ok != (rewritten != "") || ok && !slices.Equal(rs.Encode(message, value), unhex(rewritten)) {
			t.Errorf("%s reads as %v, %v", input, value, ok)
		}
	}
	holder := &rs.Type{Kind: rs.Message, File: message.File, Extensible: true, Members: []rs.Member{{Name: "inner", Type: message, Extension: true}}}
	if value, ok := rs.Decode(holder, unhex("01"+ordinary)); ok {
		t.Errorf("a nested message without its extensions reads as %v", value)
	}
	if value, _ := rs.Decode(holder, unhex("01")); !slices.Equal(rs.Encode(holder, value), unhex("01 01 00 00 0000 00000000 0000 0000 5000 0000")) {
		t.Errorf("a missing message reads as %v", value)
	}
	value, _ := rs.Decode(holder, unhex("01"+ordinary+"6500 0103"))
	if got := rs.OutOfRange(holder, value); !reflect.DeepEqual(got, []string{"inner.limit"}) {
		t.Errorf("out of range are %q", got)
	}
	if text := `{"inner": {"mode": -1, "inlet": null, "next": {"7": [8, 9]}, "limit": 101, "hours": 3}}`; !rs.IsJSONOf(holder, value, []byte(text)) {
		t.Errorf("%v is not %s", value, text)
	}
}

func TestValidAndBarelyInvalidValues(t *testing.T) {
	r, message := rand.New(rand.NewPCG(1, 1)), status()
	for range 20 {
		if limit := rs.NewValidValue(r, message).Items[3].Bits; limit < 1 || limit > 100 {
			t.Errorf("a valid limit is %d", limit)
		}
		if limit := rs.NewBarelyInvalidValue(r, message).Items[3].Bits; limit != 0 && limit != 101 {
			t.Errorf("a barely invalid limit is %d", limit)
		}
	}
}

func TestEachConstructComesUpButNotInAPlainSchema(t *testing.T) {
	var plain, others strings.Builder
	for seed := range uint64(100) {
		text := &others
		if seed%5 == 0 {
			text = &plain
		}
		text.WriteString(strings.Join(slices.Collect(maps.Values(rs.New(seed).Sources())), "\n"))
	}
	patterns := []string{
		`flags \w+: u`, `\w\?`, `\]\?`, `type \w+ = \w+\?`, `reserved \d`, `reserved LENGTH`, `  extensions \{`, `: \w+ = \w+ ?\|`, `: \w+ = VALUE`,
		`@unit`, `@range\(VALUE`, `type .*@range`, `attribute .*@range`, `@deprecated`, `message .*@id`, `rpc .*@id`, `@c_name`,
		`: \w+ = \w+\.s\d+\.`,
	}
	for _, base := range strings.Fields("u8 u16 u32 u64 i8 i16 i32 i64") {
		patterns = append(patterns, `enum \w+: `+base)
	}
	for _, pattern := range patterns {
		construct := regexp.MustCompile(pattern)
		if !construct.MatchString(others.String()) || construct.MatchString(plain.String()) {
			t.Errorf("%s is in no schema, or in a plain one", pattern)
		}
	}
}
