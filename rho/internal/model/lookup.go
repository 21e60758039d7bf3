package model

import (
	"fmt"
	"maps"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
)

// Lookup finds a declaration by its full name, or by its bare name if only one namespace has it.
func (s *Schema) Lookup(name string) (Named, error) {
	return find[Named](s, name, "declaration")
}

// Message is Lookup for a message.
func (s *Schema) Message(name string) (*Message, error) { return find[*Message](s, name, "message") }

// RPC is Lookup for an rpc.
func (s *Schema) RPC(name string) (*RPC, error) { return find[*RPC](s, name, "rpc") }

func find[T Named](s *Schema, name, kind string) (found T, err error) {
	bare := name[strings.LastIndexByte(name, '.')+1:]
	var matches []string
	for _, candidate := range s.byName[bare] {
		if typed, ok := candidate.(T); ok && (name == bare || typed.Declared().FullName() == name) {
			found, matches = typed, append(matches, typed.Declared().FullName())
		}
	}
	var none T
	switch len(matches) {
	case 0:
		return none, fmt.Errorf("the schema has no %s %q%s", kind, name, diag.DidYouMean(closestOf[T](s, bare)))
	case 1:
		return found, nil
	default:
		return none, fmt.Errorf("%q could be %s; write it in full", name, strings.Join(matches, " or "))
	}
}

// closestOf returns the full name of the T whose bare name is nearest, or "".
func closestOf[T Named](s *Schema, bare string) string {
	fullNames := map[string]string{}
	for name, candidates := range s.byName {
		for _, candidate := range candidates {
			if _, ok := candidate.(T); ok {
				fullNames[name] = candidate.Declared().FullName()
			}
		}
	}
	return fullNames[diag.Closest(bare, maps.Keys(fullNames))]
}
