package protobuf

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/rules-rho/rules_rho/rho/cmd/rho-import/internal/draft"
	"github.com/rules-rho/rules_rho/rho/cmd/rho-import/internal/nanopb"
	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
)

// declared is a message or an enum. Its item is a Gap if an option skips it.
type declared struct {
	item    *draft.Item
	file    *file
	options nanopb.Options
	// holds has a message's fields that are messages.
	holds []protoreflect.FieldDescriptor
}

func (c *converter) typeOf(d protoreflect.Descriptor) *declared {
	if t := c.types[d.FullName()]; t != nil {
		return t
	}
	f := c.fileOf(d.ParentFile())
	t := &declared{file: f, options: f.options}
	c.types[d.FullName()] = t
	name := strings.ReplaceAll(localName(d), ".", "_")
	parent, nested := d.Parent().(protoreflect.MessageDescriptor)
	if enum, ok := d.(protoreflect.EnumDescriptor); ok {
		// In nanopb an enum takes the options of the message around it, and a message does not.
		if nested && f.source != nil {
			t.options = c.typeOf(parent).options
		}
		t.options = t.options.With(f.ownOptions(d, f.patternName(d)))
		t.item = f.newItem(draft.Enum, name, d)
		f.defineEnum(t, enum)
	} else if t.options = t.options.With(f.ownOptions(d, f.patternName(d))); t.options.Is("skip_message") || isDiscarded(d, t.options) {
		f.report.Warnf(f.at(d), "%s is left out, as its options say", d.Name())
		t.item = f.leftOut(d, "the message "+name)
	} else {
		t.item = f.newItem(draft.Message, name, d)
		c.waiting = append(c.waiting, func() { f.defineMessage(t, d.(protoreflect.MessageDescriptor)) })
	}
	t.item.Derived, t.item.Spare = nested, name+naming.Pascal(string(t.item.Kind))
	f.add(t.item)
	return t
}

func isDiscarded(d protoreflect.Descriptor, options nanopb.Options) bool {
	return options.Is("discard_deprecated") && isDeprecated(d)
}

const reservedNote = "reserved numbers and names are not carried over, as the wire has no field numbers"

func (f *file) defineEnum(t *declared, enum protoreflect.EnumDescriptor) {
	var low, high int64
	for value := range all(enum.Values()) {
		f.inlineOptions(value)
		item := f.newItem(draft.Value, string(value.Name()), value)
		item.Literal = strconv.Itoa(int(value.Number()))
		low, high = min(low, int64(value.Number())), max(high, int64(value.Number()))
		t.item.Members = append(t.item.Members, item)
	}
	t.item.ShortenValues(naming.UpperSnake(string(enum.Name())) + "_")
	if enum.ReservedRanges().Len()+enum.ReservedNames().Len() > 0 {
		f.report.Oncef(t.item.At, "an enum's reserved values are not carried over")
	}
	sign, needed := "u", int64(8)
	if low < 0 {
		sign, high = "i", 2*max(high, -low-1)
	}
	for high>>needed != 0 {
		needed *= 2
	}
	if bits := t.options.Get("enum_intsize"); bits != 0 || t.options.Is("packed_enum") {
		t.item.Type.Builtin = fmt.Sprint(sign, cmp.Or(bits, needed))
	}
}

func (f *file) defineMessage(t *declared, message protoreflect.MessageDescriptor) {
	if id := t.options.Get("msgid"); id != 0 && !t.item.SetID(uint64(id)) {
		f.report.Warnf(t.item.At, "%s has no id, as %s; give it another with %s", message.Name(), draft.IDRule, f.option(message, "msgid:N"))
	}
	if message.ReservedRanges().Len()+message.ReservedNames().Len() > 0 {
		f.report.Oncef(t.item.At, reservedNote)
	}
	if message.ExtensionRanges().Len() > 0 {
		f.report.Oncef(t.item.At, "a range for extensions is not carried over; a message grows by an extensions block")
	}
	for field := range all(message.Fields()) {
		switch oneof := field.ContainingOneof(); {
		case oneof == nil || oneof.IsSynthetic():
			t.item.Members = append(t.item.Members, f.field(t, field, false))
		case oneof.Fields().Get(0) == field:
			t.item.Members = append(t.item.Members, f.oneof(t, oneof)...)
		}
	}
}

// oneof returns the members that stand for it in its message.
func (f *file) oneof(t *declared, oneof protoreflect.OneofDescriptor) (members []*draft.Item) {
	options := t.options.With(f.ownOptions(oneof, f.patternName(oneof)))
	isUnion := !options.Is("no_unions")
	for field := range all(oneof.Fields()) {
		if isUnion && options.Get("type") == nanopb.Ignore {
			members = append(members, f.ignored(field))
		} else {
			members = append(members, f.field(t, field, isUnion))
		}
	}
	if !isUnion || !slices.ContainsFunc(members, func(arm *draft.Item) bool { return arm.Kind != draft.Gap }) {
		comments, first := f.commentsOf(oneof), &members[0].Comments
		first.Above = slices.Concat(comments.Above, []string{comments.Doc}, comments.Below, first.Above)
		return members
	}
	holder := f.newItem(draft.Field, string(oneof.Name()), oneof)
	name := t.item.Name + "_" + naming.Pascal(holder.Name)
	union := &draft.Item{Kind: draft.Union, Name: name, Spare: name + "Union", Derived: true, At: holder.At, Members: members}
	holder.Type.Declared, union.Comments.Below, holder.Comments.Below = union, holder.Comments.Below, nil
	f.add(union)
	return []*draft.Item{holder}
}

// option spells the flag that sets an option on one thing.
func (f *file) option(d protoreflect.Descriptor, setting string) string {
	return "--option '" + f.patternName(d) + " " + setting + "'"
}

// reportCycles reports enough fields that no message would contain itself without them.
func (c *converter) reportCycles() {
	open, done := map[*declared]bool{}, map[*declared]bool{}
	var visit func(*declared)
	visit = func(t *declared) {
		if done[t] {
			return
		}
		open[t], done[t] = true, true
		for _, field := range t.holds {
			if inner := c.types[field.Message().FullName()]; open[inner] {
				c.report.Errorf(t.file.at(field), "%s makes %s contain itself, so it has no fixed size; leave it out with %s",
					field.Name(), field.Message().Name(), t.file.option(field, "type:FT_IGNORE"))
			} else {
				visit(inner)
			}
		}
		open[t] = false
	}
	for _, name := range slices.Sorted(maps.Keys(c.types)) {
		visit(c.types[name])
	}
}
