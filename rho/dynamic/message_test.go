package dynamic_test

import (
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"math"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rules-rho/rules_rho/rho/dynamic"
	"github.com/rules-rho/rules_rho/rho/schema"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return value
}

func parse(texts ...string) *schema.Schema {
	files := fstest.MapFS{}
	for i, text := range texts {
		files[fmt.Sprint(i, ".rho")] = &fstest.MapFile{Data: []byte(text)}
	}
	return must(schema.Loader{FS: files}.Load("."))
}

// holding returns a message of version 2 with one field, v.
func holding(fieldType string) *dynamic.Message {
	return dynamic.New(must(parse(`namespace t.v2
		enum Mode { IDLE = 0  OFF = 0  FAULT = -1 }
		enum Mask { ALL = 0xFFFFFFFF }
		message Pair { motorId: u8  on: bool }
		union Pick { small: u8 = 1  pair: Pair = 0x80000000  some: u8[<=1] = 3 }
		message M { v: ` + fieldType + ` }`).Message("M")))
}

func hexOf(m *dynamic.Message) string { return hex.EncodeToString(must(m.MarshalBinary())) }

// Pair and Other stand in for generated structs.
type Pair struct {
	MotorId uint8
	On      byte
}

func (p *Pair) MarshalBinary() ([]byte, error) { return []byte{2, p.MotorId, p.On}, nil }

func (p *Pair) UnmarshalBinary(data []byte) error {
	*p = Pair{data[1], data[2]}
	return nil
}

type Other struct{ Pair }

func TestValuesHaveTheKnownBytes(t *testing.T) {
	type celsius float32
	for _, c := range []struct {
		fieldType  string
		value      any
		wire, text string
	}{
		{"bool", true, "01", "true"},
		{"u8", 255, "ff", "255"},
		{"i8", -128.0, "80", "-128"},
		{"u16", uint64(258), "0201", "258"},
		{"i16", int8(-2), "feff", "-2"},
		{"u32", int64(math.MaxUint32), "ffffffff", "4294967295"},
		{"i32", math.MinInt32, "00000080", "-2147483648"},
		{"u64", uint64(9007199254740993), "0100000000002000", "9007199254740993"},
		{"i64", int64(math.MinInt64), "0000000000000080", "-9223372036854775808"},
		{"f32", 0.1, "cdcccc3d", "0.1"},
		{"f32", celsius(21.5), "0000ac41", "21.5"},
		{"f32", math.Float32frombits(0x7F800001), "0100807f", "NaN"},
		{"f64", 2500000, "00000000d0124341", "2500000"},
		{"Mode", "OFF", "00000000", "IDLE"},
		{"Mode", -1, "ffffffff", "FAULT"},
		{"Mode", 390, "86010000", "390"},
		{"Mask", "ALL", "ffffffff", "ALL"},
		{"string[4]", "abcd", "61626364", `"abcd"`},
		{"string[6]", "\x1b\u009b\xff", "1bc29bff0000", `"\x1b\u009b\xff"`},
		{"u8[2]", []byte{1, 2}, "0102", "[1, 2]"},
		{"i16[<=2]", [1]int{-1}, "0100ffff0000", "[-1]"},
		{"Pair", map[string]any{"motor_id": 7, "on": true}, "020701", "{motorId: 7, on: true}"},
		{"Pair[<=3]", []any{Pair{7, 9}, &Pair{8, 0}}, "0200020701020800000000", "[{motorId: 7, on: true}, {motorId: 8, on: false}]"},
		{"Pick", dynamic.Arm{Name: "small", Value: 9}, "01000000090000", "{small: 9}"},
		{"Pick", nil, "00000000000000", "none"},
	} {
		m := holding(c.fieldType)
		if err := m.Set("v", c.value); err != nil || hexOf(m) != "02"+c.wire || m.String() != "{v: "+c.text+"}" {
			t.Errorf("%s %v: got %s, %s, %v; want %s, %s", c.fieldType, c.value, hexOf(m), m, err, c.wire, c.text)
		}
		read, copied := dynamic.New(m.Type()), dynamic.New(m.Type())
		err := errors.Join(read.UnmarshalBinary(must(hex.DecodeString("02"+c.wire+"ee"))), copied.Set("v", must(read.Get("v"))))
		if err != nil || hexOf(copied) != "02"+c.wire {
			t.Errorf("%s %s came back through Get as %s, %v", c.fieldType, c.wire, hexOf(copied), err)
		}
	}
}

