package layout_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rules-rho/rules_rho/rho/internal/front/resolve"
	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
)

const text = `namespace a.v3
enum Mode { RUN = 1 }
message Point { x: i16  y: i16 }
union Command { goal: Point = 1  rpm: u8 = 2 }
message Path { mode: Mode  name: string[4]  axes: u16[3]  points: Point[<=2]  next: Command }
message Plain { a: f32[2]  at: Point }
message Flagged { on: bool[2] }`

func message(t *testing.T, name string) *model.Message {
	s, err := resolve.Load(resolve.Input{FS: fstest.MapFS{"a.rho": {Data: []byte(text)}}, Paths: []string{"a.rho"}})
	if err != nil {
		t.Fatal(err)
	}
	m, err := s.Message(name)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// show writes steps with every call in place.
func show[S any](steps []S, inner func(*layout.Layout) []S) string {
	var parts []string
	for _, step := range steps {
		var part string
		switch step := any(step).(type) {
		case layout.Equal:
			part = fmt.Sprint("==", step.Message.Version())
		case layout.Version:
			part = fmt.Sprint("v", step.Message.Version())
		case layout.AtMost:
			part = fmt.Sprintf("%s<=%d", step.Scalar, step.Limit)
		case layout.Number:
			part = fmt.Sprintf("%s@%d", step.Scalar, step.Offset)
		case layout.Text:
			part = fmt.Sprintf("text%d@%d", step.Length, step.Offset)
		case layout.Zeros:
			part = fmt.Sprintf("zeros%d@%d", step.Size, step.Offset)
		case layout.ZeroTail:
			part = fmt.Sprintf("tail@%d..%d", step.Offset, step.End())
		case layout.Loop[S]:
			part = fmt.Sprintf("%dx%d@%d[%s]", step.Length, step.Size, step.Offset, show([]S{step.Body}, inner))
		case layout.Switch[S]:
			part = "0:(" + show(step.None, inner) + ")"
			for _, arm := range step.Arms {
				part += fmt.Sprintf("|%d:(%s)", arm.Field.Tag, show(arm.Steps, inner))
			}
		case layout.Call:
			part = fmt.Sprintf("@%d{%s}", step.Offset, show(inner(step.Layout), inner))
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, " ")
}

func TestStepsFollowTheWire(t *testing.T) {
	l := layout.Of(message(t, "Path"))
	const point = "{v3 i16@1 i16@3}"
	if got, want := show(l.Moves, func(l *layout.Layout) []layout.Move { return l.Moves }),
		"v3 i32@1 text4@5 @9{3x2@0[u16@0]} @15{u16@0 2x5@2[@0"+point+"] tail@2..12} @27{u32@0 0:(zeros5@4)|1:(@4"+point+")|2:(u8@4 zeros4@5)}"; got != want {
		t.Errorf("the moves are\n%s, want\n%s", got, want)
	}
	if got, want := show(l.Checks, func(l *layout.Layout) []layout.Check { return l.Checks }),
		"==3 @15{u16<=2 2x5@2[@0{==3}]} @27{0:()|1:(@4{==3})|2:()}"; got != want {
		t.Errorf("the checks are\n%s, want\n%s", got, want)
	}
}

func TestTraits(t *testing.T) {
	for name, want := range map[string][2]bool{"Plain": {false, false}, "Flagged": {false, true}, "Path": {true, true}} {
		if l := layout.Of(message(t, name)); [2]bool{l.Varies, l.Loose} != want {
			t.Errorf("%s varies: %t, and is loose: %t; want %v", name, l.Varies, l.Loose, want)
		}
	}
}

func TestAMessageIsLoweredOnce(t *testing.T) {
	plain := message(t, "Plain")
	if held := layout.Of(plain).Moves[2].(layout.Call); held.Layout != layout.Of(plain.Fields[1].Type) {
		t.Error("Point has one layout as a field, and another of its own")
	}
	if allocations := testing.AllocsPerRun(10, func() { layout.Of(plain) }); allocations > 0 {
		t.Errorf("asking again allocates %v times", allocations)
	}
}
