package rho

import (
	"fmt"

	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
)

// writeCodec writes the functions of the struct for a message, an array or a list. Names has a message's fields.
func (g *generator) writeCodec(t model.Type, names map[*model.Field]string) {
	l := layout.Of(t)
	g.writeDefaults(l, names)
	g.openMarshal(t, names).marshal(l)
	if len(l.Extensions) > 0 {
		g.writeWhole(l)
	}
	g.openUnmarshal(t, names).unmarshal(l)
	g.openValid(t, names).valid(l)
}

func (b *body) marshal(l *layout.Layout) {
	fitted := false
	for _, step := range l.Moves {
		switch step := step.(type) {
		case layout.Version:
			b.begin(b.put(layout.Number{Scalar: model.U8}, version(step.Message)))
		case layout.ZeroTail:
			fitted = true
		case layout.Zeros:
			b.append(fmt.Sprintf("%s_zeros(%d)", b.prefix, step.Size))
		case layout.Number, layout.Text, layout.Loop[layout.Move], layout.Call:
			if count, ok := step.(layout.Number); ok && count.Bound != nil {
				// A count above the bound is written as it is. Readers then refuse the message, and do not act on part of a list.
				b.begin(b.put(count, b.value+".count"))
				b.declareCount(b.value+".count", count.Bound.Limit)
				continue
			}
			b.begin(`""`)
			eachValue(b, step, movesOf, func(value layout.Move, place, _ string) { b.append(b.put(value, place)) })
		default:
			panic(model.Unknown(step))
		}
	}
	if fitted {
		b.close(fmt.Sprintf("%s_fit(%s, %d)", b.prefix, b.written(), l.Type.WireSize()))
	} else {
		b.close(b.written())
	}
}

func (b *body) unmarshal(l *layout.Layout) {
	for _, step := range l.Moves {
		switch step := step.(type) {
		case layout.Version, layout.Zeros, layout.ZeroTail:
		case layout.Number, layout.Text, layout.Loop[layout.Move], layout.Call:
			if count, ok := step.(layout.Number); ok && count.Bound != nil {
				b.declareCount(b.get(count, b.bytes, count.Offset), count.Bound.Limit)
				b.Linef("%s.count = %s(%s)", b.value, count.Scalar, b.count)
				continue
			}
			eachValue(b, step, movesOf, func(value layout.Move, place, offset string) {
				b.Linef("%s = %s", place, b.get(value, b.bytes, offset))
			})
		default:
			panic(model.Unknown(step))
		}
	}
	b.close(b.value)
}

// valid leaves the struct's own check for last, as its result.
func (b *body) valid(l *layout.Layout) {
	result := "true"
	for _, step := range l.Checks {
		switch step := step.(type) {
		case layout.Equal:
			result = b.get(layout.Number{Scalar: model.U8}, b.bytes, 0) + " == " + version(step.Message)
		case layout.AtMost:
			b.Linef("let %s: u32 = u32(%s)", b.count, b.get(layout.Number{Scalar: step.Scalar}, b.bytes, step.Offset))
			result = fmt.Sprintf("%s <= %d", b.count, step.Limit)
		case layout.Loop[layout.Check], layout.Call:
			eachValue(b, step, checksOf, func(value layout.Check, _, offset string) {
				b.returnIf(b.callOnSlice(value.(layout.Call).Type, "valid", b.bytes, offset)+" == false", "false")
			})
		default:
			panic(model.Unknown(step))
		}
	}
	b.close(result)
}

func version(message *model.Message) string {
	return fmt.Sprintf("u8(%s)", versionName(message.File.Namespace))
}

func (g *generator) declareCount(count string, bound int) {
	g.Linef("var %s: u32 = u32(%s)", g.count, count)
	g.Openf("if %s > %d {", g.count, bound)
	g.Linef("%s = %d", g.count, bound)
	g.Closef("}")
}
