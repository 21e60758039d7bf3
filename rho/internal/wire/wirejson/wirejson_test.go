package wirejson_test

import (
	"encoding/hex"
	"errors"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rules-rho/rules_rho/rho/internal/wire/wirejson"
	"github.com/rules-rho/rules_rho/rho/schema"
)

const declarations = `namespace t.v2
type Word = string[9]
enum Mode { IDLE = 0  FAULT = -1 }
enum Mask { ALL = 0xFFFFFFFF }
union Pick { small: u8 = 1  wide: u16 = 0x80000000 }
enum Gear: i8 { BACK = -1 }
enum Huge: u64 { TOP = 0xFFFFFFFFFFFFFFFF }
flags Faults: u16 { DRY = 0x1  HOT = 0x2  STALLED = 0x100 }
union Open { small: u8 = 1  reserved 3 }
union Wide { small: u8 = 1  reserved 999 }
message Tuned { gain: u16 = 0x100  name: string[3] = ""  faults: Faults = DRY|HOT  inlet: i8? }
message Grown { a: u8  reserved 1  extensions { limit: u8 = 80  hours: u8  tuned: Tuned[2]  spare: Tuned[<=1] } }
message Pair { motorId: u8  on: bool }
`

// mappingOf maps a message with one field, v, of the given type.
func mappingOf(t testing.TB, fieldType string) wirejson.Mapping {
	t.Helper()
	return wirejson.For(messageOf(t, fieldType))
}

func messageOf(t testing.TB, fieldType string) *schema.Message {
	t.Helper()
	files := fstest.MapFS{"t.rho": {Data: []byte(declarations + "message M { v: " + fieldType + " }")}}
	s, err := schema.Loader{FS: files}.Load(".")
	if err != nil {
		t.Fatal(err)
	}
	message, err := s.Message("M")
	if err != nil {
		t.Fatal(err)
	}
	return message
}

func TestKnownAnswers(t *testing.T) {
	for _, c := range []struct {
		fieldType, json, wire string
		alsoRead              []string
	}{
		{"bool", `true`, "01", nil},
		{"u8", `250`, "fa", []string{`250.0`}},
		{"u16", `0`, "0000", []string{`-0`}},
		{"i16", `-32768`, "0080", nil},
		{"u64", `9007199254740993`, "0100000000002000", []string{`"9007199254740993"`}},
		{"u64", `18446744073709551615`, "ffffffffffffffff", nil},
		{"i64", `-9223372036854775808`, "0000000000000080", []string{`"-9223372036854775808"`}},
		{"f32", `0.1`, "cdcccc3d", []string{`1e-1`}},
		{"f32", `-0`, "00000080", nil},
		{"f32", `3.4028235e+38`, "ffff7f7f", nil},
		{"f32[3]", `["NaN","Infinity","-Infinity"]`, "0000c07f0000807f000080ff", nil},
		{"f64", `"NaN"`, "000000000000f87f", nil},
		{"Mode", `-1`, "ffffffff", []string{`"FAULT"`}},
		{"Mode", `390`, "86010000", nil},
		{"Mask", `4294967295`, "ffffffff", []string{`"ALL"`}},
		{"string[4]", `"abcd"`, "61626364", nil},
		{"string[6]", `"\u001b\"\u009b"`, "1b22c29b0000", nil},
		{"u8[2]", `[1,2]`, "0102", nil},
		{"u8[<=2]", `[]`, "00000000", nil},
		{"Pair[<=2]", `[{"motor_id":7,"on":false}]`, "0100020700000000", []string{`[ {"on":false, "motor_id":7} ]`}},
		{"Gear", `-1`, "ff", []string{`"BACK"`}},
		{"Huge", `18446744073709551615`, "ffffffffffffffff", []string{`"TOP"`, `"18446744073709551615"`}},
		{"Faults", `258`, "0201", []string{`["STALLED","HOT","HOT"]`}},
		{"Faults", `32896`, "8080", nil},
		{"Faults[2]", `[0,1]`, "00000100", []string{`[[],"DRY"]`}},
		{"i16?", `null`, "000000", nil},
		{"i16?", `0`, "010000", nil},
		{"Pair?", `null`, "00000000", nil},
		{"Pair?", `{"motor_id":7,"on":true}`, "01020701", nil},
		{"u8[2]", `[251,255]`, "fbff", []string{`"+/8="`}},
		{"u8[<=3]", `[1]`, "0100010000", []string{`"AQ=="`}},
		{"Open", `null`, "00000000000000", nil},
		{"Open", `{"small":9}`, "01000000090000", nil},
		{"Open", `{"4294967295":[1,2,0]}`, "ffffffff010200", []string{`{"4294967295":[1,2]}`, `{"4294967295":"AQI="}`}},
		{"Tuned", `{"gain":256,"name":"","faults":3,"inlet":null}`, "02000100000003000000", []string{`{}`}},
		{"Tuned", `{"gain":0,"name":"a","faults":0,"inlet":-1}`, "020000610000000001ff", nil},
		{"Pick", `null`, "000000000000", nil},
		{"Pick", `{"small":9}`, "010000000900", nil},
		{"Pick", `{"wide":258}`, "000000800201", nil},
	} {
		mapping := mappingOf(t, c.fieldType)
		wire, _ := hex.DecodeString("02" + c.wire)
		if got, want := string(mapping.AppendJSON(nil, wire)), `{"v":`+c.json+`}`; got != want {
			t.Errorf("%s %s is written as %s, want %s", c.fieldType, c.wire, got, want)
		}
		for _, text := range append(c.alsoRead, c.json) {
			if got, err := mapping.ParseJSON([]byte("\uFEFF{\"v\":" + text + "}\r\n")); err != nil || string(got) != string(wire) {
				t.Errorf("%s %s is read as %x, %v; want %x", c.fieldType, text, got, err, wire)
			}
		}
	}
}

