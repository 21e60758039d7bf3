package randschema

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strconv"
	"strings"
)

// jsonWriter turns a value into what encoding/json can marshal.
type jsonWriter struct {
	// variety, if set, chooses among the forms that a reader accepts.
	variety *rand.Rand
	// visited counts the values so far, and the one numbered spoil is made wrong.
	visited, spoil int
}

func (w *jsonWriter) tree(t *Type, v Value) any {
	w.visited++
	spoiled := w.visited == w.spoil
	items := []any{}
	for i, item := range v.Items {
		items = append(items, w.tree(t.ItemType(v, i), item))
	}
	tree := w.node(t, v, items)
	if spoiled {
		return w.spoiled(t, tree)
	}
	return tree
}

func (w *jsonWriter) node(t *Type, v Value, items []any) any {
	varied := w.variety != nil && oneIn(w.variety, 2)
	// A short form could hide the mistake.
	shortened := varied && w.spoil == 0
	switch t.Kind {
	case Text:
		return string([]rune(v.Text))
	case Array, List:
		if shortened && t.holdsBytes() {
			// encoding/json writes these in base64.
			octets := []byte{}
			for _, item := range v.Items {
				octets = append(octets, byte(item.Bits))
			}
			return octets
		}
		return items
	case Option:
		if len(items) == 0 {
			return nil
		}
		// Only a mistake makes the value null, which here would be no mistake.
		if items[0] == nil {
			return noValue()
		}
		return items[0]
	case Message:
		object := map[string]any{}
		for i, field := range t.Members {
			if !shortened || !field.mayBeLeftOut() || !bytes.Equal(Encode(field.Type, v.Items[i]), Encode(field.Type, field.Fallback())) {
				object[Snake(field.Name)] = items[i]
			}
		}
		return object
	case Union:
		if v.Bits == 0 {
			return nil
		}
		if v.Unknown != nil {
			octets := v.Unknown
			if varied {
				octets = bytes.TrimRight(octets, "\x00")
			}
			return unknownArm(v.Bits, octets)
		}
		return map[string]any{Snake(t.Arm(v.Bits).Name): items[0]}
	case Float:
		if f := reflect.ValueOf(v.Scalar(t)).Float(); math.IsNaN(f) || math.IsInf(f, 0) {
			return map[string]string{"NaN": "NaN", "+Inf": "Infinity", "-Inf": "-Infinity"}[fmt.Sprint(f)]
		}
	case Enum:
		if names, unnamed := t.flagNames(v.Bits); varied && t.Flags && unnamed == 0 {
			return names
		}
		if named := t.Arm(v.Bits); varied && !t.Flags && named != nil {
			return named.Name
		}
	case Unsigned, Signed:
		if varied && t.Length == 8 {
			return fmt.Sprint(v.Scalar(t))
		}
	}
	return v.Scalar(t)
}

func (t *Type) holdsBytes() bool { return t.Elem.Kind == Unsigned && t.Elem.Length == 1 }

// flagNames returns the flags whose masks lie within some bits, and the bits that those leave.
func (t *Type) flagNames(bits uint64) (names []any, unnamed uint64) {
	names, unnamed = []any{}, bits
	for _, flag := range t.Members {
		if mask := uint64(flag.Number); bits&mask == mask {
			names, unnamed = append(names, flag.Name), unnamed&^mask
		}
	}
	return names, unnamed
}

func unknownArm(tag uint64, octets []byte) map[string]any {
	numbers := []any{}
	for _, octet := range octets {
		numbers = append(numbers, uint64(octet))
	}
	return map[string]any{fmt.Sprint(tag): numbers}
}

// noValue returns a tree that is a value of no type.
func noValue() any { return map[string]any{"unheard_of": 0} }

