package gogen

import (
	"fmt"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/naming"
	"github.com/rules-rho/rules_rho/rho/internal/plan"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// shape returns a *rhoShape, which describes a type to the JSON code.
func (g *generator) shape(t schema.Type) string {
	switch t := t.(type) {
	case schema.Scalar:
		return "&rho" + naming.Pascal(t.String())
	case schema.Text:
		return fmt.Sprintf("&rhoShape{kind: rhoText, size: %d}", t.WireSize())
	case schema.Array:
		return fmt.Sprintf("&rhoShape{kind: rhoArray, size: %d, element: %s}", t.WireSize(), g.shape(t.Elem))
	case schema.List:
		return fmt.Sprintf("&rhoShape{kind: rhoList, size: %d, element: %s}", t.WireSize(), g.shape(t.Elem))
	}
	return "&" + g.shapeVariable(t.(codecType))
}

func (g *generator) shapeVariable(t codecType) string {
	g.supports[jsonSupport] = true
	name := g.private("Shape", t)
	return g.once(name, func() {
		kind, members := "rhoUnion", []string{}
		switch t := t.(type) {
		case *schema.Message:
			kind = fmt.Sprintf("rhoMessage, version: %d", t.Version())
		case *schema.Enum:
			if kind = "rhoSigned"; t.Unsigned {
				kind = "rhoUnsigned"
			}
			for _, value := range t.Values {
				members = append(members, fmt.Sprintf("\n{%q, %d, nil},", value.Name, value.Number))
			}
		}
		for _, member := range plan.Members(t) {
			number := int64(member.Offset)
			if member.Tag != 0 {
				number = int64(member.Tag)
			}
			members = append(members, fmt.Sprintf("\n{%q, %d, %s},", member.JSONName, number, g.shape(member.Type)))
		}
		if len(members) > 0 {
			members = append(members, "\n")
		}
		g.out.Linef("var %s = rhoShape{kind: %s, name: %q, size: %d, members: []rhoMember{%s}}",
			name, kind, t.Declared().Name, t.WireSize(), strings.Join(members, ""))
	})
}

const (
	// jsonPerValue allows for the longest number, with its quotes, comma and deep indentation.
	jsonPerValue = 128
	// jsonPerTextByte is the length of an escape such as \u0001.
	jsonPerTextByte = 6
	jsonSlack       = 16 << 10
)

// bodyLimit returns a size that no HTTP body of an rpc comes near, however its JSON is laid out.
func (g *generator) bodyLimit(rpc *schema.RPC) int64 {
	largest := max(g.jsonSize(rpc.Request), g.jsonSize(rpc.Response))
	if rpc.Error != nil {
		// An error's body has its fields twice: in the text, and as the detail.
		largest = max(largest, 2*g.jsonSize(rpc.Error))
	}
	return largest + jsonSlack
}

func (g *generator) jsonSize(t schema.Type) int64 {
	size, known := g.jsonSizes[t]
	if known {
		return size
	}
	switch t := t.(type) {
	case schema.Text:
		size = jsonPerTextByte * int64(t.Length)
	case schema.Array:
		size = g.jsonSize(t.Elem) * int64(t.Length)
	case schema.List:
		size = g.jsonSize(t.Elem) * int64(t.Bound)
	case *schema.Enum:
		for _, value := range t.Values {
			size = max(size, int64(len(value.Name)))
		}
	case *schema.Message:
		for _, field := range t.Fields {
			size += int64(len(field.JSONName)) + g.jsonSize(field.Type)
		}
	case *schema.Union:
		for _, arm := range t.Arms {
			size = max(size, int64(len(arm.JSONName))+g.jsonSize(arm.Type))
		}
	}
	g.jsonSizes[t] = size + jsonPerValue
	return size + jsonPerValue
}
