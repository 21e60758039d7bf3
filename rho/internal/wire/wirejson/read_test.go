package wirejson_test

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/rho/internal/wire/wirejson"
)

func TestAnIntegerIsAnyWholeNumber(t *testing.T) {
	zeros := strings.Repeat("0", 100_000)
	for _, c := range []struct{ fieldType, json, want string }{
		{"u16", "1e3", "e803"},
		{"u8", "1.5E+1", "0f"},
		{"u8", "2500e-1", "fa"},
		{"u8", "0.07e2", "07"},
		{"u8", "-0.0e5", "00"},
		{"u8", "0e99999999999999999999", "00"},
		{"u8", "1" + zeros + "e-100000", "01"},
		{"u8", "0." + zeros + "1e100001", "01"},
		{"i8", "-1.28e2", "80"},
		{"Mode", "-1e0", "ffffffff"},
		{"u64", "1.8446744073709551615e19", "ffffffffffffffff"},
		{"i64", "-9.223372036854775808e18", "0000000000000080"},
		{"u64", "1.8446744073709551616e19", "out of range for u64"},
		{"u8", "-1e0", "out of range for u8"},
		{"u64", "1e1000000000", "out of range for u64"},
		{"i64", "-1e99999999999999999999", "out of range for i64"},
		{"u64", "1e-99999999999999999999", "expected an integer"},
		{"u8", "1.0000000000000000000001", "expected an integer"},
		{"u64", `"1e3"`, "expected an integer"},
	} {
		wire, err := mappingOf(t, c.fieldType).ParseJSON([]byte(`{"v":` + c.json + `}`))
		if err == nil && hex.EncodeToString(wire[1:]) != c.want || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s %.40s: got %x, %v; want %s", c.fieldType, c.json, wire, err, c.want)
		}
	}
}

func TestIntegersAgreeWithBigRat(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, fieldType := range strings.Fields("u8 u16 u32 u64 i8 i16 i32 i64") {
		mapping := mappingOf(t, fieldType)
		for range 1000 {
			text := fmt.Sprintf("%s%d.%03de%d", "-"[:random.IntN(2)], random.Uint64()>>random.IntN(65), random.IntN(9)*125%1000, random.IntN(12)-4)
			exact, _ := new(big.Rat).SetString(text)
			want, wantErr := mapping.ParseJSON([]byte(`{"v":` + exact.Num().String() + `}`))
			got, err := mapping.ParseJSON([]byte(`{"v":` + text + `}`))
			if fits := exact.IsInt() && wantErr == nil; fits != (err == nil) || fits && !bytes.Equal(got, want) {
				t.Fatalf("%s %s: got %x, %v; want %v", fieldType, text, got, err, exact)
			}
		}
	}
}

var syntaxMistakes = []struct{ fieldType, json, want string }{
	{"u8", `{"v":1,}`, `M: bad JSON at line 1, column 7: a trailing comma; remove it`},
	{"u8[2]", "{\n\"v\":[1,2,\n]}", `M.v: bad JSON at line 2, column 9: a trailing comma; remove it`},
	{"Pick", `{"v":{"small":1,}}`, `M.v: bad JSON at line 1, column 16: a trailing comma`},
	{"u8", "// speed\n{\"v\":1}", `line 1, column 1: a comment, which JSON does not allow; remove it`},
	{"u8", `{"v":/* rpm */1}`, `M.v: bad JSON at line 1, column 6: a comment`},
	{"string[4]", "{\"v\":\"é\" # rpm\n}", `column 10: a comment`},
	{"u8", `{"v":1} // rpm`, `column 9: a comment`},
	{"u8", `{'v':1}`, `column 2: a single quote; use double quotes`},
	{"Mode", `{"v":'IDLE'}`, `column 6: a single quote`},
	{"u8", `{“v”:1}`, `column 2: a typographic quote`},
	{"u8", `{v:1}`, `column 2: a key needs double quotes; write "v"`},
	{"Mode", `{"v":IDLE}`, `needs double quotes; write "IDLE"`},
	{"bool", `{"v":True}`, `True is not a JSON value; write true or false`},
	{"Pick", `{"v":None}`, `None is not a JSON value; write null`},
	{"f32", `{"v":-Infinity}`, `"-Infinity" in quotes`},
	{"u8", `{"v":0x10}`, `0x10 is not a JSON number; write it in plain decimal`},
	{"u8", `{"v":010}`, `010 is not a JSON number`},
	{"f32", `{"v":.5}`, `.5 is not a JSON number`},
	{"u8", `{"v"=1}`, `expected a colon after the key, found '='`},
	{"u8[2]", `{"v":[1 2]}`, `expected a comma or ], found '2'`},
	{"u8[2]", `{"v":[1,,2]}`, `expected a value, found ','`},
	{"u8", "{\"v\":\x1b}", `expected a value, found '\x1b'`},
	{"string[4]", "{\"v\":\"a\n}", `a string holds '\n'; close the string`},
	{"string[4]", `{"v":"C:\d"}`, `column 9: an unknown escape`},
	{"string[9]", `{"v":"C:\users"}`, `\u takes four hexadecimal digits`},
}

