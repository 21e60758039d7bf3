package fleet_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/randfleet"
	rs "github.com/rules-rho/rules_rho/internal/randschema"
	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/rho/link"
)

var (
	batches   = flag.Uint64("batches", 0, "how many batches of edited schemas to try; by default 3, or a small one under -short")
	firstSeed = testenv.SeedFlag()
)

// A trial is one call or event. Each message is in its writer's layout.
type trial struct {
	Number     int
	Name, Kind string
	// First is the request or the event, and Answer the response, or with Fails any error block.
	First, Answer []byte
	Fails         bool

	subject *subject
	// judge returns what is wrong with a sight, or "".
	judge func(sight) string
}

// A sight is what came of a trial. Each message is in its reader's layout.
type sight struct {
	// Runs counts the calls of the handler or the listener.
	Runs          int
	First, Answer []byte
	Code          link.Code
	// Layout is the text of an ErrLayout, and Other that of any error but a failed call's.
	Layout, Other string
}

// A setting is one host with one node.
type setting struct {
	program      int
	adapt, table bool
}

func TestRandomVersions(t *testing.T) {
	t.Parallel()
	count, subjects := cmp.Or(*batches, 3), 100
	if testing.Short() && *batches == 0 {
		count, subjects = 1, 20
	}
	tally := map[string]int{}
	for i := range count {
		seed := *firstSeed + 100*i
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			b := newBatch(t, seed, subjects)
			host := b.buildHost()
			for program := range versionNames {
				for table, node := range b.buildNodes(1 - program) {
					address := node.Listen(t)
					for _, adapt := range []bool{false, true} {
						b.try(setting{program, adapt, table == 1}, host, address, tally)
					}
				}
			}
		})
	}
	text, _ := json.MarshalIndent(tally, "", " ")
	t.Logf("%s", text)
	for _, outcome := range []randfleet.Outcome{"refused", randfleet.Passed, randfleet.Translated, randfleet.Failed} {
		// A small batch may happen to have no value that fails.
		if tally[string(outcome)] == 0 && (outcome != randfleet.Failed || !testing.Short()) {
			t.Errorf("none was %q", outcome)
		}
	}
}

func (b *batch) try(s setting, host, address string, tally map[string]int) {
	var trials []trial
	var input bytes.Buffer
	for number := range b.subjects {
		for _, each := range b.trials(s, number, tally) {
			if err := json.NewEncoder(&input).Encode(each); err != nil {
				b.t.Fatal(err)
			}
			trials = append(trials, each)
		}
	}
	cmd := exec.CommandContext(b.t.Context(), host, versionNames[s.program], address, strconv.FormatBool(s.adapt))
	cmd.Stdin = &input
	output := json.NewDecoder(strings.NewReader(testenv.Output(b.t, cmd)))
	for _, each := range trials {
		var seen sight
		if err := output.Decode(&seen); err != nil {
			b.t.Fatal(err)
		}
		if fault := cmp.Or(seen.Other, each.judge(seen)); fault != "" {
			b.t.Fatalf("%s\n%+v, %s %s: %s\nsent %x, then %x, failing: %v\nsaw %+v\nThe program has\n%s\nThe node has\n%s",
				each.subject.Versions, s, each.Kind, each.Name, fault, each.First, each.Answer, each.Fails, seen,
				source(each.subject.sides[s.program:][:1]), source(each.subject.sides[1-s.program:][:1]))
		}
	}
}

// verdict returns a subject's legs, and whether it is refused, as the manual has it.
func (b *batch) verdict(s setting, ours, theirs randfleet.Subject) (legs []*randfleet.Leg, refused bool) {
	whole := b.passes(source([]randfleet.Subject{ours}), source([]randfleet.Subject{theirs}))
	legs, refused = randfleet.Legs(ours, theirs, randfleet.Way((ours.RPC != nil) != ours.Edge), func(ours, theirs *rs.Type) bool {
		return whole || b.passes(source(nil, ours), source(nil, theirs))
	})
	if !s.adapt {
		return legs, !whole
	}
	needsNames := slices.ContainsFunc(legs, func(leg *randfleet.Leg) bool { return leg != nil && !leg.AsItIs && !leg.Dropped })
	return legs, refused || s.table && needsNames
}

