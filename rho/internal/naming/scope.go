package naming

import (
	"fmt"

	"github.com/rules-rho/rules_rho/rho/internal/diag"
)

// Origin is the thing in a schema that a generated name comes from.
type Origin struct {
	// Kind and Name read as in: field "motor_id".
	Kind, Name string
	Span       diag.Span
	// Namespace tells a clash between namespaces from one within a namespace.
	Namespace string
}

func (o Origin) String() string { return fmt.Sprintf("%s %q", o.Kind, o.Name) }

// Clashes reports pairs of origins that get one name. A pair is reported once,
// however many of its names clash, and in however many targets.
type Clashes struct {
	Report *diag.Reporter
	seen   map[[2]diag.Span]bool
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
}

// Inner returns an empty scope of the same target, as for the members of a type.
func (s *Scope) Inner() *Scope { return s.clashes.Scope(s.target, s.remedy) }

// Declare adds the names that come from one origin.
func (s *Scope) Declare(origin Origin, names ...string) {
	for _, name := range names {
		if first, taken := s.names[name]; taken {
			s.clash(name, *first, origin)
		} else {
			s.names[name] = &origin
		}
	}
}

// Avoid reports a clash if name is in the scope, and does not add it.
func (s *Scope) Avoid(origin Origin, name string) {
	if first, taken := s.names[name]; taken {
		s.clash(name, *first, origin)
	}
}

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
	remedy := "rename one"
	if first.Namespace != second.Namespace {
		first.Name, second.Name = first.Namespace+"."+first.Name, second.Namespace+"."+second.Name
		if s.remedy != "" {
			remedy = s.remedy
		}
	}
	c.Report.Conflictf(second.Span, diag.Note{Span: first.Span, Message: first.String() + " is declared here"},
		"%s and %s both become %s in %s; %s", first, second, name, s.target, remedy)
}