func TestBadSyntaxGetsItsCauseAndPlace(t *testing.T) {
	for _, c := range syntaxMistakes {
		_, err := mappingOf(t, c.fieldType).ParseJSON([]byte(c.json))
		if !errors.Is(err, wirejson.ErrJSON) || !errors.As(err, new(*json.SyntaxError)) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %s", c.json, err, c.want)
		}
	}
	if at, words, _ := wirejson.FirstMistake([]byte(`{"a":[{},1,]} x`)); at != 10 || words != "a trailing comma; remove it" {
		t.Errorf("got %d, %s", at, words)
	}
}

func TestTextCutAnywhereIsAnUnexpectedEOF(t *testing.T) {
	const text = `{"v": [{"motor_id": 1.0e0, "\u006fn": false}]}`
	mapping := mappingOf(t, "Pair[1]")
	for end := range len(text) {
		if _, err := mapping.ParseJSON([]byte(text[:end])); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("%s: got %v", text[:end], err)
		}
	}
}

func TestANearNameIsSuggested(t *testing.T) {
	for _, c := range []struct{ fieldType, json, want string }{
		{"Mode", `"idle"`, "IDLE"},
		{"Mode", `"FUALT"`, "FAULT"},
		{"Mode", `"MODE_FAULT"`, "FAULT"},
		{"Pair", `{"motorId":1}`, "motor_id"},
		{"Pair", `{"moter_i":1}`, "motor_id"},
		{"Pick", `{"smal":1}`, "small"},
		{"Mode", `"RUN"`, ""},
		{"Pair", `{"x":1}`, ""},
	} {
		_, err := mappingOf(t, c.fieldType).ParseJSON([]byte(`{"v":` + c.json + `}`))
		if _, got, _ := strings.Cut(fmt.Sprint(err), "; did you mean "); err == nil || strings.Trim(got, `"?`) != c.want {
			t.Errorf("%s: got %v, want %q", c.json, err, c.want)
		}
	}
}

// FuzzSyntax holds the scanner to encoding/json.
func FuzzSyntax(f *testing.F) {
	for _, c := range syntaxMistakes {
		f.Add([]byte(c.json))
	}
	f.Add([]byte(`{"v":["\ud83d\ude00\/\"", "\ud800"]}`))
	f.Add([]byte(`[{"a":-1.5e+3},[],{},true,null]`))
	mapping := mappingOf(f, "Word[<=2]")
	f.Fuzz(func(t *testing.T, text []byte) {
		inArray := slices.Concat([]byte("[["), text, []byte("\n]]\x00"))
		first := json.NewDecoder(bytes.NewReader(inArray)).Decode(new(json.RawMessage))
		if at, words, found := wirejson.FirstMistake(inArray); found != (first != nil) && len(text) < 10_000 {
			t.Fatalf("got %q at %d, and encoding/json has %v", words, at, first)
		}
		wire, err := mapping.ParseJSON(text)
		if err != nil {
			return
		}
		var want, got struct{ V []string }
		err = errors.Join(json.Unmarshal(bytes.TrimPrefix(text, []byte("\uFEFF")), &want), json.Unmarshal(mapping.AppendJSON(nil, wire), &got))
		if err != nil || !slices.Equal(got.V, want.V) {
			t.Fatalf("got %q, want %q: %v", got.V, want.V, err)
		}
	})
}
