package compat_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/evolve/compat"
	"github.com/rules-rho/rules_rho/rho/internal/evolve/descriptor"
)

func checkAdapted(t *testing.T, baseline []byte, after string) (findings diag.List) {
	old, err := descriptor.Parse("old.json", baseline)
	if err != nil {
		t.Fatal(err)
	}
	errors.As(compat.Check("old.json", old, load(t, after), compat.Options{Adapt: true, Warn: func(warnings diag.List) { findings = warnings }}), &findings)
	return findings
}

const pump = `namespace pump.v1
enum Mode: u8 { OFF = 0  ON = 1 }
message Point { x: i16  y: i16 @unit("mm") }
service Pump {
rpc Move { request { to: Point  mode: Mode } response { at: Point  path: Point[2] } }
event Tick { count: u16 }
}
service Log @edge { rpc Note { request { code: u8 } } }
`

func TestAdapt(t *testing.T) {
	const beside = "namespace pump.v2 service Pump { rpc Move { request { far: f64 } } }---namespace"
	for name, c := range map[string]struct {
		edit []string
		// want has a part of each finding, in order.
		want []string
	}{
		"nothing":                     {},
		"fields swapped":              {edit: []string{"to: Point  mode: Mode", "mode: Mode  to: Point"}},
		"values renumbered":           {edit: []string{"OFF = 0  ON = 1", "OFF = 1  ON = 0"}},
		"renamed and moved with @was": {edit: []string{"to: Point  mode: Mode", `mode: Mode  goal: Point @was("to")`}},
		"an event's field dropped":    {edit: []string{"count: u16", ""}},
		"an event's field widened":    {edit: []string{"count: u16", "count: u64"}},
		"a new rpc":                   {edit: []string{"event Tick", "rpc Stop {} event Tick"}},
		"a new version beside":        {edit: []string{"namespace", beside}},

		"a nested field with a default": {[]string{"x: i16", "z: u8 = 1 x: i16"},
			[]string{`3:17: warning: with a node of old.json, field "to.z" of pump.v1.MoveRequest is not on the node, so a message that sets it fails`}},
		"a value added":              {[]string{"ON = 1", "ON = 2  PULSE = 1"}, []string{`warning: with a node of old.json, field "mode" of pump.v1.MoveRequest has the value "PULSE"`}},
		"an event's field narrowed":  {[]string{"count: u16", "count: u8"}, []string{`6:14: warning: with a node of old.json, field "count" of pump.v1.Tick is u8 here`}},
		"an edge rpc's way":          {[]string{"code: u8", "code: i8"}, []string{"does not fit the program's fails"}},
		"an event renamed":           {[]string{"Tick", "Tock"}, []string{"old.json: warning: pump.v1.Tick, with the id"}},
		"a field with no default":    {[]string{"count: u16", "age: u8 count: u16"}, []string{"no value is made up; give it a default, or make it optional, or if it was renamed, write its old name in @was"}},
		"a request's field removed":  {[]string{"  mode: Mode", ""}, []string{`keep the field, or if it was renamed, write @was("mode")`}},
		"a unit, however often held": {[]string{`"mm"`, `"cm"`}, []string{`3:25: with a node of old.json, field "to.y" of pump.v1.MoveRequest has the unit "cm" here, and "mm" on the node; keep the unit`}},
		"an array's length":          {[]string{"Point[2]", "Point[3]"}, []string{"keep the type, or add a field with the new one"}},
		"a side":                     {[]string{" @edge", ""}, []string{"8:19: with a node of old.json, pump.v1.Note is the node's rpc here, and the edge's on the node; keep it on its side"}},
	} {
		findings := checkAdapted(t, descriptor.Of(load(t, pump)).JSON(), strings.NewReplacer(c.edit...).Replace(pump))
		matches := len(findings) == len(c.want)
		for i := 0; matches && i < len(findings); i++ {
			text := findings[i : i+1].Error()
			matches = strings.Contains(text, c.want[i])
		}
		if !matches {
			t.Errorf("%s: want %q, got\n%v", name, c.want, findings)
		}
	}
}

func TestAdaptAndAVersionThatKeepsItsIDs(t *testing.T) {
	const v1, v2 = "namespace a.v1 message M @id(7) { x: u8 }", "namespace a.v2 message M @id(7) { x: f32 }"
	baseline := descriptor.Of(load(t, v1)).JSON()
	if findings := checkAdapted(t, baseline, v1+"---"+v2); findings != nil {
		t.Errorf("beside the old: %v", findings)
	}
	if findings := checkAdapted(t, baseline, v2); !strings.Contains(findings.Error(), "on the node; keep the node's version beside the new one") {
		t.Errorf("in its place: %v", findings)
	}
}

// The first format opens whatever its offsets and sizes are.
func TestAdaptRefusesABaselineThatDoesNotAddUp(t *testing.T) {
	for fields, want := range map[string]string{
		`{"name": "x", "type": "u8", "offset": 2, "size": 1}`:          `"x" has the offset 2`,
		`{"name": "x", "type": "u32", "offset": 1, "size": 2}`:         `2 is not the size of "u32"`,
		`{"name": "x", "type": "a.v1.M[<=0]", "offset": 1, "size": 2}`: `2 is not the size of "a.v1.M[<=0]"`,
		`{"name": "x", "type": "a.v1.M", "offset": 1, "size": 3}`:      "the size is 3, and the fields end at 4",
	} {
		baseline := `{"format": 1, "namespaces": [{"name": "a.v1", "version": 1, "messages": [{"name": "M", "id": 7, "size": 3, "fields": [` + fields + `]}]}]}`
		if got := checkAdapted(t, []byte(baseline), pump).Error(); !strings.Contains(got, "old.json: cannot read this descriptor: in a.v1.M, ") || !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
