package rho

import (
	"maps"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// compiled returns the name that Rho's compiler declares in Go: motorId for motor_id. As that
// drops a trailing "_", and the compiler escapes no keyword, only letters make a name safe.
func compiled(name string) string {
	first, rest, _ := strings.Cut(name, "_")
	return first + naming.Pascal(rest)
}

// goScope holds the compiled names that are taken, among a struct's fields or at the top level.
type goScope naming.Words

// take claims a name, and reports false if it is taken or would be invalid Go.
func (s goScope) take(name string) bool {
	inGo := compiled(name)
	if s[inGo] || naming.GoKeywords[inGo] || !naming.IsIdentifier(inGo) {
		return false
	}
	s[inGo] = true
	return true
}

// takeEscaped claims and returns the name with a word added, as often as it takes to find a free one.
func (s goScope) takeEscaped(name, word string) string {
	if name = strings.Trim(name, "_"); naming.IsIdentifier(name) {
		name += "_" + word
	} else {
		name = strings.TrimSuffix(word+"_"+name, "_")
	}
	for !s.take(name) {
		name += "_" + word
	}
	return name
}

// misread reports whether the compiler spells a name differently in an expression than where it is declared.
func misread(name string) bool { return rewritten[name] || strings.HasPrefix(name, "__") }

// fieldNames spells a message's fields. Those that need no escape choose first.
func fieldNames(message *model.Message) []string {
	scope, names := goScope{}, make([]string, len(message.Fields))
	for i, field := range message.Fields {
		if name := keywords.Escape(field.Name); !misread(name) && scope.take(name) {
			names[i] = name
		}
	}
	for i, field := range message.Fields {
		if names[i] == "" {
			names[i] = scope.takeEscaped(field.Name, "field")
		}
	}
	return names
}

// escapeGlobals renames each struct and function that the compiler cannot take.
func (m *module) escapeGlobals() {
	scope := goScope(maps.Clone(goGlobals))
	for _, name := range helperNames(m.prefix) {
		scope.take(name)
	}
	var refused [][2]string
	for _, t := range m.structs {
		if name := m.typeName(t); rewritten[name] || !scope.take(name) {
			refused = append(refused, [2]string{name, "struct"})
		}
	}
	for _, t := range m.structs {
		for _, name := range m.functionNames(t) {
			if misread(name) || !scope.take(name) {
				refused = append(refused, [2]string{name, "fn"})
			}
		}
	}
	// The compiler declares no constant in Go, so constants need no escape, but an escape must avoid them.
	for _, declaration := range m.declarations() {
		for _, name := range m.globals(declaration) {
			scope.take(name)
		}
	}
	m.escapes = map[string]string{}
	for _, r := range refused {
		m.escapes[r[0]] = scope.takeEscaped(r[0], r[1])
	}
}

func (m *module) functionNames(t model.Type) []string {
	names := m.structNames(t)[1:]
	if union, ok := t.(*model.Union); ok {
		for _, arm := range union.Arms {
			names = append(names, m.makerName(union, arm), m.getterName(union, arm))
		}
	}
	return names
}

func (m *module) escaped(name string) string {
	if escape, ok := m.escapes[name]; ok {
		return escape
	}
	return name
}
