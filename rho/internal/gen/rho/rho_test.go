package rho_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/plan"
	"github.com/rules-rho/rules_rho/rho/internal/gen/rho"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// These tests read the output. Those of tests/crosslang run it.

// generate takes the text of 0.rho, which is generated, and of 1.rho and so on, which it may include.
func generate(t *testing.T, texts ...string) (string, error) {
	t.Helper()
	files := fstest.MapFS{}
	for i, text := range texts {
		files[fmt.Sprint(i, ".rho")] = &fstest.MapFile{Data: []byte(text)}
	}
	loaded, err := schema.Loader{FS: files}.Load("0.rho")
	if err != nil {
		t.Fatal(err)
	}
	own, others := &plan.Library{}, []*plan.Library{}
	for _, file := range loaded.Files {
		if file.Path == "0.rho" {
			own.Files = append(own.Files, file)
		} else {
			others = append(others, &plan.Library{Files: []*schema.File{file}})
		}
	}
	p, err := plan.New(own, others)
	if err != nil {
		t.Fatal(err)
	}
	var report diag.Reporter
	rho.BackEnd.Declare([]*plan.Plan{p}, &naming.Clashes{Report: &report})
	if err := report.Err(); err != nil {
		return "", err
	}
	outputs, err := rho.BackEnd.Generate(p)
	if err != nil || len(outputs) != 1 {
		t.Fatalf("got %d outputs and %v", len(outputs), err)
	}
	return string(outputs[0]), nil
}

func TestNames(t *testing.T) {
	for name, c := range map[string]struct{ schemas, want, unwanted []string }{
		"keywords": {
			schemas: []string{"namespace match.v1 message step { type: u8  func: u8  errno: u8 }"},
			want:    []string{"module match_.v1\n", "struct step_ {", "fn step_marshal(", " type_field: u8", " func_field: u8", " errno: u8"},
		},
		"built-ins and helpers": {
			schemas: []string{"union Str { byte: u8 = 1 } message TransportFrame {} enum Protocol { SCHEMA_VERSION = 7 }"},
			want:    []string{"module protocol\n", "fn str_from_byte_(", "struct TransportFrame_struct {", "const PROTOCOL_SCHEMA_VERSION_: u32 = 7"},
		},
		"a local gives way to a struct": {
			schemas: []string{"message value {}"},
			want:    []string{"fn value_marshal(valueLocal: value)"},
		},
		"both spellings of an enum value": {
			schemas: []string{"enum ProbeId { I2C = -1 }"},
			want:    []string{"const PROBE_ID_I2C: u32 = 4294967295", "const PROBE_ID_I2_C: u32 = 4294967295"},
		},
		"only included names that clash take a prefix": {
			schemas: []string{
				"namespace a.v2 include \"1.rho\" message Status { old: a.v1.Status } enum Mode { ON = 1 }",
				"namespace a.v1 message Status {} message Vec {} enum Mode { ON = 2 }",
			},
			want: []string{"struct Status {", " old: AV1Status", "fn a_v1_status_valid(", "const A_V1_STATUS_WIRE_SIZE", "struct Vec {",
				"const MODE_ON: u32 = 1", "const A_V1_MODE_ON: u32 = 2", "const A_V1_SCHEMA_VERSION: u32 = 1"},
			unwanted: []string{"a_v1_put_u8"},
		},
		"i8 and i16 only where the schema has them": {
			schemas:  []string{"message M { x: i16[2] }"},
			want:     []string{"fn protocol_put_i16("},
			unwanted: []string{"i8"},
		},
		"documentation": {
			schemas: []string{"// Of M.\nmessage M {\n x: u8 // Of x.\n}"},
			want:    []string{"// Of M.\nstruct M {\n    // Of x.\n    x: u8\n}"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			code, err := generate(t, c.schemas...)
			if err != nil {
				t.Fatal(err)
			}
			for _, text := range c.want {
				if !strings.Contains(code, text) {
					t.Errorf("the output lacks %q", text)
				}
			}
			for _, text := range c.unwanted {
				if strings.Contains(code, text) {
					t.Errorf("the output has %q", text)
				}
			}
		})
	}
}

func TestClashesAreReported(t *testing.T) {
	for text, want := range map[string]string{
		"message HTTPServer {} message HttpServer {}":    `message "HTTPServer" and message "HttpServer" both become http_server_marshal`,
		"enum A { B_C = 1 } enum A_B { C = 1 }":          `enum value "A.B_C" and enum value "A_B.C" both become A_B_C`,
		"message M {}\nconst M_WIRE_SIZE: u8 = 1":        `message "M" and constant "M_WIRE_SIZE" both become`,
		"message List2_u8 {} message M { few: u8[<=2] }": `message "List2_u8" and the type of "few" both become List2_u8`,
	} {
		if _, err := generate(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestOutputIsPassedOverAsAProgram(t *testing.T) {
	const text = "namespace a.v1 message message { namespace: u8  rpc: rpc[<=2] } union rpc { service: u8 = 1 }"
	code, err := generate(t, text)
	if err != nil {
		t.Fatal(err)
	}
	loaded, err := schema.Loader{FS: fstest.MapFS{"a.rho": {Data: []byte(text)}, "protocol.rho": {Data: []byte(code)}}}.Load(".")
	if err != nil || len(loaded.Files) != 1 {
		t.Fatalf("the walk took protocol.rho for a schema: %v", err)
	}
}

func TestOutputIsLinearInTheSchema(t *testing.T) {
	size := func(depth, length int) int {
		text := fmt.Sprintf("message U0 { a: u8[%d]  b: u8[<=%[1]d] }\n", length)
		for i := range depth {
			text += fmt.Sprintf("union U%d { a: U%d = 1  b: U%[2]d = 2 }\n", i+1, i)
		}
		code, err := generate(t, text)
		if err != nil {
			t.Fatal(err)
		}
		return len(code)
	}
	if small, large := size(10, 1), size(60, 65535); large > 6*small {
		t.Errorf("six times the declarations give %d bytes, up from %d", large, small)
	}
}

func TestServicesAddNothingToTheirMessages(t *testing.T) {
	const common = "message Fault @id(7) {}\n"
	want, err := generate(t, common+"message Tick @id(8) { at: u8 } rpc Update {} rpc ReadLog {} rpc GetTime {}")
	if err != nil {
		t.Fatal(err)
	}
	got, err := generate(t, common+`service Motor { event Fault event Tick @id(8) { at: u8 @was("t") } rpc Update { upload } rpc ReadLog { download } }
		service Clock @edge { rpc GetTime {} }`)
	if err != nil || got != want || !strings.Contains(got, "const TICK_EVENT_ID: u32 = 8\n") {
		t.Errorf("got %v and\n%s", err, got)
	}
}
