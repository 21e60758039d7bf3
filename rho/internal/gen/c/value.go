package c

import (
	"strconv"

	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/emit"
	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
)

// value is the value in hand: its C expression, and the place of its bytes in the buffer.
type value struct {
	// code ends with "->" in a message or a union, which a function has by pointer.
	code string
	at   emit.Offset
	// depth counts the loops around it.
	depth int
	// shared is set for a field that is one of its message's sharedSpans.
	shared bool
}

func (v value) part(place layout.Place) value {
	v.at = v.at.Plus(place.Offset)
	switch {
	case place.Field != nil && place.Field.Tag != 0:
		v.code += "as." + memberName(place.Field)
	case place.Field != nil:
		v.code += memberName(place.Field)
	case place.Part == layout.Count:
		v.code += ".count"
	case place.Part == layout.Tag:
		v.code += "tag"
	case place.Part == layout.Present:
		v.code += ".present"
	case place.Part == layout.Value:
		v.code += ".value"
	}
	return v
}

// slots returns the C array that holds the items.
func (v value) slots(slots layout.Slots) value {
	if v.at = v.at.Plus(slots.Offset); slots.Used != nil {
		v.code += ".items"
	}
	return v
}

// item returns the item at the counter of a loop that is opened here.
func (v value) item(slots layout.Slots) value {
	array, i := v.slots(slots), v.counter()
	return value{code: array.code + "[" + i + "]", at: array.at.Element(i, slots.Size), depth: v.depth + 1}
}

func (v value) counter() string {
	if v.depth < 3 {
		return "ijk"[v.depth : v.depth+1]
	}
	return "rho_i" + strconv.Itoa(v.depth)
}

// used returns the number of items in use, as the struct has it.
func (v value) used(slots layout.Slots) string {
	if slots.Used == nil {
		return strconv.Itoa(slots.Length)
	}
	return v.part(slots.Used.Place).code
}

// loop prints a loop over the items in use.
func (v value) loop(out *emit.Printer, slots layout.Slots, body func(item value)) {
	out.Openf("for (size_t %[1]s = 0; %[1]s < %[2]s; %[1]s++) {", v.counter(), v.used(slots))
	body(v.item(slots))
	out.Closef("}")
}

// in and out return pointers to the value's bytes.
func (v value) in() string  { return wire("in", v.at) }
func (v value) out() string { return wire("out", v.at) }

func wire(buffer string, at emit.Offset) string {
	if at == (emit.Offset{}) {
		return buffer
	}
	return buffer + " + " + at.String()
}
