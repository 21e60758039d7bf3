package shape_test

import (
	"bytes"
	"cmp"
	"errors"
	"flag"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/rules-rho/rules_rho/internal/randfleet"
	rs "github.com/rules-rho/rules_rho/internal/randschema"
	_ "github.com/rules-rho/rules_rho/internal/testenv" // It sets -short under Bazel.
	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/evolve/compat"
	"github.com/rules-rho/rules_rho/rho/internal/evolve/descriptor"
	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/shape"
	"github.com/rules-rho/rules_rho/rho/internal/wire/outline"
	"github.com/rules-rho/rules_rho/rho/schema"
)

var (
	pairs     = flag.Uint64("pairs", 0, "how many pairs of schemas to try; by default 2,000, or 60 under -short")
	firstSeed = flag.Uint64("seed", 0, "the seed of the first")
)

// A side is one version, in each form.
type side struct {
	model                *model.Schema
	program, full, table *shape.Schema
	subjects             []randfleet.Subject
}

func newSide(t testing.TB, sources map[string]string) (*side, error) {
	files := fstest.MapFS{}
	for path, text := range sources {
		files[path] = &fstest.MapFile{Data: []byte(text)}
	}
	loaded, err := schema.Loader{FS: files}.Load(".")
	if err != nil {
		return nil, err
	}
	s := &side{model: loaded}
	for form, parsed := range map[outline.Form]**shape.Schema{outline.Program: &s.program, outline.Full: &s.full, outline.Table: &s.table} {
		if *parsed, err = shape.Parse(outline.DescribeSchema(loaded, form)); err != nil {
			t.Fatalf("form %d: %v", form, err)
		}
	}
	return s, nil
}

// eachPair gives each valid pair of versions twice, with either on the node.
func eachPair(t *testing.T, visit func(v *randfleet.Versions, program, node *side)) {
	count := *pairs
	if count == 0 {
		count = map[bool]uint64{true: 60, false: 2000}[testing.Short()]
	}
	for seed := *firstSeed; seed < *firstSeed+count; seed++ {
		v := randfleet.New(seed, 1+int(seed%5), seed%3 > 0)
		after, err := newSide(t, v.After.Sources())
		if err != nil {
			continue
		}
		before, err := newSide(t, v.Before.Sources())
		if err != nil {
			t.Fatal(err)
		}
		before.subjects, after.subjects = randfleet.Subjects(v.Before), randfleet.Subjects(v.After)
		visit(v, before, after)
		visit(v, after, before)
	}
}

// only returns a schema with nothing but those declarations, and the services of its rpcs.
func only(s *model.Schema, names []string) *model.Schema {
	pruned := &model.Schema{Files: s.Files}
	for _, n := range s.Namespaces {
		kept := &model.Namespace{Name: n.Name, Version: n.Version, Files: n.Files}
		kept.Enums, kept.Messages, kept.Unions, kept.RPCs = named(n.Enums, names), named(n.Messages, names), named(n.Unions, names), named(n.RPCs, names)
		kept.Services = n.Services
		pruned.Namespaces = append(pruned.Namespaces, kept)
	}
	return pruned
}

func named[T model.Named](all []T, names []string) []T {
	return slices.DeleteFunc(slices.Clone(all), func(d T) bool { return !slices.Contains(names, d.Declared().FullName()) })
}

// breaks returns what `breaking --wire-only` finds in those declarations, or nothing if it passes them in either direction.
func breaks(a, b *model.Schema, ofA, ofB []string) diag.List {
	find := func(old, current *model.Schema) diag.List {
		var findings diag.List
		errors.As(compat.Check("old", descriptor.Of(old), current, compat.Options{WireOnly: true}), &findings)
		return slices.DeleteFunc(findings, func(d diag.Diagnostic) bool { return d.Warning || randfleet.LeftAside.MatchString(d.Message) })
	}
	a, b = only(a, ofA), only(b, ofB)
	if forward := find(a, b); len(forward) > 0 {
		if back := find(b, a); len(back) > 0 {
			return append(forward, back...)
		}
	}
	return nil
}

func namesOf(roots ...*rs.Type) (names []string) {
	for _, t := range randfleet.Closure(roots...) {
		names = append(names, t.FullName())
	}
	return names
}

func usesOf(s randfleet.Subject) []shape.Use {
	switch {
	case s.RPC != nil && s.Edge:
		return []shape.Use{shape.Serve}
	case s.RPC != nil:
		return []shape.Use{map[string]shape.Use{"": shape.Call, "upload": shape.Upload, "download": shape.Download}[s.RPC.Transfer]}
	case s.Edge:
		return []shape.Use{shape.Publish}
	case s.Event:
		return []shape.Use{shape.Stream}
	}
	return []shape.Use{shape.Publish, shape.Stream}
}

