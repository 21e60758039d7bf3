package randschema

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// typed writes a member's type, then its default or tag as given, then its annotations.
// Its unit and range may stand on an alias instead.
func (w *writer) typed(member Member, assignment string) string {
	number, bounds, inherited := member.Type.Innermost(), "", ""
	if member.Range != nil {
		bounds = fmt.Sprintf("@range(%s, %s)", w.value(number, member.Range.Low), w.value(number, member.Range.High))
	}
	switch choice := w.IntN(6); {
	case choice < 2:
		inherited = w.annotations(Marks{Unit: member.Unit}, bounds)
		member.Unit, bounds = "", ""
	case choice == 2 && bounds != "":
		// The member's own range takes the place of this one.
		inherited = " @range(1, 1)"
	}
	return w.reference(member.Type, inherited) + assignment + w.annotations(member.Marks, bounds, wasAnnotation(member))
}

// annotations writes the marks and some other annotations in any order, each after a space.
func (w *writer) annotations(marks Marks, all ...string) (text string) {
	for _, mark := range [][2]string{{"unit", marks.Unit}, {"deprecated", marks.Deprecated}, {"c_name", marks.CName}} {
		if mark[1] != "" {
			all = append(all, fmt.Sprintf("@%s(%s)", mark[0], literal(&Type{Kind: Text}, Value{Text: mark[1]})))
		}
	}
	all = slices.DeleteFunc(all, func(annotation string) bool { return annotation == "" })
	for _, i := range w.Perm(len(all)) {
		text += " " + all[i]
	}
	return text
}

func idAnnotation(t *Type) string {
	if !t.OwnID {
		return ""
	}
	return fmt.Sprintf("@id(%#04x)", t.ID)
}

func wasAnnotation(member Member) string {
	if len(member.Was) == 0 {
		return ""
	}
	return `@was("` + strings.Join(member.Was, `", "`) + `")`
}

// value writes a default or the end of a range: by name if it has one, and else now and then through a new constant.
func (w *writer) value(t *Type, v Value) string {
	if name := w.nameOf(t, v); name != "" && !oneIn(w.Rand, 5) {
		return name
	}
	if !oneIn(w.Rand, 6) {
		return literal(t, v)
	}
	name := fmt.Sprintf("VALUE%d_OF%d", len(w.declarations), w.index)
	w.declare("const %s: %s = %s", name, w.builtin(t.Carrier()), literal(t, v))
	return name
}

// nameOf returns flags, an enum's value or a constant in reach that stands for a value, or "".
func (w *writer) nameOf(t *Type, v Value) string {
	if t.Flags {
		var terms []string
		names, unnamed := t.flagNames(v.Bits)
		for _, name := range names {
			terms = append(terms, name.(string))
		}
		if unnamed != 0 {
			terms = append(terms, w.integer(unnamed))
		}
		return strings.Join(terms, pick(w.Rand, "|", " | "))
	}
	if named := t.Arm(v.Bits); named != nil {
		return named.Name
	}
	for _, file := range w.schema.Files[:w.index+1] {
		for _, constant := range file.Constants {
			if constant.Type.Kind != t.Kind || constant.Type.Length != t.Length || !reflect.DeepEqual(constant.Value, v) {
				continue
			}
			if file.Namespace != w.file.Namespace && oneIn(w.Rand, 2) {
				return file.Namespace.Name + "." + constant.Name
			}
			return constant.Name
		}
	}
	return ""
}
