package compat_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rules-rho/rules_rho/internal/testtext"
	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/evolve/compat"
	"github.com/rules-rho/rules_rho/rho/internal/evolve/descriptor"
	"github.com/rules-rho/rules_rho/rho/schema"
)

type fataler interface{ Fatalf(string, ...any) }

// load reads files that are parted by "---", as 0.rho, 1.rho and so on.
func load(t fataler, text string) *schema.Schema {
	files := fstest.MapFS{}
	for i, part := range strings.Split(text, "---") {
		files[fmt.Sprint(i, ".rho")] = &fstest.MapFile{Data: []byte(part)}
	}
	s, err := schema.Loader{FS: files}.Load(".")
	if err != nil {
		t.Fatalf("%v\nin\n%s", err, text)
	}
	return s
}

// check returns the breaks, with the old schema taken through a committed descriptor.
func check(t fataler, before, after string, wireOnly bool) (breaks diag.List) {
	old, err := descriptor.Parse("old.json", descriptor.Of(load(t, before)).JSON())
	if err != nil {
		t.Fatalf("%v", err)
	}
	err = compat.Check("old.json", old, load(t, after), compat.Options{WireOnly: wireOnly})
	errors.As(err, &breaks)
	return slices.DeleteFunc(breaks, func(d diag.Diagnostic) bool { return d.Warning })
}

const motor = `namespace motor.v1
const SLOTS: u8 = 4
enum MessageId { TELEMETRY = 513  HOME_REQUEST = 7  HOME_RESPONSE = 8 }
enum Mode { IDLE = 0  RUN = 1 }
message Point { x: i16  y: i16 }
message Size { w: i16  h: i16 }
union Command { to: Point = 1  speed: f32 = 2 }
message Telemetry { at: u32  current_amps: f32  rpm: f32  mode: Mode  path: Point[<=SLOTS]  next: Command }
rpc Home { request { axis: u8 } }
service Motor { rpc Move { request { steps: i32 } error { blocked: u16 } } }
`

const sourceOnly = ", which keeps the bytes and breaks source and JSON only"