func TestGetReturnsGoTypes(t *testing.T) {
	for fieldType, want := range map[string]any{
		"bool": false, "u8": uint8(0), "i8": int8(0), "u16": uint16(0), "i16": int16(0), "u32": uint32(0), "i32": int32(0),
		"u64": uint64(0), "i64": int64(0), "f32": float32(0), "f64": 0.0, "string": "", "u8[1]": []any{uint8(0)}, "Pick": dynamic.Arm{},
	} {
		if got := must(holding(fieldType).Get("v")); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %#v, want %#v", fieldType, got, want)
		}
	}
}

func TestPaths(t *testing.T) {
	m := holding("Pick[2]")
	err := errors.Join(m.Set("v[0].pair.on", true), m.Set("v[0].pair.motorId", 5), m.Set("v[1].pair.on", true), m.Set("v[1].small", 3))
	if want := "02" + "00000080020501" + "01000000030000"; err != nil || hexOf(m) != want {
		t.Errorf("got %s, %v; want %s", hexOf(m), err, want)
	}
	if err := must(m.Get("v[0].pair")).(*dynamic.Message).Set("motorId", 6); err != nil || must(m.Get("v[0].pair.motor_id")) != uint8(5) {
		t.Errorf("changing a copy gave %s, %v", m, err)
	}
	if _, err := m.Get("v[1].pair.on"); fmt.Sprint(err) != `M.v[1]: the union does not hold the arm "pair"` {
		t.Error(err)
	}
}

func TestSetRefusesAndChangesNothing(t *testing.T) {
	for _, c := range []struct {
		fieldType, path string
		value           any
		want            string
	}{
		{"u8", "v", 256, "M.v: 256 is out of range for u8"},
		{"u64", "v", -1, "out of range"},
		{"i8", "v", 128, "out of range"},
		{"i64", "v", uint64(1 << 63), "out of range"},
		{"u64", "v", 0x1p64, "out of range"},
		{"u8", "v", 1.5, "expected an integer, found 1.5"},
		{"u8", "v", math.NaN(), "expected an integer"},
		{"u8", "v", "1", "expected u8, found string"},
		{"u8", "v", nil, "expected u8, found <nil>"},
		{"bool", "v", 1, "expected bool, found int"},
		{"f32", "v", 1e39, "out of range for f32"},
		{"Mode", "v", "RUN", `"RUN" is not a value of t.v2.Mode`},
		{"Mode", "v", must(holding("Mask").Get("v")), "found t.v2.Mask"},
		{"Mask", "v", -1, "out of range"},
		{"string[3]", "v", "éé", "it has 4 bytes"},
		{"string[3]", "v", "a\x00", "zero byte"},
		{"u8[2]", "v", []int{1}, "expected 2 items, found 1"},
		{"u8[2]", "v", []int{1, 300}, "M.v[1]: 300 is out of range"},
		{"u8[<=1]", "v", []int{1, 2}, "too many items"},
		{"u8[<=1]", "v[0]", 1, "M.v: there is no item [0] among its 0"},
		{"u8[2]", "v[99999999999999999999]", 1, "there is no item"},
		{"u8[2]", "v[-1]", 1, `cannot follow "[-1]"`},
		{"u8", "", 1, `cannot follow ""`},
		{"u8", "v.x", 1, `M.v: u8 has no "x"`},
		{"Pair", "v.motorid", 1, `did you mean "motorId"?`},
		{"Pair", "v", map[string]any{"on": true}, `the field "motorId" is missing`},
		{"Pair", "v", map[string]any{"on": true, "motor": 1}, `unknown key "motor"`},
		{"Pair", "v", holding("u16"), "expected t.v2.Pair, found t.v2.M"},
		{"Pair", "v", &Other{}, "found *dynamic_test.Other"},
		{"Pair", "v", (*Pair)(nil), "expected t.v2.Pair"},
		{"Pick", "v.pair.motorId", 256, "M.v.pair.motorId: 256"},
		{"Pick", "v", dynamic.Arm{Name: "none", Value: 1}, `has no "none"`},
	} {
		m := holding(c.fieldType)
		before := hexOf(m)
		if err := m.Set(c.path, c.value); err == nil || !strings.Contains(err.Error(), c.want) || hexOf(m) != before {
			t.Errorf("%s %s %v: got %v and %s, want %s", c.fieldType, c.path, c.value, err, m, c.want)
		}
	}
}