func TestBytesThatAreNotUTF8AreReplaced(t *testing.T) {
	got := string(mappingOf(t, "string[4]").AppendJSON(nil, []byte("\x02a\xff\x00z")))
	if want := "{\"v\":\"a\uFFFD\"}"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestErrorsNameTheField(t *testing.T) {
	for _, c := range []struct{ fieldType, json, want string }{
		{"u8", `{}`, `M: the key "v" is missing`},
		{"u8", `{"v":1,"V":1}`, `M: unknown key "V"`},
		{"u8", `{"v":1,"v":2}`, `M: the key "v" is given twice`},
		{"u8", `null`, `M: expected an object, found null`},
		{"u8", `{"v":1} {}`, `M: there is more after the value`},
		{"u8", `{"v":1`, `M: bad JSON: unexpected EOF`},
		{"u8", `{"v":1,}`, `M: bad JSON`},
		{"Pair", `{"v":{"on":true`, `M.v: bad JSON: unexpected EOF`},
		{"u8[3]", `{"v":[1,2`, `M.v: bad JSON: unexpected EOF`},
		{"u8", `{"v":null}`, `M.v: expected an integer, found null`},
		{"u8", `{"v":256}`, `M.v: 256 is out of range for u8`},
		{"u8", `{"v":-1}`, `M.v: -1 is out of range for u8`},
		{"u8", `{"v":1.5}`, `M.v: expected an integer, found 1.5`},
		{"u32", `{"v":"1"}`, `M.v: expected an integer, found "1"`},
		{"u64", `{"v":18446744073709551616}`, `out of range for u64`},
		{"f32", `{"v":1e39}`, `M.v: 1e39 is out of range for f32`},
		{"f32", `{"v":"nan"}`, `M.v: expected a number`},
		{"bool", `{"v":1}`, `M.v: expected true or false, found 1`},
		{"Mode", `{"v":"RUN"}`, `M.v: "RUN" is not a value of Mode`},
		{"Mode", `{"v":2147483648}`, `out of range for Mode`},
		{"string[3]", `{"v":"éé"}`, `M.v: the text does not fit: it has 4 bytes`},
		{"string[3]", `{"v":"a\u0000"}`, `zero byte`},
		{"string[3]", "{\"v\":\"\xe9\"}", `not UTF-8`},
		{"u8[2]", `{"v":[1]}`, `M.v: expected 2 items, found 1`},
		{"i8[2]", `{"v":"AQI="}`, `M.v: expected an array`},
		{"u8[2]", `{"v":"AQ=="}`, `M.v: expected 2 items, found 1`},
		{"u8[<=1]", `{"v":"AQI="}`, `M.v: too many items: there is room for 1`},
		{"u8[2]", `{"v":"1,2"}`, `M.v: expected an array or base64, found "1,2"`},
		{"Gear", `{"v":128}`, `out of range for Gear`},
		{"Gear", `{"v":["BACK"]}`, `expected an integer, found an array`},
		{"Huge", `{"v":-1}`, `out of range for Huge`},
		{"Faults", `{"v":-1}`, `out of range for Faults`},
		{"Faults", `{"v":["hot"]}`, `M.v: "hot" is not a value of Faults; did you mean "HOT"?`},
		{"Faults", `{"v":"DRY|HOT"}`, `as an array of names`},
		{"Faults", `{"v":[["DRY"]]}`, `M.v: expected the name of a flag, found an array`},
		{"u8?", `{"v":256}`, `M.v: 256 is out of range`},
		{"Tuned", `{}`, `M: the key "v" is missing`},
		{"Tuned", `{"v":{"gain":null}}`, `M.v.gain: expected an integer, found null`},
		{"Grown", `{"v":{}}`, `M.v: the key "a" is missing`},
		{"Grown", `{"v":{"a":1,"later":2}}`, `M.v: unknown key "later"`},
		{"Pick", `{"v":{"7":[]}}`, `M.v: unknown key "7"`},
		{"Open", `{"v":{"0":[]}}`, `M.v: the tag 0 means no arm; write null`},
		{"Open", `{"v":{"1":[]}}`, `M.v: the tag 1 has an arm; write "small"`},
		{"Open", `{"v":{"07":[]}}`, `M.v: unknown key "07"`},
		{"Open", `{"v":{"4294967296":[]}}`, `M.v: unknown key "4294967296"`},
		{"Open", `{"v":{"7":[1,2,3,4]}}`, `M.v.7: too many items: there is room for 3`},
		{"Open", `{"v":{"7":[],"8":[]}}`, `M.v: a union has one key`},
		{"u8[<=2]", `{"v":[1,2,3]}`, `M.v: too many items: there is room for 2`},
		{"Pair[2]", `{"v":[{"motor_id":1,"on":true},{"motor_id":-1}]}`, `M.v[1].motor_id: -1 is out of range`},
		{"Pick", `{"v":{}}`, `M.v: a union is an object with one key`},
		{"Pick", `{"v":{"small":1,"wide":2}}`, `M.v: a union has one key`},
	} {
		_, err := mappingOf(t, c.fieldType).ParseJSON([]byte(c.json))
		if !errors.Is(err, wirejson.ErrJSON) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s %s: got %v, want %s", c.fieldType, c.json, err, c.want)
		}
	}
}