func TestEdits(t *testing.T) {
	type edit = []string
	for name, c := range map[string]struct {
		edit edit
		want []string
	}{
		"nothing":              {},
		"a new message":        {edit: edit{"rpc Home", "message New { a: u8 } rpc Home"}},
		"a new rpc":            {edit: edit{"rpc Move", "rpc Stop {} rpc Move"}},
		"a new enum value":     {edit: edit{"RUN = 1", "RUN = 1 FAULT = 0x7FFFFFFF"}},
		"a first id":           {edit: edit{"TELEMETRY = 513", "TELEMETRY = 513 SIZE = 9"}},
		"a new version beside": {edit: edit{"namespace", "namespace motor.v2 message Telemetry { a: u8 }---namespace"}},
		"arms in a new order":  {edit: edit{"to: Point = 1  speed: f32 = 2", "speed: f32 = 2  to: Point = 1"}},
		"an alias":             {edit: edit{"message Size { w: i16", "type W = i16\nmessage Size { w: W"}},

		"two fields trade names": {edit{"current_amps", "rpm", "rpm", "current_amps"}, []string{
			`0.rho:8:30: field "rpm" of motor.v1.Telemetry moved from offset 9 to offset 5`,
			`0.rho:8:40: field "current_amps" of motor.v1.Telemetry moved from offset 5 to offset 9`}},
		"a field added": {edit{"at: u32", "at: u32 hot: bool"}, []string{
			`0.rho:8:29: field "hot" of motor.v1.Telemetry was added at offset 5 (size 48, now 49)`}},
		"a nested field removed": {edit{"x: i16 ", ""}, []string{
			`0.rho:5:9: field "x" of motor.v1.Point was removed from offset 1 (size 5, now 3)`}},
		"a field retyped": {edit{"at: u32", "at: i32"}, []string{
			`0.rho:8:21: field "at" of motor.v1.Telemetry changed from u32 at offset 1 to i32 at offset 1 (size 48, now 48)`}},
		"another message of one layout": {edit{"to: Point", "to: Size"}, []string{
			`0.rho:7:17: arm "to" of motor.v1.Command changed from motor.v1.Point at tag 1 to motor.v1.Size at tag 1 (size 9, now 9)`}},
		"a bound, through a constant": {edit{"u8 = 4", "u8 = 5"}, []string{
			`0.rho:8:71: field "path" of motor.v1.Telemetry changed from motor.v1.Point[<=4] at offset 17 to motor.v1.Point[<=5] at offset 17 (size 48, now 53)`}},
		"an enum value changed": {edit{"RUN = 1", "RUN = 2"}, []string{`0.rho:4:23: value "RUN" of motor.v1.Mode changed from 1 to 2`}},
		"an enum value removed": {edit{"RUN = 1", ""}, []string{`0.rho:4:6: value "RUN" (1) of motor.v1.Mode was removed`}},
		"a tag":                 {edit{"f32 = 2", "f32 = 3"}, []string{`0.rho:7:32: arm "speed" of motor.v1.Command moved from tag 2 to tag 3`}},
		"a new arm": {edit{"f32 = 2", "f32 = 2 stop: bool = 3"}, []string{
			`0.rho:7:47: arm "stop" of motor.v1.Command was added at tag 3 (size 9, now 9)`}},
		"an arm removed": {edit{"speed: f32 = 2", ""}, []string{
			`0.rho:7:7: arm "speed" of motor.v1.Command was removed from tag 2 (size 9, now 9)`}},
		"an error block added":   {edit{"axis: u8 }", "axis: u8 } error {}"}, []string{`0.rho:9:5: rpc motor.v1.Home gained an error block`}},
		"an error block removed": {edit{"error { blocked: u16 }", ""}, []string{`0.rho:10:21: rpc motor.v1.Move lost its error block`}},
		"an error block changed": {edit{"blocked: u16", "blocked: i16"}, []string{
			`0.rho:10:59: field "blocked" of motor.v1.MoveError changed from u16 at offset 1 to i16 at offset 1 (size 3, now 3)`}},
		"a message removed": {edit{"message Size { w: i16  h: i16 }", ""}, []string{`0.rho:1:11: message motor.v1.Size was removed`}},
		"a message renamed out of its id": {edit{"message Telemetry", "message Report"}, []string{
			`0.rho:1:11: message motor.v1.Telemetry, with the id 513 (0x0201), was removed`}},
		"an rpc renamed": {edit{"rpc Move", "rpc Step"}, []string{
			`0.rho:1:11: rpc motor.v1.Move, with the id MOVE, was removed, or renamed so that its id changed`}},
		"an rpc numbered": {edit{"= 513", "= 513 MOVE_REQUEST = 1 MOVE_RESPONSE = 2"}, []string{
			`0.rho:10:21: the id of motor.v1.MoveRequest changed from MOVE to 1 (0x0001)`,
			`0.rho:10:21: the id of motor.v1.MoveResponse changed from MOVED to 2 (0x0002)`}},
		"a version replaced": {edit{"motor.v1", "motor.v2"}, []string{`old.json: motor.v1 is gone, and boards in the field may still speak it`}},

		"a field renamed":   {edit{"rpm:", "turns:"}, []string{`0.rho:8:49: field "rpm" of motor.v1.Telemetry, at offset 9, was renamed "turns"` + sourceOnly}},
		"a value renamed":   {edit{"RUN", "GO"}, []string{`0.rho:4:23: value "RUN" of motor.v1.Mode was renamed "GO"` + sourceOnly}},
		"a type renamed":    {edit{"Point", "Spot"}, []string{`0.rho:5:9: message motor.v1.Point was renamed motor.v1.Spot` + sourceOnly}},
		"a service renamed": {edit{"Motor", "Drive"}, []string{`0.rho:1:11: service motor.v1.Motor was removed or renamed` + sourceOnly}},
		"a numbered rpc renamed": {edit{"Home", "Park", "HOME", "PARK"}, []string{
			`0.rho:3:35: value "HOME_REQUEST" of motor.v1.MessageId was renamed "PARK_REQUEST"` + sourceOnly,
			`0.rho:3:53: value "HOME_RESPONSE" of motor.v1.MessageId was renamed "PARK_RESPONSE"` + sourceOnly,
			`0.rho:9:5: rpc motor.v1.Home was renamed motor.v1.Park` + sourceOnly}},
		"a type moved to another namespace": {
			edit{"message Point { x: i16  y: i16 }", `include "1.rho"`, "u16 } } }", "u16 } } }---namespace plane.v1 message Point { x: i16  y: i16 }"},
			[]string{`1.rho:1:28: message motor.v1.Point was renamed plane.v1.Point` + sourceOnly}},
	} {
		t.Run(name, func(t *testing.T) {
			after := strings.NewReplacer(c.edit...).Replace(motor)
			move := int(derivedID("motor.Move"))
			ids := strings.NewReplacer("MOVED", fmt.Sprintf("%d (0x%04[1]X)", move+1), "MOVE", fmt.Sprintf("%d (0x%04[1]X)", move))
			for _, wireOnly := range []bool{false, true} {
				var got, want []string
				for _, d := range check(t, motor, after, wireOnly) {
					finding, remedy, _ := strings.Cut(d.Message, "; ")
					if remedy == "" {
						t.Errorf("%q has no remedy", d.Message)
					}
					got = append(got, d.Span.Position().String()+": "+finding)
				}
				for _, finding := range c.want {
					if !wireOnly || !strings.HasSuffix(finding, sourceOnly) {
						want = append(want, ids.Replace(finding))
					}
				}
				if diff := testtext.Diff(want, got); diff != "" {
					t.Errorf("wire only %v: %s", wireOnly, diff)
				}
			}
		})
	}
}

// A union of two arms, sixty deep, reaches its innermost type along 2^60 paths.
func TestExponentiallyManyPaths(t *testing.T) {
	nest := func(prefix, innermost string) string {
		text := fmt.Sprintf("message %s0 { x: %s }\n", prefix, innermost)
		for i := range 60 {
			text += fmt.Sprintf("union %s%d { a: %[1]s%[3]d = 1  b: %[1]s%[3]d = 2 }\n", prefix, i+1, i)
		}
		return text
	}
	if breaks := check(t, nest("Old", "u8"), nest("New", "i8"), true); len(breaks) != 1 {
		t.Errorf("got %v, want the one changed field", breaks)
	}
}

func TestNextBaseline(t *testing.T) {
	path := filepath.Join(t.TempDir(), "baseline.json")
	before, after := load(t, motor), load(t, strings.Replace(motor, "at: u32", "at: u64", 1))
	first, err := compat.NextBaseline(path, before, compat.Options{}, false)
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, first, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := compat.NextBaseline(path, after, compat.Options{}, false); err == nil || !strings.Contains(err.Error(), "in motor.v2, beside motor.v1") {
		t.Errorf("a break gave %v", err)
	}
	if next, err := compat.NextBaseline(path, after, compat.Options{}, true); err != nil || !strings.Contains(string(next), "u64") {
		t.Errorf("an accepted break gave %v and\n%s", err, next)
	}
}