func TestReadingDropsWhatIsNotRead(t *testing.T) {
	for _, c := range [][3]string{
		{"bool", "7f", "01"},
		{"string[4]", "6100aaaa", "61000000"},
		{"Pair[<=2]", "0100020102aaaaaa", "0100020101000000"},
		{"Pick", "0100000009aaaa", "01000000090000"},
		{"Pick", "00000000aaaaaa", "00000000000000"},
	} {
		m := holding(c[0])
		if err := m.UnmarshalBinary(must(hex.DecodeString("02" + c[1]))); err != nil || hexOf(m) != "02"+c[2] {
			t.Errorf("%s %s: got %s, %v", c[0], c[1], hexOf(m), err)
		}
	}
}

func TestFailedReadsChangeNothing(t *testing.T) {
	for _, c := range []struct {
		fieldType, wire string
		cause           error
		want            string
	}{
		{"u16", "0201", dynamic.ErrShortInput, "M: the input is too short: it has 2 bytes, and needs 3"},
		{"u8", "0101", dynamic.ErrVersion, "M: wrong version byte: it is 1, and the schema has 2"},
		{"Pair[2]", "02020101030101", dynamic.ErrVersion, "M.v[1]: wrong version byte: it is 3, and the schema has 2"},
		{"Pick", "0203000000020001", dynamic.ErrCount, "M.v.some: too many items: it has 2, and there is room for 1"},
		{"Pick", "0209000000000000", dynamic.ErrTag, "M.v: unknown union tag 9"},
	} {
		m := holding(c.fieldType)
		before := hexOf(m)
		if err := m.UnmarshalBinary(must(hex.DecodeString(c.wire))); !errors.Is(err, c.cause) || err.Error() != c.want || hexOf(m) != before {
			t.Errorf("%s %s: got %v and %s", c.fieldType, c.wire, err, m)
		}
	}
}

func TestJSON(t *testing.T) {
	m := holding("Pair[1]")
	const text = `{"v":[{"motor_id":7,"on":true}]}`
	if err := json.Unmarshal([]byte(text), m); err != nil || hexOf(m) != "02020701" {
		t.Errorf("got %s, %v", hexOf(m), err)
	}
	if err := json.Unmarshal([]byte(`{"v":[{"motor_id":8}]}`), m); !errors.Is(err, dynamic.ErrJSON) || string(must(json.Marshal(m))) != text {
		t.Errorf("got %s, %v", m, err)
	}
	if err := json.Unmarshal([]byte(text), &dynamic.Message{}); err == nil || !strings.Contains(err.Error(), "dynamic.New") {
		t.Errorf("a message with no type gave %v", err)
	}
}

