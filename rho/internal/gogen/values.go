package gogen

import (
	"fmt"
	"strconv"

	"github.com/rules-rho/rules_rho/rho/internal/emit"
	"github.com/rules-rho/rules_rho/rho/internal/plan"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// value is a Go variable and the place of its bytes in "wire".
type value struct {
	code string
	at   emit.Offset
	// place names it in errors, and depth counts the loops around it.
	place string
	depth int
}

// span returns the slice of "wire" that a type takes at this value's place.
func (v value) span(t schema.Type) string {
	return fmt.Sprintf("wire[%s:%s]", v.at, v.at.Plus(t.WireSize()))
}

// slots returns the items of a list.
func (v value) slots() value {
	v.code, v.at = v.code+".items", v.at.Plus(schema.CountSize)
	return v
}

// loop prints a loop over the first count elements of an array.
func (g *generator) loop(array value, element schema.Type, count string, body func(value)) {
	i := "i" + strconv.Itoa(array.depth)
	if array.depth < 3 {
		i = "ijk"[array.depth : array.depth+1]
	}
	g.out.Openf("for %[1]s := 0; %[1]s < %[2]s; %[1]s++ {", i, count)
	body(value{code: array.code + "[" + i + "]", at: array.at.Element(i, element.WireSize()), place: array.place, depth: array.depth + 1})
	g.out.Closef("}")
}

// load returns the unsigned integer of a scalar's width at a place.
func (g *generator) load(scalar schema.Scalar, at emit.Offset) string {
	if scalar.WireSize() == 1 {
		return fmt.Sprintf("wire[%s]", at)
	}
	return fmt.Sprintf("%s.LittleEndian.Uint%d(%s)", g.std("encoding/binary"), 8*scalar.WireSize(), value{at: at}.span(scalar))
}

func (g *generator) store(scalar schema.Scalar, at emit.Offset, bits string) {
	if scalar.WireSize() == 1 {
		g.out.Linef("wire[%s] = %s", at, bits)
		return
	}
	g.out.Linef("%s.LittleEndian.PutUint%d(%s, %s)", g.std("encoding/binary"), 8*scalar.WireSize(), value{at: at}.span(scalar), bits)
}

// isNumber reports whether an array of t lies in memory as it does on the wire, but for byte order.
func isNumber(t schema.Type) bool {
	scalar, count := plan.Numbers(t)
	_, isArray := t.(schema.Array)
	return count == 1 && scalar != schema.Bool && !isArray
}

// put prints the writing of a value. A failure returns otherResults and the error.
func (g *generator) put(t schema.Type, v value, otherResults string) {
	switch t := t.(type) {
	case schema.Scalar:
		g.store(t, v.at, g.toBits(t, v.code))
	case *schema.Enum:
		g.store(t.Scalar(), v.at, "uint32("+v.code+")")
	case schema.Text:
		if !g.Library.GoNativeStrings {
			g.out.Linef("copy(%s, %s.text[:])", v.span(t), v.code)
			return
		}
		g.returnIf(fmt.Sprintf("err := rhoPutText(%s, %q, %s); err != nil", v.span(t), v.place, v.code), otherResults+"err")
	case schema.Array:
		g.putElements(t, v, strconv.Itoa(t.Length), otherResults)
	case schema.List:
		count, slots := "int("+v.code+".count)", schema.Array{Elem: t.Elem, Length: t.Bound}
		g.store(schema.U16, v.at, v.code+".count")
		g.putElements(slots, v.slots(), count, otherResults)
		g.out.Linef("clear(wire[%s:%s])", v.slots().at.Element(count, t.Elem.WireSize()), v.at.Plus(t.WireSize()))
	default:
		call := fmt.Sprintf("%s.AppendBinary(wire[%[2]s:%[2]s])", v.code, v.at)
		if g.putCanFail(t, g.Library) {
			g.returnIf("_, err := "+call+"; err != nil", otherResults+"err")
		} else {
			g.out.Linef("_, _ = %s", call)
		}
	}
}

func (g *generator) putElements(t schema.Array, v value, count, otherResults string) {
	if isNumber(t.Elem) {
		g.out.Linef("rhoCopyNumbers(%s, %s, %d)", v.span(t), g.memory(t, v, count), t.Elem.WireSize())
		return
	}
	g.loop(v, t.Elem, count, func(element value) { g.put(t.Elem, element, otherResults) })
}

func (g *generator) memory(t schema.Array, v value, count string) string {
	g.supports[numbersSupport] = true
	if count == strconv.Itoa(t.Length) {
		count = ""
	}
	return fmt.Sprintf("rhoMemory(%s[:%s])", v.code, count)
}

// putCanFail reports whether a member of one of owner's types holds a Go string, which may not fit.
func (g *generator) putCanFail(t schema.Type, owner *plan.Library) bool {
	switch t := plan.Element(t).(type) {
	case schema.Text:
		return owner.GoNativeStrings
	case *schema.Message:
		canFail, known := g.canFail[t]
		if !known {
			for _, field := range t.Fields {
				canFail = canFail || g.putCanFail(field.Type, g.Owner(t))
			}
			g.canFail[t] = canFail
		}
		return canFail
	}
	return false
}

func (g *generator) toBits(scalar schema.Scalar, code string) string {
	switch bits := 8 * scalar.WireSize(); {
	case scalar == schema.Bool:
		return "rhoBoolByte(" + code + ")"
	case scalar.IsFloat():
		return fmt.Sprintf("%s.Float%dbits(%s)", g.std("math"), bits, code)
	case scalar.IsSigned():
		return fmt.Sprintf("uint%d(%s)", bits, code)
	}
	return code
}

func (g *generator) fromBits(scalar schema.Scalar, bits string) string {
	switch {
	case scalar == schema.Bool:
		return bits + " != 0"
	case scalar.IsFloat():
		return fmt.Sprintf("%s.Float%dfrombits(%s)", g.std("math"), 8*scalar.WireSize(), bits)
	case scalar.IsSigned():
		return scalarTypes[scalar] + "(" + bits + ")"
	}
	return bits
}

// get prints the reading of a value from bytes that have been checked.
func (g *generator) get(t schema.Type, v value) {
	switch t := t.(type) {
	case schema.Scalar:
		g.out.Linef("%s = %s", v.code, g.fromBits(t, g.load(t, v.at)))
	case *schema.Enum:
		g.out.Linef("%s = %s(%s)", v.code, g.goType(t), g.load(t.Scalar(), v.at))
	case schema.Text:
		if g.Library.GoNativeStrings {
			g.out.Linef("rhoGetString(&%s, %s)", v.code, v.span(t))
		} else {
			g.out.Linef("rhoGetText(%s.text[:], %s)", v.code, v.span(t))
		}
	case schema.Array:
		g.getElements(t, v, strconv.Itoa(t.Length))
	case schema.List:
		g.out.Linef("%s.count = %s", v.code, g.load(schema.U16, v.at))
		g.getElements(schema.Array{Elem: t.Elem, Length: t.Bound}, v.slots(), "int("+v.code+".count)")
		g.out.Linef("clear(%[1]s.items[%[1]s.count:])", v.code)
	default:
		if message, ok := t.(*schema.Message); ok && g.Owns(message) && len(message.Fields) > 0 {
			g.out.Linef("%s(&%s, %s)", g.decodeFunction(message), v.code, v.span(t))
		} else {
			g.out.Linef("_ = %s.UnmarshalBinary(%s)", v.code, v.span(t))
		}
	}
}

// decodeFunction returns a function that reads a nested message. UnmarshalBinary would
// check it a second time, and its checks can make it too large to inline.
func (g *generator) decodeFunction(message *schema.Message) string {
	name := g.private("Decode", message)
	return g.once(name, func() {
		g.function(func() {
			g.out.Linef("_ = wire[%d]", message.WireSize()-1)
			g.getFields(message)
		}, "func %s(m *%s, wire []byte)", name, typeName(message))
	})
}

func (g *generator) getFields(message *schema.Message) {
	for _, field := range message.Fields {
		g.get(field.Type, fieldValue(message, field))
	}
}

func (g *generator) getElements(t schema.Array, v value, count string) {
	if isNumber(t.Elem) {
		g.out.Linef("rhoCopyNumbers(%s, %s, %d)", g.memory(t, v, count), v.span(t), t.Elem.WireSize())
		return
	}
	g.loop(v, t.Elem, count, func(element value) { g.get(t.Elem, element) })
}
