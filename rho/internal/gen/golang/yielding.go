package golang

import (
	"slices"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/plan"
	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
)

// yieldedNames are the package-level names that a schema is free to take. Each gains underscores until it is unused.
type yieldedNames struct {
	errRange           string
	defaults, minSizes map[model.Composite]string
	options            map[model.Optional]optionNames
}

type optionNames struct{ name, constructor string }

func (n *names) yielding() *yieldedNames {
	if n.yielded != nil {
		return n.yielded
	}
	scope := (&naming.Clashes{Report: &diag.Reporter{}}).Scope("Go", "")
	declareFixedNames(n.Plan, scope)
	take := func(name string) string {
		for scope.Origins(name) != nil {
			name += "_"
		}
		scope.Declare(naming.Origin{}, name)
		return name
	}
	y := &yieldedNames{take("ErrRange"), map[model.Composite]string{}, map[model.Composite]string{}, map[model.Optional]optionNames{}}
	for _, message := range n.Messages {
		if layout.Of(message).HasDefaults {
			y.defaults[message] = take(global("Default", message, ""))
		}
		if message.Extensible {
			y.minSizes[message] = take(global("", message, "MinWireSize"))
		}
	}
	for _, t := range composites(n.Plan) {
		for _, member := range model.Members(t) {
			if option, ok := member.Type.(model.Optional); ok && y.options[option].name == "" {
				name := take(n.shapeName(option.Elem) + "Option")
				y.options[option] = optionNames{name, take("New" + name)}
			}
		}
	}
	n.yielded = y
	return y
}

// yieldingMethod returns the name of a method that gives way to a message's fields, or to the methods of a union's arms.
func yieldingMethod(t model.Composite, name string) string {
	message, isMessage := t.(*model.Message)
	taken := func(member *model.Field) bool {
		if isMessage {
			return fieldName(message, member) == name
		}
		return getter(member) == name || setter(member) == name
	}
	for slices.ContainsFunc(model.Members(t), taken) {
		name += "_"
	}
	return name
}

// composites returns the library's messages and unions.
func composites(p *plan.Plan) []model.Composite {
	all := make([]model.Composite, 0, len(p.Messages)+len(p.Unions))
	for _, message := range p.Messages {
		all = append(all, message)
	}
	for _, union := range p.Unions {
		all = append(all, union)
	}
	return all
}
