package rho

import (
	"maps"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// addedNames spells the top-level names that came after the first release, which yield to all of its own.
type addedNames struct {
	*module
	exact    naming.Words
	compiled goScope
	chosen   map[string]string
}

func (a *addedNames) takeReleased() {
	if a.chosen != nil {
		return
	}
	a.exact, a.compiled, a.chosen = maps.Clone(a.reserved), goScope(maps.Clone(goGlobals)), map[string]string{}
	for _, declaration := range a.declarations() {
		for _, name := range a.globals(declaration) {
			a.exact[name] = true
		}
	}
	for wrapper := range a.wrappers {
		for _, name := range a.structNames(wrapper) {
			a.exact[name] = true
		}
	}
	for name := range a.exact {
		a.compiled.take(name)
	}
}

// addedFunction spells a function of a struct. A trailing "_" would be dropped by the compiler, so it yields by a word.
func (a *addedNames) addedFunction(t model.Type, verb string) string {
	a.takeReleased()
	name := strings.TrimSuffix(a.function(t, "marshal"), "_")
	key := name + " " + verb
	if a.chosen[key] == "" {
		cut := strings.LastIndex(name, "_marshal")
		if name = name[:cut] + "_" + verb; misread(name) || !a.compiled.take(name) {
			name = a.compiled.takeEscaped(name, "fn")
		}
		a.chosen[key] = name
	}
	return a.chosen[key]
}

func (a *addedNames) minSizeName(message *model.Message) string {
	a.takeReleased()
	name := a.suffixed(message, "MIN_WIRE_SIZE")
	for a.exact[name] {
		name += "_"
	}
	a.exact[name] = true
	return name
}

// optionName steps aside for a declaration whose struct or functions would come out the same.
func (m *module) optionName(option model.Optional) string {
	letters := func(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }
	if m.letters == nil {
		m.letters = naming.Words{}
		for _, declaration := range m.declarations() {
			m.letters[letters(declaration.Declared().Name)] = true
		}
	}
	name := "Option_" + m.elementName(option.Elem)
	for m.letters[letters(name)] {
		name += "_struct"
	}
	return name
}
