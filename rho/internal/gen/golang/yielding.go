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

	linkMux, withMissed, reportMissed string
	// serves has the function of each service, by the service's name in Go.
	serves                    map[string]string
	eventHandlers, publishers map[*model.Message]string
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
	y := &yieldedNames{
		errRange: take("ErrRange"), defaults: map[model.Composite]string{}, minSizes: map[model.Composite]string{}, options: map[model.Optional]optionNames{},
		serves: map[string]string{}, eventHandlers: map[*model.Message]string{}, publishers: map[*model.Message]string{},
	}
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
	y.linkMux, y.withMissed, y.reportMissed = take("LinkMux"), take("WithMissed"), take("ReportMissed")
	for _, s := range services(n.Plan) {
		y.serves[s.name] = take("Serve" + s.name)
	}
	for _, event := range ownEvents(n.Plan) {
		y.eventHandlers[event.Message] = take(global("", event.Message, "Handler"))
	}
	for _, message := range publishable(n.Plan) {
		y.publishers[message] = take(global("Publish", message, ""))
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