// spoiled returns something near to a tree that is no value of its type.
func (w *jsonWriter) spoiled(t *Type, tree any) any {
	r := w.variety
	if t.Flags && oneIn(r, 2) {
		return []any{t.Members[0].Name, pick[any](r, nil, "none such")}
	}
	switch t = t.Carrier(); t.Kind {
	case Option:
		return noValue()
	case Union:
		if !oneIn(r, 2) {
			break
		}
		if !t.IsOpen() {
			return unknownArm(unknownTag(r, t), make([]byte, t.Room()))
		}
		return pick(r, unknownArm(0, nil), unknownArm(1<<32|unknownTag(r, t), nil), unknownArm(uint64(pick(r, t.Members...).Number), nil),
			unknownArm(unknownTag(r, t), make([]byte, t.Room()+1)))
	case Bool:
		return pick[any](r, nil, 1, "true")
	case Unsigned:
		return pick[any](r, nil, -1, 0.5, "none such", json.Number(strconv.FormatFloat(math.Ldexp(1, 8*t.Length), 'f', 0, 64)))
	case Signed:
		return pick[any](r, nil, true, 0.5, "", json.Number(strconv.FormatFloat(math.Ldexp(1, 8*t.Length-1), 'f', 0, 64)))
	case Float:
		return pick[any](r, nil, "fast", json.Number(map[int]string{4: "1e39", 8: "1e309"}[t.Length]))
	case Text:
		return pick[any](r, nil, 1, "\x00", strings.Repeat("a", t.Length+1), strings.Repeat("a", t.Length-1)+"é")
	case Array, List:
		if t.holdsBytes() && oneIn(r, 2) {
			if t.Kind == Array && oneIn(r, 2) {
				return make([]byte, t.Length-1)
			}
			return pick[any](r, "not base64", make([]byte, t.Length+1))
		}
		items := tree.([]any)
		if t.Kind == Array && oneIn(r, 2) {
			return items[1:]
		}
		for len(items) <= t.Length {
			items = append(items, (&jsonWriter{}).tree(t.Elem, ForJSON(t.Elem, NewValue(r, t.Elem))))
		}
		return items
	}
	object, _ := tree.(map[string]any)
	if len(object) > 0 && oneIn(r, 2) {
		if t.Kind == Union {
			return map[string]any{}
		}
		if field := pick(r, t.Members...); !field.mayBeLeftOut() {
			delete(object, Snake(field.Name))
			return object
		}
	}
	if object == nil {
		object = map[string]any{}
	}
	object["unheard_of"] = 0
	return object
}

func marshal(tree any) []byte {
	text, err := json.Marshal(tree)
	if err != nil {
		panic(err)
	}
	return text
}

// JSON returns text that reads as ForJSON(t, v), and text with one mistake that no reader may accept.
func JSON(r *rand.Rand, t *Type, v Value) (good, bad []byte) {
	v = ForJSON(t, v)
	w := jsonWriter{variety: r}
	good = marshal(w.tree(t, v))
	w = jsonWriter{variety: r, spoil: 1 + r.IntN(w.visited)}
	return good, marshal(w.tree(t, v))
}

// ForJSON removes what JSON cannot carry: the payload of a NaN, and bytes that are not UTF-8.
func ForJSON(t *Type, v Value) Value {
	if t.Kind == Float && math.IsNaN(reflect.ValueOf(v.Scalar(t)).Float()) {
		return Value{Bits: map[int]uint64{4: 0x7FC00000, 8: 0x7FF8 << 48}[t.Length]}
	}
	carried := Value{Bits: v.Bits, Text: strings.ToValidUTF8(v.Text, "?"), Unknown: v.Unknown}
	for i, item := range v.Items {
		carried.Items = append(carried.Items, ForJSON(t.ItemType(v, i), item))
	}
	return carried
}

// IsJSONOf reports whether text is what a writer must give for a value, apart from spacing, escapes and the order of keys.
func IsJSONOf(t *Type, v Value, text []byte) bool {
	var got any
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	return json.Valid(text) && decoder.Decode(&got) == nil && sameTree((&jsonWriter{}).tree(t, v), got)
}

func sameTree(want, got any) (same bool) {
	switch want := want.(type) {
	case []any:
		items, ok := got.([]any)
		same = ok && len(items) == len(want)
		for i, item := range want {
			same = same && sameTree(item, items[i])
		}
	case map[string]any:
		object, ok := got.(map[string]any)
		same = ok && len(object) == len(want)
		for key, item := range want {
			gotItem, found := object[key]
			same = same && found && sameTree(item, gotItem)
		}
	case float32, float64:
		number, _ := got.(json.Number)
		f, err := strconv.ParseFloat(string(number), reflect.TypeOf(want).Bits())
		same = err == nil && math.Float64bits(f) == math.Float64bits(reflect.ValueOf(want).Float())
	case int64, uint64:
		same = got == json.Number(fmt.Sprint(want))
	default:
		same = got == want
	}
	return same
}
