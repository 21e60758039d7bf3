package golang

import (
	"slices"

	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/plan"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

func declareNames(p *plan.Plan, clashes *naming.Clashes) {
	declareFixedNames(p, clashes.Scope("Go", ""))
}

// declareFixedNames lists every exported name of the library's package, apart from those that yield.
func declareFixedNames(p *plan.Plan, scope *naming.Scope) {
	d := declarer{names: newNames(p), scope: scope, lists: map[model.List]bool{}}
	for _, constant := range p.Constants {
		d.scope.Declare(plan.Origin(constant), typeName(constant))
	}
	for _, enum := range p.Enums {
		d.scope.Declare(plan.Origin(enum), typeName(enum))
		for _, value := range enum.Values {
			d.scope.Declare(plan.ValueOrigin(enum, value), global("", enum, value.Name))
		}
	}
	for _, union := range p.Unions {
		d.declareUnion(union)
	}
	for _, message := range p.Messages {
		d.declareMessage(message)
	}
	for _, rpc := range p.RPCs {
		d.scope.Declare(plan.Origin(rpc), global("", rpc, "Func"), global("", rpc, "Handler"), global("Register", rpc, ""))
	}
	for _, s := range services(p) {
		d.scope.Declare(s.origin, s.name+"Service", "Register"+s.name+"Service", "New"+s.name+"HTTPClient", "New"+s.name+"LinkClient")
		methods := d.scope.Inner()
		for _, rpc := range s.rpcs {
			methods.Declare(plan.Origin(rpc), methodName(rpc))
		}
		for _, event := range s.events {
			methods.Declare(naming.Origin{Kind: "event", Name: event.Message.FullName(), Span: event.Span}, eventMethod(event))
		}
	}
}

type declarer struct {
	*names
	scope *naming.Scope
	lists map[model.List]bool
}

func (d declarer) declareMessage(message *model.Message) {
	d.scope.Declare(plan.Origin(message), typeName(message), wireSize(message))
	if message.ID != 0 {
		d.scope.Declare(plan.Origin(message), eventID(message))
	}
	for _, field := range message.Fields {
		d.declareLists(plan.MemberOrigin(message, field), field.Type)
	}
	// A scope for each message would be a tenth of all that a run allocates, so one is made only to report a clash.
	var few [32]string
	names := few[:0]
	for _, field := range message.Fields {
		names = append(names, fieldName(message, field))
	}
	if slices.Sort(names); len(slices.Compact(names)) < len(message.Fields) {
		fields := d.scope.Inner()
		for _, field := range message.Fields {
			fields.Declare(plan.MemberOrigin(message, field), fieldName(message, field))
		}
	}
}

func (d declarer) declareUnion(union *model.Union) {
	d.scope.Declare(plan.Origin(union), typeName(union), wireSize(union), global("", union, "Tag"), noArm(union))
	methods := d.scope.Inner()
	for _, arm := range union.Arms {
		origin := plan.MemberOrigin(union, arm)
		d.scope.Declare(origin, tagName(union, arm), armConstructor(union, arm))
		methods.Declare(origin, getter(arm), setter(arm))
		d.declareLists(origin, arm.Type)
	}
}

func (d declarer) declareLists(origin naming.Origin, t model.Type) {
	switch t := t.(type) {
	case model.Array:
		d.declareLists(origin, t.Elem)
	case model.Optional:
		d.declareLists(origin, t.Elem)
	case model.List:
		if !d.lists[t] {
			d.lists[t] = true
			list, name := origin, d.shapeName(t)
			list.Kind = "the list type of " + origin.Kind
			d.scope.Declare(list, name, "New"+name, "Must"+name)
			d.declareLists(origin, t.Elem)
		}
	case model.Scalar, model.Text, model.Named:
	default:
		panic(model.Unknown(t))
	}
}