func TestTheCheckIsThatOfBreaking(t *testing.T) {
	tally := map[bool]int{}
	eachPair(t, func(v *randfleet.Versions, program, node *side) {
		for _, i := range v.Touched() {
			ours := program.subjects[i]
			findings := breaks(program.model, node.model, append(namesOf(ours.Messages()...), ours.Name), append(namesOf(node.subjects[i].Messages()...), ours.Name))
			want := findings == nil
			tally[want]++
			for _, use := range usesOf(ours) {
				for form, described := range map[string]*shape.Schema{"its schema": node.full, "a table": node.table} {
					if _, err := shape.Pair(program.program, described, ours.Name, use, false); (err == nil) != want {
						t.Fatalf("%s: for %s, a node with %s gives %v, and breaking finds:\n%v", v, ours.Name, form, err, findings)
					}
				}
			}
		}
	})
	if t.Logf("%d passed, %d refused", tally[true], tally[false]); tally[false] < 100 {
		t.Error("too few were refused")
	}
}

func TestValuesArriveAsTheModelSays(t *testing.T) {
	tally := map[randfleet.Outcome]int{}
	eachPair(t, func(v *randfleet.Versions, program, node *side) {
		passes := func(ours, theirs *rs.Type) bool {
			return breaks(program.model, node.model, namesOf(ours), namesOf(theirs)) == nil
		}
		anyRefused, anyFailed := false, false
		for _, i := range v.Touched() {
			ours := program.subjects[i]
			for _, use := range usesOf(ours) {
				legs, refused := randfleet.Legs(ours, node.subjects[i], use != shape.Serve && use != shape.Stream, passes)
				pairing, err := shape.Pair(program.program, node.full, ours.Name, use, true)
				if anyRefused = anyRefused || refused; (err != nil) != refused {
					t.Fatalf("%s: the model refuses %s: %v; Pair gives %v", v, ours.Name, refused, err)
				} else if refused {
					tally["refused"]++
					continue
				}
				for k, c := range []*shape.Converter{cmp.Or(pairing.Message, pairing.Request), pairing.Response, pairing.Failure}[:len(legs)] {
					for try := 0; legs[k] != nil && try < map[bool]int{true: 3, false: 30}[c == nil]; try++ {
						value := v.Likely(legs[k].From)
						outcome := send(t, v, legs[k], value, c)
						tally[outcome]++
						anyFailed = anyFailed || (outcome == randfleet.Failed || outcome == randfleet.Lost) && randfleet.AllNamed(legs[k].From, value)
					}
				}
			}
		}
		findings := breaksAdapted(t, program, node)
		if refused := slices.ContainsFunc(findings, func(d diag.Diagnostic) bool { return !d.Warning }); refused != anyRefused {
			t.Fatalf("%s: the model refuses some message: %v; breaking --adapt finds:\n%v", v, anyRefused, findings)
		}
		if anyFailed && findings == nil {
			t.Fatalf("%s: some values fail, and breaking --adapt gives no warning", v)
		}
	})
	t.Log(tally)
	for _, outcome := range []randfleet.Outcome{"refused", randfleet.Translated, randfleet.Failed, randfleet.Passed, randfleet.Lost} {
		if tally[outcome] < 10 {
			t.Errorf("too few were %q", outcome)
		}
	}
}

// breaksAdapted returns what `breaking --adapt` finds, with the node's schema taken through a committed descriptor.
func breaksAdapted(t *testing.T, program, node *side) (findings diag.List) {
	old, err := descriptor.Parse("old.json", descriptor.Of(node.model).JSON())
	if err != nil {
		t.Fatal(err)
	}
	errors.As(compat.Check("old.json", old, program.model, compat.Options{Adapt: true, Warn: func(warnings diag.List) { findings = warnings }}), &findings)
	return findings
}

// send holds a converter to the model, for one value.
func send(t *testing.T, v *randfleet.Versions, leg *randfleet.Leg, value rs.Value, c *shape.Converter) randfleet.Outcome {
	wire, want := rs.Encode(leg.From, value), leg.Carry(value)
	// What was in the buffer must not show.
	got, err := c.Convert(bytes.Repeat([]byte{0xA5}, v.IntN(2*leg.To.Size())), slices.Clone(wire))
	var difference *shape.Difference
	switch failed := errors.As(err, &difference); {
	case want.Outcome == randfleet.Unreadable:
	case want.Outcome == randfleet.Lost && failed:
	case want.Outcome == randfleet.Failed && failed && difference.Path == want.Path:
	case want.Arrives() && err == nil && (leg.Dropped && len(got) == 0 || !leg.Dropped && leg.Reads(got, want.Value)):
	default:
		t.Fatalf("%s: %s, to the node: %v: %x gave %x, %v; want %+v", v, leg.From.FullName(), leg.Way, wire, got, err, want)
	}
	if room := make([]byte, leg.To.Size()); err == nil && v.IntN(10) == 0 {
		if count := testing.AllocsPerRun(5, func() { _, _ = c.Convert(room, wire) }); count > 0 {
			t.Fatalf("%s: converting %s allocates %v times", v, leg.From.FullName(), count)
		}
	}
	return want.Outcome
}
