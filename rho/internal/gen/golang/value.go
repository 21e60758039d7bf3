package golang

import (
	"fmt"
	"strconv"

	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
)

// value is the value in hand: its Go expression, and the place of its bytes in "wire".
type value struct {
	code string
	at   offset
	// of is the message or union whose members the steps name.
	of model.Composite
	// place names it in errors, and depth counts the loops around it.
	place string
	depth int
}

func (v value) part(place layout.Place) value {
	v.at = v.at.Plus(place.Offset)
	if place.Field != nil {
		v.place = v.of.Declared().Name + "." + place.Field.Name
	}
	if message, ok := v.of.(*model.Message); ok && place.Field != nil {
		v.code += "." + fieldName(message, place.Field)
	} else {
		v.code += partFields[place.Part]
	}
	return v
}

var partFields = map[layout.Part]string{layout.Count: ".count", layout.Present: ".present", layout.Value: ".value"}

// bytesOf returns the value in hand, and the parameters, of a function that works on a type's bytes. A union's tag is held apart from them.
func bytesOf(t model.Composite) (v value, parameters string) {
	if _, isMessage := t.(*model.Message); isMessage {
		return value{of: t}, "wire []byte"
	}
	return value{of: t, at: offset{}.Plus(-model.TagSize)}, "tag uint32, wire []byte"
}

// bytesArguments returns what to pass for the parameters of bytesOf.
func (g *generator) bytesArguments(v value, t model.Composite) string {
	if _, isMessage := t.(*model.Message); isMessage {
		return spaced(v.span(t.WireSize()))
	}
	return fmt.Sprintf("%s, wire[%s:%s]", g.load(model.U32, v.at), v.at.Plus(model.TagSize), v.at.Plus(t.WireSize()))
}

// presentOnWire returns whether an option has a value, as the bytes have it.
func (g *generator) presentOnWire(v value, flag layout.Number) string {
	return g.fromBits(flag, g.load(flag.Scalar, v.part(flag.Place).at))
}

// span returns the slice of "wire" that has that many bytes at the value's place.
func (v value) span(size int) string {
	return "wire[" + v.at.String() + ":" + v.at.Plus(size).String() + "]"
}

// slots returns the Go array that holds the items.
func (v value) slots(slots layout.Slots) value {
	if v.at = v.at.Plus(slots.Offset); slots.Used != nil {
		v.code += ".items"
	}
	return v
}

// used returns the number of items in use, as the Go value has it.
func (v value) used(slots layout.Slots) string {
	if slots.Used == nil {
		return strconv.Itoa(slots.Length)
	}
	return "int(" + v.part(slots.Used.Place).code + ")"
}

// usedOnWire is used, as the bytes have it.
func (g *generator) usedOnWire(v value, slots layout.Slots) string {
	if slots.Used == nil {
		return strconv.Itoa(slots.Length)
	}
	return "int(" + g.load(slots.Used.Scalar, v.part(slots.Used.Place).at) + ")"
}

// loop prints a loop over the first count items.
func (g *generator) loop(v value, slots layout.Slots, count string, body func(item value)) {
	array, i := v.slots(slots), index(v.depth)
	g.out.Openf("for %[1]s := 0; %[1]s < %[2]s; %[1]s++ {", i, count)
	body(value{code: array.code + "[" + i + "]", at: array.at.Element(i, slots.Size), place: v.place, depth: v.depth + 1})
	g.out.Closef("}")
}

// index names the variable of a loop within that many others.
func index(depth int) string {
	if depth < 3 {
		return "ijk"[depth : depth+1]
	}
	return "i" + strconv.Itoa(depth)
}

func (g *generator) clearZeros(v value, zeros layout.Zeros) {
	g.out.Linef("clear(%s)", spaced(value{at: v.at.Plus(zeros.Offset)}.span(zeros.Size)))
}

// clearTail prints the clearing of the bytes after the first count items.
func (g *generator) clearTail(v value, slots layout.Slots, count string) {
	g.out.Linef("clear(%s)", spaced(fmt.Sprintf("wire[%s:%s]", v.slots(slots).at.Element(count, slots.Size), v.at.Plus(slots.End()))))
}

var bitsOfSize = [...]string{1: "8", 2: "16", 4: "32", 8: "64"}

// load returns the unsigned integer of a scalar's width at a place.
func (g *generator) load(scalar model.Scalar, at offset) string {
	size := scalar.WireSize()
	if size == 1 {
		return "wire[" + at.String() + "]"
	}
	return g.std("encoding/binary") + ".LittleEndian.Uint" + bitsOfSize[size] + "(" + value{at: at}.span(size) + ")"
}

func (g *generator) store(scalar model.Scalar, at offset, bits string) {
	if size := scalar.WireSize(); size == 1 {
		g.out.Line("wire[", at.String(), "] = ", bits)
	} else {
		g.out.Line(g.std("encoding/binary"), ".LittleEndian.PutUint", bitsOfSize[size], "(", value{at: at}.span(size), ", ", bits, ")")
	}
}

// numbersOf returns the bytes of a loop's items in memory and on the wire, if they differ in byte order alone.
func (g *generator) numbersOf(v value, loop layout.Loop[layout.Move]) (memory, wire string, ok bool) {
	if number, ok := loop.Body.(layout.Number); !ok || number.Scalar == model.Bool {
		return "", "", false
	}
	g.supports[numbersSupport] = true
	array, count := v.slots(loop.Slots), ""
	if loop.Used != nil {
		count = v.used(loop.Slots)
	}
	return fmt.Sprintf("rhoMemory(%s[:%s])", array.code, count), array.span(loop.Length * loop.Size), true
}
