// Package fleet_test has Go hosts of one version of a schema talk to compiled C nodes of another.
package fleet_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"testing"

	"github.com/rules-rho/rules_rho/internal/randfleet"
	rs "github.com/rules-rho/rules_rho/internal/randschema"
	"github.com/rules-rho/rules_rho/internal/testenv"
)

// largestMessage is the room in the rpcs by which a test controls its node.
const largestMessage = 1024

var (
	versionNames = [2]string{"before", "after"}
	namespace    = &rs.Namespace{Name: "fleet.v1", Version: 1}
)

// A subject is an rpc or an event of a random schema, in its two versions.
type subject struct {
	*randfleet.Versions
	name  string
	sides [2]randfleet.Subject
}

// A batch joins the edited parts of many schemas into one, so that each version is compiled once.
type batch struct {
	t        *testing.T
	rho      string
	subjects []*subject
	// verdicts holds the answers of passes.
	verdicts map[[2]string]bool
}

// newBatch takes schemas from a seed on, until it has enough subjects, and one of each kind.
func newBatch(t *testing.T, seed uint64, subjects int) *batch {
	b := &batch{t: t, rho: testenv.Program(t, "rho/cmd/rho"), verdicts: map[[2]string]bool{}}
	for kinds := map[string]bool{}; len(b.subjects) < subjects || len(kinds) < kindCount; seed++ {
		v := randfleet.New(seed, 2+int(seed%5), seed%4 > 0)
		dir := t.TempDir()
		testenv.WriteFiles(t, dir, v.After.Sources())
		if b.run(dir, "check", ".") == nil {
			b.add(v, seed)
		}
		for _, s := range b.subjects {
			kinds[kindOf(s.sides[0])] = true
		}
	}
	return b
}

// run returns the errors that a command reports.
func (b *batch) run(dir string, args ...string) (messages []string) {
	var output bytes.Buffer
	cmd := exec.CommandContext(b.t.Context(), b.rho, append([]string{"protocol", "--diagnostics=json"}, args...)...)
	cmd.Dir, cmd.Stderr = dir, &output
	err := cmd.Run()
	for line := range bytes.Lines(output.Bytes()) {
		var finding struct{ Message, Severity string }
		if json.Unmarshal(line, &finding) == nil && finding.Severity == "error" {
			messages = append(messages, finding.Message)
		}
	}
	if err != nil && (messages == nil || !errors.As(err, new(*exec.ExitError))) {
		b.t.Fatalf("%q: %v\n%s", args, err, &output)
	}
	return messages
}

// add gives what the edits have touched names and ids of its own.
func (b *batch) add(v *randfleet.Versions, seed uint64) {
	all := [2][]randfleet.Subject{randfleet.Subjects(v.Before), randfleet.Subjects(v.After)}
	touched := v.Touched()
	touched = slices.DeleteFunc(touched, func(i int) bool {
		return slices.ContainsFunc(append(all[0][i].Types(), all[1][i].Types()...), func(t *rs.Type) bool { return t.Size() > largestMessage })
	})
	touched = touched[:min(len(touched), 3)]
	names := map[string]string{}
	for _, schema := range []*rs.Schema{v.Before, v.After} {
		for _, t := range schema.Types(rs.Enum, rs.Message, rs.Union) {
			if names[t.FullName()] == "" {
				names[t.FullName()] = fmt.Sprintf("S%dx%dx", seed, len(names))
			}
			t.Name, t.ID, t.OwnID, t.Marks = names[t.FullName()], 0, false, rs.Marks{}
			for i := range t.Members {
				t.Members[i].CName, t.Members[i].Deprecated = "", ""
			}
		}
	}
	for _, i := range touched {
		s, id := &subject{v, fmt.Sprint("Subject", len(b.subjects)), [2]randfleet.Subject{all[0][i], all[1][i]}}, uint16(0x2000+2*len(b.subjects))
		for version := range s.sides {
			side := &s.sides[version]
			if side.RPC == nil {
				// A message of no service becomes an event of either side.
				side.Edge, side.Message.Name = side.Edge || !side.Event && seed%2 == 0, s.name
			} else {
				side.RPC.Name, side.RPC.Attribute, side.RPC.Deprecated, side.RPC.Service = s.name, "", "", serviceOf(*side)
			}
			for k, message := range side.Messages() {
				if message != nil && side.RPC != nil {
					message.Name = s.name + []string{"Request", "Response", "Error"}[k]
				}
				if k < 2 {
					message.ID, message.OwnID = id+uint16(k), true
				}
			}
		}
		b.subjects = append(b.subjects, s)
	}
}

func serviceOf(s randfleet.Subject) string {
	return map[bool]string{false: "Node", true: "Edge"}[s.Edge]
}

// source prints a schema with those subjects and messages, and all that they hold.
func source(subjects []randfleet.Subject, messages ...*rs.Type) string {
	services := map[string]*rs.Service{"Node": {Name: "Node"}, "Edge": {Name: "Edge", Edge: true}}
	file := &rs.File{Path: "fleet.rho", Namespace: namespace}
	for _, s := range subjects {
		if messages = append(messages, s.Messages()...); s.RPC != nil {
			file.RPCs = append(file.RPCs, s.RPC)
		} else {
			services[serviceOf(s)].Events = append(services[serviceOf(s)].Events, rs.Event{Message: s.Message})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(services)) {
		file.Services = append(file.Services, services[name])
	}
	file.Types = randfleet.Closure(messages...)
	for _, t := range file.Types {
		t.File = file
	}
	return (&rs.Schema{Files: []*rs.File{file}, Namespaces: []*rs.Namespace{namespace}}).Sources()[file.Path]
}

func (b *batch) sides(version int) (sides []randfleet.Subject) {
	for _, s := range b.subjects {
		sides = append(sides, s.sides[version])
	}
	return sides
}

// passes is the layout check as it is promised: `breaking --wire-only` in either direction.
func (b *batch) passes(one, other string) bool {
	pair := [2]string{min(one, other), max(one, other)}
	if _, known := b.verdicts[pair]; !known && one != other {
		dir := b.t.TempDir()
		testenv.WriteFiles(b.t, dir, map[string]string{"one.rho": one, "other.rho": other})
		keeps := func(old, current string) bool {
			return len(slices.DeleteFunc(b.run(dir, "breaking", "--wire-only", "--against", old, current), randfleet.LeftAside.MatchString)) == 0
		}
		b.verdicts[pair] = keeps("one.rho", "other.rho") || keeps("other.rho", "one.rho")
	}
	return one == other || b.verdicts[pair]
}