func (b *batch) trials(s setting, number int, tally map[string]int) (trials []trial) {
	subject := b.subjects[number]
	legs, refused := b.verdict(s, subject.sides[s.program], subject.sides[1-s.program])
	kind, count := kindOf(subject.sides[s.program]), 4
	if refused {
		count = 1
	} else if s.adapt && !s.table {
		count = 24
	}
	for i := range count {
		t := trial{Number: number, Name: subject.name, Kind: kind, Fails: len(legs) > 1 && i%3 == 2, subject: subject}
		// The second is a call's answer. It has no leg if that is a failure with no error block.
		var first, second *passage
		if first = choose(subject, legs[0], refused); len(legs) > 1 && !t.Fails {
			second = choose(subject, legs[1], refused)
		} else if len(legs) > 1 {
			second = choose(subject, legs[2], refused)
		} else {
			second = &passage{}
		}
		if first == nil || second == nil {
			continue
		}
		t.First, t.Answer = first.wire, second.wire
		t.judge = func(seen sight) string { return judge(t, seen, first, second) }
		if refused {
			t.judge = func(seen sight) string {
				return unless(seen.Runs == 0 && strings.Contains(seen.Layout, subject.name), "want a refusal")
			}
			tally["refused"]++
			tally[fmt.Sprintf("refused, adapt: %v, table: %v", s.adapt, s.table)]++
		} else {
			count := func(p *passage, role string) {
				tally[string(p.Outcome)]++
				tally[kind+" "+role+" "+string(p.Outcome)]++
			}
			if count(first, "first"); first.Arrives() && second.leg != nil {
				count(second, map[bool]string{false: "response", true: "error"}[t.Fails])
			}
		}
		trials = append(trials, t)
	}
	return trials
}

// A passage is a value on a leg.
type passage struct {
	randfleet.Fate
	leg  *randfleet.Leg
	wire []byte
}

// choose returns nil if it finds no value that both ends' own checks let through.
func choose(s *subject, leg *randfleet.Leg, refused bool) *passage {
	for try := 0; try < 20 && leg != nil; try++ {
		value := s.Likely(leg.From)
		p := &passage{leg: leg, wire: rs.Encode(leg.From, value)}
		if !refused {
			p.Fate = leg.Carry(value)
		}
		if rs.OutOfRange(leg.From, value) == nil && p.Outcome != randfleet.Unreadable && (!p.Arrives() || rs.OutOfRange(leg.To, p.Value) == nil) {
			return p
		}
	}
	if leg == nil {
		return &passage{}
	}
	return nil
}

func unless(holds bool, format string, args ...any) string {
	if holds {
		return ""
	}
	return fmt.Sprintf(format, args...)
}

// fault compares what a reader got, and any layout error, with the value's fate.
func (p *passage) fault(got []byte, layoutError string) string {
	switch {
	case p.leg == nil || p.leg.Dropped && p.Arrives():
		return unless(len(got) == 0 && layoutError == "", "want no message")
	case p.Arrives():
		return unless(p.leg.Reads(got, p.Value) && layoutError == "", "want %x", rs.Encode(p.leg.To, p.Value))
	case p.Outcome == randfleet.Lost:
		return unless(len(got) == 0 && strings.Contains(layoutError, `" of fleet.v1.`+p.leg.From.Name+" is set"), "want a failure, as a field would be lost")
	}
	return unless(len(got) == 0 && strings.Contains(layoutError, fmt.Sprintf("field %q of ", p.Path)), "want a failure at %q", p.Path)
}

func judge(t trial, seen sight, first, second *passage) string {
	var code link.Code
	switch arrives := first.Arrives() && (second.leg == nil || second.Arrives()); {
	case arrives && t.Fails:
		code = link.CodeIO
	case !arrives && t.Kind == "EDGE_CALL":
		code = link.CodeProtocol
	}
	if !first.Arrives() {
		return cmp.Or(first.fault(seen.First, seen.Layout), unless(seen.Runs == 0 && seen.Code == code, "want no run, and the code %d", code))
	}
	return cmp.Or(first.fault(seen.First, ""), second.fault(seen.Answer, seen.Layout), unless(seen.Runs == 1 && seen.Code == code, "want one run, and the code %d", code))
}
