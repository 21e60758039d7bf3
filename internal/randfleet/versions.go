// Package randfleet makes two versions of a random schema for tests, and knows what should become of a value that goes from
// one to the other. It works on values, from the manual's table, and shares no code with the product.
package randfleet

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	rs "github.com/rules-rho/rules_rho/internal/randschema"
)

// Versions is a schema before and after some edits. The later one may be no valid schema.
type Versions struct {
	Before, After *rs.Schema

	*rand.Rand
	seed   uint64
	log    []string
	serial int
	edited []*rs.Type
}

// New makes that many edits, at any depth, to what travels in the schema of a seed. With gentle, they are mostly such as can be translated.
func New(seed uint64, count int, gentle bool) *Versions {
	options := rs.Options{Services: true, FormerNames: seed%3 == 0}
	v := &Versions{Before: rs.NewWith(seed, options), After: rs.NewWith(seed, options), Rand: rand.New(rand.NewPCG(seed, uint64(count))), seed: seed}
	// Edits gather around one rpc or message, so that they meet.
	subjects := Subjects(v.After)
	focus := pick(v, subjects...)
	for tries := 0; len(v.log) < count && tries < 400*count; tries++ {
		if v.IntN(30) == 0 {
			focus = pick(v, subjects...)
		}
		t, e := pick(v, focus.Types()...), pick(v, edits...)
		if rpc := rpcOf(t); t.Name == "MessageId" || rpc != nil && rpc.Attribute != "" || gentle && e.harsh || !slices.Contains(e.kinds, t.Kind) {
			continue
		}
		if e.ofType != nil && e.ofType(v, t) || e.ofMember != nil && len(t.Members) > 0 && e.ofMember(v, t, v.IntN(len(t.Members))) {
			v.log, v.edited = append(v.log, e.name+" in "+t.FullName()), append(v.edited, t)
		}
	}
	return v
}

func (v *Versions) String() string {
	return fmt.Sprintf("schema %d with %s", v.seed, strings.Join(v.log, ", then "))
}

// Touched returns the indexes of the Subjects that an edit has reached, and of one that may be as it was.
func (v *Versions) Touched() (indexes []int) {
	subjects := Subjects(v.After)
	for i, subject := range subjects {
		if i == int(v.seed%uint64(len(subjects))) || slices.ContainsFunc(subject.Types(), func(t *rs.Type) bool { return slices.Contains(v.edited, t) }) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func pick[T any](v *Versions, choices ...T) T { return choices[v.IntN(len(choices))] }

func rpcOf(t *rs.Type) *rs.RPC {
	for _, rpc := range t.File.RPCs {
		if t == rpc.Request || t == rpc.Response || t == rpc.Error {
			return rpc
		}
	}
	return nil
}

// Subject is an rpc, or else a message with an id.
type Subject struct {
	// Name is the full name.
	Name    string
	RPC     *rs.RPC
	Message *rs.Type
	// Event is set on a message that a service publishes, and Edge if the service of that, or of the rpc, has @edge.
	Event, Edge bool
}

// Subjects returns all that travels. Two Versions have theirs in the same order.
func Subjects(s *rs.Schema) (subjects []Subject) {
	for _, file := range s.Files {
		for _, rpc := range file.RPCs {
			service := file.ServiceOf(rpc)
			subjects = append(subjects, Subject{Name: strings.TrimSuffix(rpc.Request.FullName(), "Request"), RPC: rpc, Edge: service != nil && service.Edge})
		}
		for _, t := range file.Types {
			if t.ID == 0 || rpcOf(t) != nil {
				continue
			}
			subject := Subject{Name: t.FullName(), Message: t}
			for _, service := range s.Root().Services {
				if slices.ContainsFunc(service.Events, func(e rs.Event) bool { return e.Message == t }) {
					subject.Event, subject.Edge = true, service.Edge
				}
			}
			subjects = append(subjects, subject)
		}
	}
	return subjects
}

// Messages returns the one message, or an rpc's request, response and error, which may be nil.
func (s Subject) Messages() []*rs.Type {
	if s.RPC == nil {
		return []*rs.Type{s.Message}
	}
	return []*rs.Type{s.RPC.Request, s.RPC.Response, s.RPC.Error}
}

// Types returns the subject's messages, and the declared types that they hold.
func (s Subject) Types() []*rs.Type { return Closure(s.Messages()...) }

// Closure returns the declared types among those given and all that they hold, each once.
func Closure(roots ...*rs.Type) (types []*rs.Type) {
	for ; len(roots) > 0; roots = roots[1:] {
		if roots[0] == nil {
			continue
		}
		if t := roots[0].Innermost(); t.Name != "" && !slices.Contains(types, t) {
			types = append(types, t)
			for _, m := range t.Members {
				roots = append(slices.Clip(roots), m.Type)
			}
		}
	}
	return types
}
