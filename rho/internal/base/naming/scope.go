package naming

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
)

// Origin is the thing in a schema that a generated name comes from.
type Origin struct {
	// Kind and Name read as in: field "motor_id".
	Kind, Name string
	Span       diag.Span
	// Namespace tells a clash between namespaces from one within a namespace.
	Namespace string
	// Programs has a bit for each source file that sees the name. Two names clash only if they
	// share one. It is nil in a scope whose names are always seen together.
	Programs *big.Int
	// Macro is set for a name that would also replace a member of a struct.
	Macro bool
}

func (o Origin) String() string { return fmt.Sprintf("%s %q", o.Kind, o.Name) }

// Clashes reports pairs of origins that get one name. A pair is reported once,
// however many of its names clash, and in however many targets.
type Clashes struct {
	Report *diag.Reporter
	// Lenient makes a warning of a clash that an option of the target can settle.
	Lenient bool
	seen    map[[2]diag.Span]bool
}

// Scope returns an empty scope for the names of a target, such as "C". The
// remedy is what to suggest when two namespaces clash.
func (c *Clashes) Scope(target, remedy string) *Scope {
	return &Scope{clashes: c, target: target, remedy: remedy, names: map[string]*Origin{}}
}

// Scope is a set of generated names that must all differ.
type Scope struct {
	clashes        *Clashes
	target, remedy string
	names          map[string]*Origin
	shared         map[string]*sharedName
}

// sharedName holds the origins of a name after its first, and all the programs that see one of them.
type sharedName struct {
	others   []*Origin
	programs big.Int
}

// Inner returns an empty scope of the same target, as for the members of a type.
func (s *Scope) Inner() *Scope { return s.clashes.Scope(s.target, s.remedy) }

// Expect makes room in an empty scope for about that many names.
func (s *Scope) Expect(names int) { s.names = make(map[string]*Origin, names) }

// Declare adds the names that come from one origin.
func (s *Scope) Declare(origin Origin, names ...string) {
	for _, name := range names {
		if s.names[name] == nil {
			s.names[name] = &origin
		} else if !s.Avoid(origin, name) {
			s.share(name, &origin)
		}
	}
}

// share notes one more origin of a name, which meets none of the others.
func (s *Scope) share(name string, origin *Origin) {
	if s.shared == nil {
		s.shared = map[string]*sharedName{}
	}
	if s.shared[name] == nil {
		s.shared[name] = &sharedName{}
	}
	shared := s.shared[name]
	shared.others = append(shared.others, origin)
	shared.programs.Or(&shared.programs, origin.Programs)
}

// Origins returns where a name in the scope comes from.
func (s *Scope) Origins(name string) []*Origin {
	switch {
	case s.names[name] == nil:
		return nil
	case s.shared[name] == nil:
		return []*Origin{s.names[name]}
	}
	return append([]*Origin{s.names[name]}, s.shared[name].others...)
}

// Avoid reports a clash if name is in the scope, and does not add it.
func (s *Scope) Avoid(origin Origin, name string) (clashed bool) {
	first := s.names[name]
	if first == nil {
		return false
	}
	if !meet(first.Programs, origin.Programs) {
		shared := s.shared[name]
		if shared == nil || !meet(&shared.programs, origin.Programs) {
			return false
		}
		first = shared.others[slices.IndexFunc(shared.others, func(other *Origin) bool { return meet(other.Programs, origin.Programs) })]
	}
	s.clash(name, *first, origin)
	return true
}

// AvoidMacros is Avoid for a member, which only a macro can replace.
func (s *Scope) AvoidMacros(origin Origin, name string) {
	for _, other := range s.Origins(name) {
		if other.Macro && meet(other.Programs, origin.Programs) {
			s.clash(name, *other, origin)
			return
		}
	}
}

func meet(a, b *big.Int) bool { return a == b || new(big.Int).And(a, b).Sign() != 0 }

func (s *Scope) clash(name string, first, second Origin) {
	if first.Span.Source == second.Span.Source && first.Span.Start > second.Span.Start {
		first, second = second, first
	}
	c, pair := s.clashes, [2]diag.Span{first.Span, second.Span}
	if c.seen[pair] || c.seen[[2]diag.Span{second.Span, first.Span}] || c.Report.Full() {
		return
	}
	if c.seen == nil {
		c.seen = map[[2]diag.Span]bool{}
	}
	c.seen[pair] = true
	remedy, settled := "rename one", false
	if first.Namespace != second.Namespace {
		first.Name, second.Name = first.Namespace+"."+first.Name, second.Namespace+"."+second.Name
		if s.remedy != "" {
			remedy, settled = s.remedy, true
		}
	}
	c.Report.Report(diag.Diagnostic{
		Span:    second.Span,
		Message: fmt.Sprintf("%s and %s both become %s in %s; %s", first, second, name, s.target, remedy),
		Warning: settled && c.Lenient,
		Notes:   []diag.Note{{Span: first.Span, Message: first.String() + " is declared here"}},
	})
}
