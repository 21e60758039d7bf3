package export

import (
	"strconv"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// jsonWriter writes messages as their jsonSchema has them, and keeps its memory between them.
type jsonWriter struct {
	out []byte
	// path leads to the value in hand, and nonFinite has the items of that key so far.
	path, nonFinite []byte
}

func (w *jsonWriter) message(f *form, s sample) []byte {
	w.out, w.path, w.nonFinite = append(w.out[:0], '{'), w.path[:0], w.nonFinite[:0]
	w.members(f.members, s.wire)
	if s.txID != 0 {
		w.out = strconv.AppendUint(appendKey(w.out, f.spareKey("tx_id")), uint64(s.txID), 10)
	}
	if len(w.nonFinite) > 0 {
		w.out = append(append(append(appendKey(w.out, f.spareKey("non_finite")), '['), w.nonFinite[1:]...), ']')
	}
	w.out = append(w.out, '}')
	return w.out
}

func (w *jsonWriter) members(members []member, wire []byte) {
	depth := len(w.path)
	for _, m := range members {
		before := len(w.out)
		w.out, w.path = appendKey(w.out, m.JSONName), append(append(w.path[:depth], '.'), m.JSONName...)
		if !w.value(m.form, wire[m.Offset:]) {
			w.out = w.out[:before]
		}
	}
	w.path = w.path[:depth]
}

// value reports false, and writes nothing, for an absent option and for a float that is not finite.
func (w *jsonWriter) value(f *form, wire []byte) bool {
	switch f.kind {
	case numberKind:
		return w.number(f, wire)
	case textKind:
		w.out = appendString(w.out, string(f.text(wire)))
	case optionKind:
		return f.used(wire) > 0 && w.value(f.element, f.elementAt(wire, 0))
	case arrayKind, listKind:
		w.sequence(f, wire)
	case messageKind:
		w.out = append(w.out, '{')
		w.members(f.members, wire)
		w.out = append(w.out, '}')
	case unionKind:
		w.union(f, wire)
	}
	return true
}

func (w *jsonWriter) number(f *form, wire []byte) bool {
	if f.enum != nil && f.enum.Flags {
		bits := f.integer(wire)
		w.out = append(f.appendInteger(append(w.out, `{"value":`...), bits), `,"flags":{`...)
		for _, flag := range f.enum.Values {
			w.out = strconv.AppendBool(appendKey(w.out, flag.Name), bits&flag.Number == flag.Number && (flag.Number != 0 || bits == 0))
		}
		w.out = append(w.out, "}}"...)
		return true
	}
	var name string
	if w.out, name = f.appendNumber(w.out, wire); name != "" {
		w.nonFinite = append(w.nonFinite, `,{"path":"`+strings.TrimPrefix(string(w.path), ".")+`","value":"`+name+`"}`...)
	}
	return name == ""
}

func (w *jsonWriter) sequence(f *form, wire []byte) {
	depth, wraps := len(w.path), f.element.isSequence()
	w.out = append(w.out, '[')
	for i := range f.used(wire) {
		if i > 0 {
			w.out = append(w.out, ',')
		}
		if w.path = append(strconv.AppendInt(append(w.path[:depth], '['), int64(i), 10), ']'); wraps {
			w.out, w.path = append(w.out, `{"items":`...), append(w.path, ".items"...)
		}
		// Leaving an element out would move the others.
		if !w.value(f.element, f.elementAt(wire, i)) {
			w.out = append(w.out, "null"...)
		}
		if wraps {
			w.out = append(w.out, '}')
		}
	}
	w.out, w.path = append(w.out, ']'), w.path[:depth]
}

func (w *jsonWriter) union(f *form, wire []byte) {
	tag, held := f.arm(wire)
	w.out = strconv.AppendUint(appendKey(append(w.out, '{'), f.spareKey("tag")), uint64(tag), 10)
	if held >= 0 {
		w.members(f.members[held:held+1], wire)
	} else if tag != 0 {
		w.out = append(appendKey(w.out, f.spareKey("unknown")), '[')
		for _, b := range wire[model.TagSize:f.size] {
			w.out = append(strconv.AppendUint(w.out, uint64(b), 10), ',')
		}
		w.out[len(w.out)-1] = ']'
	}
	w.out = append(w.out, '}')
}
