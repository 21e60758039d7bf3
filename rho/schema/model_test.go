package schema_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rules-rho/rules_rho/internal/testtext"
	"github.com/rules-rho/rules_rho/rho/schema"
)

func tryLoad(files map[string]string) (*schema.Schema, error) {
	fsys := fstest.MapFS{}
	for name, text := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return schema.Loader{FS: fsys}.Load(".")
}

func load(t *testing.T, files map[string]string) *schema.Schema {
	t.Helper()
	s, err := tryLoad(files)
	if err != nil {
		t.Fatal(err)
	}
	if len(s.Warnings) > 0 {
		t.Fatal(s.Warnings)
	}
	return s
}

func message(t *testing.T, s *schema.Schema, name string) *schema.Message {
	t.Helper()
	found, err := s.Message(name)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func layout(m *schema.Message) []string {
	lines := []string{fmt.Sprintf("v%d, %d bytes", m.Version(), m.WireSize())}
	for _, field := range m.Fields {
		lines = append(lines, fmt.Sprintf("%d %s %s", field.Offset, field.JSONName, field.Type))
	}
	return lines
}

func TestLayoutFollowsTheWireTable(t *testing.T) {
	s := load(t, map[string]string{"a.rho": `namespace a.v7
		message All { on: bool  atMs: u64  mode: Mode  label: string  names: Name[2]  rows: Row[<=MOST]  next: Command  none: Empty }
		const MOST: Count = 0b11
		type Count = u8
		type Name = string[5]
		type Row = i16[4]
		enum Mode { A = 0o17 }
		union Command { stop: Empty = 1  rpm: f64 = 2 }
		message Empty {}`})
	want := []string{
		"v7, 127 bytes", "1 on bool", "2 at_ms u64", "10 mode a.v7.Mode", "14 label string[64]", "78 names (string[5])[2]",
		"88 rows (i16[4])[<=3]", "114 next a.v7.Command", "126 none a.v7.Empty",
	}
	if diff := testtext.Diff(want, layout(message(t, s, "All"))); diff != "" {
		t.Error(diff)
	}
}

func TestNamesAcrossNamespaces(t *testing.T) {
	s := load(t, map[string]string{
		"c/c.rho": `namespace c.v3  include "../b.rho"  message Pose {}  message C { own: Pose  theirs: b.v2.Pose  far: Vec }`,
		"b.rho":   `namespace b.v2  include "a.rho"  message Pose { at: Vec }`,
		"a.rho":   `namespace a  message Vec { x: u8 }`,
	})
	want := []string{"v3, 7 bytes", "1 own c.v3.Pose", "2 theirs b.v2.Pose", "5 far a.Vec"}
	if diff := testtext.Diff(want, layout(message(t, s, "C"))); diff != "" {
		t.Error(diff)
	}
	if version := message(t, s, "a.Vec").Version(); version != 1 {
		t.Errorf("a.Vec has version %d", version)
	}
	for name, want := range map[string]string{"Pose": "could be b.v2.Pose or c.v3.Pose", "Vex": `did you mean "a.Vec"`, "b.v2.C": `did you mean "c.v3.C"`} {
		if _, err := s.Message(name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", name, err, want)
		}
	}
}

func TestAFileWithNoNamespaceJoinsTheOthers(t *testing.T) {
	s := load(t, map[string]string{"a.rho": "message A { b: B }", "b.rho": "namespace b.v9 message B {}"})
	if a := message(t, s, "b.v9.A"); a.Version() != 9 {
		t.Errorf("A has version %d", a.Version())
	}
}

func TestConstantsAndEnums(t *testing.T) {
	s := load(t, map[string]string{"a.rho": `
		const A: i64 = -9_223_372_036_854_775_808
		const B: u64 = 0xFFFFFFFFFFFFFFFF
		const C: f32 = 0.1
		const D: f64 = -25e-1
		const E: f32 = 0x10
		const F: bool = true
		const G: string = "caf\xe9 \"é\"\n"
		enum Signed { LOW = -0x80000000  ONE = +1  UNO = 1 }
		enum Unsigned { HIGH = 0xFFFF_FFFF }`})
	var got []any
	for _, constant := range s.Namespaces[0].Constants {
		got = append(got, constant.Value)
	}
	for _, enum := range s.Namespaces[0].Enums {
		got = append(got, enum.Unsigned)
		for _, value := range enum.Distinct() {
			got = append(got, value.Name, value.Number)
		}
	}
	want := []any{
		int64(-1 << 63), uint64(1<<64 - 1), float64(float32(0.1)), -2.5, 16.0, true, "café \"é\"\n",
		false, "LOW", int64(-1 << 31), "ONE", int64(1), true, "HIGH", int64(1<<32 - 1),
	}
	if diff := testtext.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestServicesAndAttributes(t *testing.T) {
	s := load(t, map[string]string{"a.rho": `
		service Motor : Left, Right { attribute rate_hz: u16 }
		service Left : Board { rpc Stop { response { ok: bool }  error { at: u8 }  request { hard: bool } } }
		service Right : Board {}
		service Board { readonly attribute serial: string[12] }`})
	var got []string
	for _, rpc := range s.Namespaces[0].Services[0].RPCs {
		got = append(got, fmt.Sprint(rpc.Name, layout(rpc.Request)[1:], layout(rpc.Response)[1:], rpc.Error != nil))
	}
	want := []string{
		"GetSerial[] [1 value string[12]] false", "Stop[1 hard bool] [1 ok bool] true",
		"GetRateHz[] [1 value u16] false", "SetRateHz[1 value u16] [1 value u16] false",
	}
	if diff := testtext.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestIDs(t *testing.T) {
	s := load(t, map[string]string{
		"v1.rho": `namespace telemetry.v1
			enum MessageId { HELLO = 257  ANNOUNCE = 257  I2C_READING = 0xFFFF  PING_REQUEST = 9  PING_RESPONSE = 8  RELAYED = 19 }
			message Hello {}  message Announce {}  message I2CReading {}  message Plain {}
			rpc Ping {}
			service Motor { rpc SetMotorSpeed {} }`,
		"v2.rho": "namespace telemetry.v2  rpc SetMotorSpeed {}",
	})
	for name, want := range map[string]uint16{
		"Hello": 257, "Announce": 257, "I2CReading": 0xFFFF, "Plain": 0, "PingRequest": 9, "PingResponse": 8,
		// FNV-1a of "telemetry.SetMotorSpeed", which neither the service nor the version changes.
		"telemetry.v1.SetMotorSpeedRequest": 7292, "telemetry.v1.SetMotorSpeedResponse": 7293, "telemetry.v2.SetMotorSpeedRequest": 7292,
	} {
		if got := message(t, s, name).ID; got != want {
			t.Errorf("%s has the id %d, want %d", name, got, want)
		}
	}
}
