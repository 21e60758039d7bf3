package schema_test

import (
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/rules-rho/rules_rho/rho/schema"
)

func loadText(t *testing.T, text string) *schema.Schema {
	t.Helper()
	s, err := schema.Loader{FS: fstest.MapFS{"a.rho": {Data: []byte(text)}}}.Load("a.rho")
	if err != nil || len(s.Warnings) > 0 {
		t.Fatal(err, s)
	}
	return s
}

func TestAnnotationsAndDefaultsReachTheModel(t *testing.T) {
	s := loadText(t, `
		message M @id(ID) @c_name("Mine") {
			a: Rpm = LIMIT
			b: Rpm[<=2]? @unit("1/min")
			c: Faults = DRY|Faults.HOT|0x80
			d: string[4] = NAME @deprecated("gone")
			e: f64 = LIMIT
		}
		type Rpm = i16 @unit("rpm") @range(-1, LIMIT)
		const LIMIT: u8 = 9
		const ID: u16 @c_name("M_ID") = 0x20
		const NAME: string = "é"
		flags Faults: u64 { DRY = 1 @deprecated("wet")  HOT = 0x8000_0000_0000_0000 }
		attribute rate: Rpm @range(0, 1) @deprecated("fixed")
		rpc R @id(0x30) {}`)
	m, _ := s.Message("M")
	var got string
	for _, field := range m.Fields {
		got += fmt.Sprintf("%s %#v %q %v %q\n", field.Type, field.Default(), field.Unit(), field.Range(), field.Deprecated())
	}
	const want = `i16 9 "rpm" &{-1 9} ""
i16[<=2]? <nil> "1/min" &{-1 9} ""
Faults -9223372036854775679 "" <nil> ""
string[4] "é" "" <nil> "gone"
f64 9 "" <nil> ""
`
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	set, _ := s.RPC("SetRate")
	r, _ := s.RPC("R")
	value := set.Request.Fields[0]
	if got := fmt.Sprint(m.ID, m.CName(), " ", set.Deprecated(), " ", value.Unit(), value.Range(), " ", r.Request.ID, r.Response.ID, r.Request.DerivedID); got != "32Mine fixed rpm&{0 1} 48 49 false" {
		t.Errorf("got %s", got)
	}
}

func TestTheNewWordsAreStillNames(t *testing.T) {
	s := loadText(t, `
type flags = u8
const reserved: u8 = 2
enum extensions { flags = 0  reserved = 1  unit = 2 }
message range {}
message M {
flags: flags
reserved: u8[reserved]
extensions: extensions = reserved
unit: flags id: range deprecated: u8 c_name: u8
reserved reserved
}
union U { reserved: u8 = 1  extensions: flags = 2 }
var flags: u32 = 0
let more: u32 = 1 +
    flags
fn f(flags: u32) u32 { return flags }`)
	if m, err := s.Message("M"); err != nil || len(m.Fields) != 7 || fmt.Sprint(m.Reserved) != "[{12 2}]" {
		t.Errorf("got %+v and %v", m, err)
	}
}