func TestGeneratedStructs(t *testing.T) {
	m, back := must(holding("Pair").Get("v")).(*dynamic.Message), Pair{}
	if err := errors.Join(m.CopyFrom(&Pair{7, 1}), m.CopyTo(&back)); err != nil || back != (Pair{7, 1}) {
		t.Errorf("got %v, %v", back, err)
	}
	if m.CopyFrom(&Other{}) == nil || m.CopyTo(&Other{}) == nil {
		t.Error("another message of the same size was taken")
	}
	for _, stale := range []string{"namespace t.v2 message Pair { a: u32 }", "namespace t.v1 message Pair { a: u16 }"} {
		m := dynamic.New(must(parse(stale).Message("Pair")))
		if m.CopyFrom(&Pair{}) == nil || m.CopyTo(&back) == nil || back != (Pair{7, 1}) {
			t.Errorf("a struct was taken for %s", stale)
		}
	}
}

// Each union holds the one before it twice, so the innermost type lies along 2^60 paths.
func TestExponentiallyManyPaths(t *testing.T) {
	text := "message U0 {}\nmessage M { v: U60 }\n"
	for i := range 60 {
		text += fmt.Sprintf("union U%d { a: U%d = 1  b: U%[2]d = 2 }\n", i+1, i)
	}
	m := dynamic.New(must(parse(text).Message("M")))
	if err := m.Set("v"+strings.Repeat(".b", 60), map[string]any{}); err != nil {
		t.Fatal(err)
	}
	if got := string(must(m.MarshalJSON())); got != `{"v":`+strings.Repeat(`{"b":`, 60)+"{}"+strings.Repeat("}", 61) {
		t.Error(got)
	}
}

func TestTheZeroMessageRefusesEverything(t *testing.T) {
	var m dynamic.Message
	failure := func(_ any, err error) error { return err }
	for i, err := range []error{
		failure(m.Get("a")), failure(m.MarshalBinary()), failure(m.MarshalJSON()), m.Set("a", 1),
		m.UnmarshalBinary([]byte{1}), m.UnmarshalJSON([]byte("{}")), m.CopyFrom(&Pair{}), m.CopyTo(&Pair{}),
	} {
		if fmt.Sprint(err) != "the message has no type; make it with dynamic.New" {
			t.Errorf("method %d gave %v", i, err)
		}
	}
}

func TestValuesOfAnotherLoadAreRefused(t *testing.T) {
	const text = "namespace t.v1 enum E { A = 0 } message In {} message Out { e: E  in: In }"
	m, other := dynamic.New(must(parse(text).Message("Out"))), dynamic.New(must(parse(text).Message("Out")))
	for field, want := range map[string]string{"e": "Out.e: expected t.v1.E", "in": "Out.in: expected t.v1.In"} {
		if err := m.Set(field, must(other.Get(field))); fmt.Sprint(err) != want+", found that of another load of the schema" {
			t.Error(err)
		}
	}
}

func TestAShortInputOfAnotherVersionHasBothCauses(t *testing.T) {
	m := dynamic.New(must(parse("namespace t.v2 message M { a: u32 }").Message("M")))
	for wire, wrongVersion := range map[string]bool{"\x01\x07": true, "\x02\x07": false, "": false} {
		if err := m.UnmarshalBinary([]byte(wire)); !errors.Is(err, dynamic.ErrShortInput) || errors.Is(err, dynamic.ErrVersion) != wrongVersion {
			t.Errorf("%x gave %v", wire, err)
		}
	}
}

func TestSetSuggestsANearName(t *testing.T) {
	m := dynamic.New(must(parse("enum Mode { RUN = 1 } message In { speed: u8 } message M { mode: Mode  in: In }").Message("M")))
	for want, err := range map[string]error{"RUN": m.Set("mode", "run"), "speed": m.Set("in", map[string]any{"sped": 1})} {
		if err == nil || !strings.HasSuffix(err.Error(), `; did you mean "`+want+`"?`) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
