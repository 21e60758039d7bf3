package schema_test

import (
	"fmt"
	"hash/fnv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rules-rho/rules_rho/internal/testtext"
	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/schema"
)

func TestEventsTransfersAndEdgesReachTheModel(t *testing.T) {
	s, err := schema.Loader{FS: fstest.MapFS{
		"b.rho": {Data: []byte("namespace common.v2\nmessage Fault @id(7) {}\nservice Base { event Boot @id(8) {} }")},
		"a.rho": {Data: []byte(`namespace motor.v1
include "b.rho"
enum MessageId { LISTED = 9  OLD = 10 }
message Old {}
service Left : Base { event Old }
service Right : Base { event Old }
service Motor : Left, Right {
    // Each tick.
    event Telemetry @deprecated("why") { rpm: i16  reserved 2  extensions { amps: u8 } }
    event common.v2.Fault // Rare.
    event Listed {}
    rpc Update { request { size: u32 } upload response {} }
    rpc ReadLog { download }
    rpc Stop {}
}
service Clock @edge { event Tick @id(11) {} rpc GetTime {} }
service Calendar : Clock @edge { readonly attribute day: u8 }
rpc Loose { upload }`)},
	}}.Load("a.rho")
	if err != nil || len(s.Warnings) > 0 {
		t.Fatal(err, s)
	}
	var got []string
	for _, name := range []string{"Motor", "Calendar"} {
		found, _ := s.Lookup(name)
		service := found.(*schema.Service)
		got = append(got, fmt.Sprint(name, " ", service.IsEdge()))
		for _, e := range service.Events() {
			got = append(got, fmt.Sprintf("%s %q %s in %s: %s %d %v", e.Name, e.Doc, e.Span.Text(), e.Service.Name, e.Message, e.Message.ID, e.Message.DerivedID))
		}
	}
	for _, rpc := range s.Namespaces[1].RPCs {
		got = append(got, fmt.Sprint(rpc.Name, " ", rpc.Transfer(), " ", rpc.IsEdge()))
	}
	hash := fnv.New32a()
	hash.Write([]byte("motor.Telemetry"))
	want := []string{
		"Motor false",
		`Boot "" Boot in Base: common.v2.Boot 8 false`,
		`Old "" Old in Left: motor.v1.Old 10 false`,
		fmt.Sprintf(`Telemetry "Each tick." Telemetry in Motor: motor.v1.Telemetry %d true`, 0x1000+2*(hash.Sum32()%0x3800)),
		`Fault "Rare." common.v2.Fault in Motor: common.v2.Fault 7 false`,
		`Listed "" Listed in Motor: motor.v1.Listed 9 false`,
		"Calendar true",
		`Tick "" Tick in Clock: motor.v1.Tick 11 false`,
		"Update upload false", "ReadLog download false", "Stop no transfer false", "GetTime no transfer true", "GetDay no transfer true", "Loose upload false",
	}
	if diff := testtext.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if m, err := s.Message("Telemetry"); err != nil || m.WireSize() != 6 || m.MinWireSize() != 5 || m.Deprecated() != "why" || m.Doc != "Each tick." || m.RPC != nil {
		t.Errorf("got %+v and %v", m, err)
	}
}

func TestFormerNamesReachTheModel(t *testing.T) {
	n := loadText(t, `
		message M { a: u8 = 1 @was("x", "oldName")  b: u8  reserved 1  extensions { c: u8 @was("reserved") } }
		union U { a: u8 = 1 @was("x") }
		enum E { A = 1 @was("X") }
		flags F: u8 { A @was("X", "Y") = 1 }`).Namespaces[0]
	fields := n.Messages[0].Fields
	got := fmt.Sprint(fields[0].Was(), fields[1].Was(), fields[2].Was(), n.Unions[0].Arms[0].Was(), n.Enums[0].Values[0].Was(), n.Enums[1].Values[0].Was())
	if got != "[x oldName] [] [reserved] [x] [X] [X Y]" {
		t.Errorf("got %s", got)
	}
}

func TestTheWordsOfServicesAreStillNames(t *testing.T) {
	const old = `
enum edge { event = 0  upload = 1  download = 2  was = 3 }
message event {
event: edge
upload: u8 download: u8 edge: edge was: u8
}
service upload {
rpc download { request { upload: event } response { download: u8 event: u8 } }
attribute event: event
}
var was: u32 = 1 +
    event
fn f(event: u32) u32 { return event }
`
	if s := loadText(t, old); model.IsExtended(s.Files[0]) || len(s.Namespaces[0].RPCs) != 3 || s.Namespaces[0].RPCs[0].Transfer() != schema.NoTransfer {
		t.Errorf("the schema reads otherwise: %+v", s.Namespaces[0])
	}
	s := loadText(t, "message event @id(1) {} service S { event event event rpc { event: u8 } event upload {} }")
	if events := s.Namespaces[0].Services[0].Events(); len(events) != 3 {
		t.Errorf("got %d events", len(events))
	}
}

func TestEachNewConstructExtendsItsFile(t *testing.T) {
	for _, text := range []string{
		"service S { event E {} }", "enum MessageId { E = 1 } message E {} service S { event E }",
		"rpc R { upload }", "rpc R { download }", "service S @edge {}", `message M { a: u8 @was("b") }`,
	} {
		if !model.IsExtended(loadText(t, text).Files[0]) {
			t.Errorf("%s is not marked", text)
		}
	}
}

func TestTheWordsOfServicesStandWhereverANameDoes(t *testing.T) {
	for _, text := range []string{
		"namespace X.v1 message M {}", "module X", "message X { X: u8 y: u8 } message M { X: X y: X[2] }", "enum X { X = 1 Y = 2 }",
		"union X { X: u8 = 1 y: u8 = 2 }", "const X: u8 = 2 message M { a: u8[X] b: u8[<=X] }", "type X = u8 message M { a: X X: X }",
		"rpc X { request { X: u8 } response { X: u8 } error { X: u8 } }", "service S { rpc X {} attribute X: u8 }",
		"message X {} service S { attribute a: X rpc R {} readonly attribute X: X attribute b: X }", "service X {} service S : X { rpc R {} }",
		"fn X(X: u8) { X y { } } message M {}", "let X = 1; struct X { X: u8 } message M {}",
	} {
		for _, gap := range []string{" ", "\n"} {
			if gap == "\n" && strings.ContainsAny(text, "(;") {
				// Ordinary code ends with its line.
				continue
			}
			outline := func(name string) string {
				s := loadText(t, strings.NewReplacer("X", name, " ", gap).Replace(text))
				n := s.Namespaces[0]
				lines := fmt.Sprint(model.IsExtended(s.Files[0]), len(n.Constants), len(n.Enums), len(n.Unions), len(n.RPCs), len(n.Services))
				for _, m := range n.Messages {
					lines += fmt.Sprint(" ", len(m.Fields), m.WireSize())
				}
				return lines
			}
			for _, word := range []string{"event", "upload", "download", "edge", "was"} {
				if got, want := outline(word), outline("other"); got != want {
					t.Errorf("with %s for X, %q gives %s, and not %s", word, text, got, want)
				}
			}
		}
	}
}
