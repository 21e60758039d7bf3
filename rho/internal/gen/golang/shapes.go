package golang

import (
	"fmt"
	"strconv"

	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/wirejson"
)

// shape returns a *rhoShape, which describes a type to the JSON code.
func (g *generator) shape(t model.Type) string {
	if _, isScalar := t.(model.Scalar); isScalar {
		return "&rho" + naming.Pascal(t.String())
	}
	if declared, ok := t.(declaredType); ok {
		return "&" + g.shapeVariable(declared)
	}
	shape := wirejson.ShapeOf(t)
	if shape.Element == nil {
		return fmt.Sprintf("&rhoShape{Kind: %s, Size: %d}", shape.Kind(), t.WireSize())
	}
	return fmt.Sprintf("&rhoShape{Kind: %s, Size: %d, Element: %s}", shape.Kind(), t.WireSize(), g.shape(shape.Element))
}

// declaredType is an enum, a message or a union.
type declaredType interface {
	model.Type
	model.Named
}

func (g *generator) shapeVariable(t declaredType) string {
	g.supports[jsonSupport] = true
	name := g.private("Shape", t)
	return g.once(name, func() {
		shape := wirejson.ShapeOf(t)
		kind := shape.Kind()
		if message, ok := t.(*model.Message); ok {
			kind += fmt.Sprintf(", Version: %d", message.Version())
		}
		if _, isEnum := t.(*model.Enum); shape.Element != nil && !isEnum {
			kind += ", Element: " + g.shape(shape.Element)
		}
		if shape.Defaults != nil {
			kind += fmt.Sprintf(", Defaults: %#v", shape.Defaults)
		}
		if shape.Extensions > 0 {
			kind += fmt.Sprintf(", Extensions: %d", shape.Extensions)
		}
		opening := fmt.Sprintf("var %s = rhoShape{Kind: %s, Name: %q, Size: %d, Members: []rhoMember{", name, kind, t.Declared().Name, t.WireSize())
		if len(shape.Members) == 0 {
			g.out.Line(opening, "}}")
			return
		}
		g.out.Line(opening)
		for _, member := range shape.Members {
			held := "nil"
			if member.Type != nil {
				held = g.shape(member.Type)
			}
			g.out.Line("\t{\"", member.Name, `", `, strconv.FormatInt(member.Number, 10), ", ", held, "},")
		}
		g.out.Line("}}")
	})
}

const jsonSlack = 16 << 10

// bodyLimit returns a size that no HTTP body of an rpc comes near, however its JSON is laid out.
func (g *generator) bodyLimit(rpc *model.RPC) int64 {
	// Reserved bytes take room on the wire alone.
	largest := max(g.jsonSizes.Of(rpc.Request), g.jsonSizes.Of(rpc.Response), int64(rpc.Request.WireSize()), int64(rpc.Response.WireSize()))
	if rpc.Error != nil {
		// An error's body has its fields twice: in the text, and as the detail. It may have its bytes too, in base64.
		fields := g.jsonSizes.Of(rpc.Error)
		largest = max(largest, fields+max(fields, 2*int64(rpc.Error.WireSize())))
	}
	return largest + jsonSlack
}
