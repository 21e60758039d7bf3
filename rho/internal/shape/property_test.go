package shape_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"regexp"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/rules-rho/rules_rho/internal/randfleet"
	rs "github.com/rules-rho/rules_rho/internal/randschema"
	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/evolve/compat"
	"github.com/rules-rho/rules_rho/rho/internal/evolve/descriptor"
	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/shape"
	"github.com/rules-rho/rules_rho/rho/internal/wire/outline"
	"github.com/rules-rho/rules_rho/rho/schema"
)

var (
	pairs     = flag.Uint64("pairs", 0, "how many pairs of schemas to try; by default 2,000, or 80 under -short")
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
		count = map[bool]uint64{true: 80, false: 2000}[testing.Short()]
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

// These findings are about a value that only one side has, and about what the pruning leaves of a namespace or a replaced type.
var leftAside = regexp.MustCompile(`^value ".*" \(.*\) of \S+ was removed|is gone, and boards`)

// breaks returns what `breaking --wire-only` finds in those declarations, or nothing if it passes them in either direction.
func breaks(a, b *model.Schema, ofA, ofB []string) diag.List {
	find := func(old, current *model.Schema) diag.List {
		var findings diag.List
		errors.As(compat.Check("old", descriptor.Of(old), current, compat.Options{WireOnly: true}), &findings)
		return slices.DeleteFunc(findings, func(d diag.Diagnostic) bool { return d.Warning || leftAside.MatchString(d.Message) })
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
	t.Parallel()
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

// A leg is one message of a subject, on its way.
type leg struct {
	way      randfleet.Way
	from, to *rs.Type
	// asItIs is set if the message passes the check.
	asItIs    bool
	converter func(*shape.Pairing) *shape.Converter
}

// legsOf returns the messages that travel in a use, and whether the model refuses it.
func legsOf(program, node *side, i int, use shape.Use) (legs []leg, refused bool) {
	ours, theirs := program.subjects[i], node.subjects[i]
	converters := []func(*shape.Pairing) *shape.Converter{
		func(p *shape.Pairing) *shape.Converter { return p.Request },
		func(p *shape.Pairing) *shape.Converter { return p.Response },
		func(p *shape.Pairing) *shape.Converter { return p.Failure },
	}
	if ours.RPC == nil {
		converters[0] = func(p *shape.Pairing) *shape.Converter { return p.Message }
	} else {
		refused = ours.RPC.Transfer != theirs.RPC.Transfer
	}
	for k, a := range ours.Messages() {
		b := theirs.Messages()[k]
		l := leg{way: (use != shape.Serve && use != shape.Stream) == (k == 0), from: a, to: b, converter: converters[k]}
		if l.way == randfleet.ToEdge {
			l.from, l.to = b, a
		}
		if a == nil || b == nil {
			// The program's error is dropped on its way to a node that has none.
			refused = refused || a != nil && l.way == randfleet.ToNode && l.way.Refuses(a, &rs.Type{Kind: rs.Message, File: a.File})
			continue
		}
		l.asItIs = breaks(program.model, node.model, namesOf(a), namesOf(b)) == nil
		legs, refused = append(legs, l), refused || !l.asItIs && l.way.Refuses(l.from, l.to)
	}
	return legs, refused
}

func TestValuesArriveAsTheModelSays(t *testing.T) {
	t.Parallel()
	tally := map[string]int{}
	eachPair(t, func(v *randfleet.Versions, program, node *side) {
		anyRefused, anyFailed := false, false
		for _, i := range v.Touched() {
			ours := program.subjects[i]
			for _, use := range usesOf(ours) {
				legs, refused := legsOf(program, node, i, use)
				pairing, err := shape.Pair(program.program, node.full, ours.Name, use, true)
				if anyRefused = anyRefused || refused; (err != nil) != refused {
					t.Fatalf("%s: the model refuses %s: %v; Pair gives %v", v, ours.Name, refused, err)
				} else if refused {
					tally["refused"]++
					continue
				}
				for _, l := range legs {
					for range map[bool]int{true: 3, false: 30}[l.asItIs && l.converter(pairing) == nil] {
						value := v.Likely(l.from)
						outcome, err := l.try(v, value, l.converter(pairing))
						anyFailed = anyFailed || (outcome == "failed" || outcome == "would be lost") && randfleet.AllNamed(l.from, value)
						if tally[outcome]++; err != nil {
							t.Fatalf("%s: %s, to the node: %v: %v", v, l.from.FullName(), l.way, err)
						}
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
	for _, outcome := range []string{"refused", "translated", "failed", "passed", "would be lost"} {
		if tally[outcome] < 20 {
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

// try sends one value.
func (l leg) try(v *randfleet.Versions, value rs.Value, c *shape.Converter) (outcome string, _ error) {
	wire := rs.Encode(l.from, value)
	// What was in the buffer must not show.
	got, err := c.Convert(bytes.Repeat([]byte{0xA5}, v.IntN(2*l.to.Size())), slices.Clone(wire))
	var want rs.Value
	if l.asItIs {
		carried, sent, ok := l.way.AsItIs(l.from, l.to, value)
		if want, outcome = carried, "passed"; !ok {
			return "unknown to the writer", nil
		} else if !sent && err != nil {
			return "would be lost", nil
		} else if !sent {
			return "", fmt.Errorf("%x was sent, and part of it is lost", wire)
		}
	} else {
		carried, failure := l.way.Translate(l.from, l.to, value)
		var difference *shape.Difference
		if want, outcome = carried, "translated"; failure != nil && errors.As(err, &difference) && difference.Path == failure.Path {
			return "failed", nil
		} else if failure != nil {
			return "", fmt.Errorf("%x gave %x, %v; want a failure at %q", wire, got, err, failure.Path)
		}
	}
	if read, ok := rs.Decode(l.to, got); err != nil || !ok || !bytes.Equal(rs.Encode(l.to, read), rs.Encode(l.to, want)) {
		return "", fmt.Errorf("%x gave %x, %v; want %x", wire, got, err, rs.Encode(l.to, want))
	}
	return outcome, nil
}
