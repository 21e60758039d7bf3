package protobuf

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/rules-rho/rules_rho/rho/cmd/rho-import/internal/draft"
	"github.com/rules-rho/rules_rho/rho/cmd/rho-import/internal/nanopb"
	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
)

// scalars says of each kind whether int_size changes it.
var scalars = map[protoreflect.Kind]struct {
	name  string
	sized bool
}{
	protoreflect.BoolKind: {"bool", false}, protoreflect.FloatKind: {"f32", false}, protoreflect.DoubleKind: {"f64", false},
	protoreflect.Int32Kind: {"i32", true}, protoreflect.Sint32Kind: {"i32", true}, protoreflect.Uint32Kind: {"u32", true},
	protoreflect.Int64Kind: {"i64", true}, protoreflect.Sint64Kind: {"i64", true}, protoreflect.Uint64Kind: {"u64", true},
	protoreflect.Fixed32Kind: {"u32", false}, protoreflect.Sfixed32Kind: {"i32", false},
	protoreflect.Fixed64Kind: {"u64", false}, protoreflect.Sfixed64Kind: {"i64", false},
}

// field is one that is being converted, with any overrides applied.
type field struct {
	*file
	descriptor protoreflect.FieldDescriptor
	item       *draft.Item
	options    nanopb.Options
	kind       protoreflect.Kind
	label      protoreflect.Cardinality
	// length is that of text.
	length int64
}

func (f *file) ignored(d protoreflect.FieldDescriptor) *draft.Item {
	f.report.Warnf(f.at(d), "%s is left out, as its options say", d.Name())
	return f.leftOut(d, "the field "+string(d.Name()))
}

func (f *file) field(owner *declared, d protoreflect.FieldDescriptor, isArm bool) *draft.Item {
	own := f.ownOptions(d, f.patternName(d))
	c := &field{file: f, descriptor: d, options: owner.options.With(own), kind: d.Kind(), label: d.Cardinality()}
	if c.options.Get("type") == nanopb.Ignore || isDiscarded(d, c.options) {
		return f.ignored(d)
	}
	c.item = f.newItem(draft.Field, string(d.Name()), d)
	c.override()
	c.item.Type = c.element(owner)
	c.reportChanges(own)
	switch {
	case c.label == protoreflect.Repeated:
		c.repeat(owner)
	case !isArm && c.giveDefault():
	case !isArm && c.hasPresence():
		c.item.Type.Suffix += "?"
	}
	if isArm {
		c.item.Literal = strconv.Itoa(int(d.Number()))
		if d.HasDefault() {
			c.dropDefault("an arm has none")
		}
	}
	return c.item
}

func (c *field) override() {
	if label, ok := c.options.Lookup("label_override"); ok {
		c.label = protoreflect.Cardinality(label)
	}
	if kind, ok := c.options.Lookup("type_override"); ok {
		c.kind = protoreflect.Kind(kind)
	}
}

func (c *field) isMessage() bool {
	return c.kind == protoreflect.MessageKind || c.kind == protoreflect.GroupKind
}

func (c *field) element(owner *declared) draft.Type {
	d := c.descriptor
	switch scalar, isScalar := scalars[c.kind]; {
	case scalar.sized && c.options.Is("int_size"):
		return draft.Type{Builtin: fmt.Sprint(scalar.name[:1], c.options.Get("int_size"))}
	case isScalar:
		return draft.Type{Builtin: scalar.name}
	case c.kind == protoreflect.StringKind:
		length, ok := c.options.Lookup("max_length")
		if size, sized := c.options.Lookup("max_size"); sized && !ok {
			// max_size counts the terminator.
			length, ok = size-1, true
		}
		c.length = c.bound("text", length, ok, "max_length", c.config.MaxLength)
		return draft.Type{Builtin: "string", Suffix: brackets(c.length, true)}
	case c.kind == protoreflect.BytesKind:
		size, ok := c.options.Lookup("max_size")
		fixed := c.options.Is("fixed_length") || c.options.Get("type") == nanopb.Inline
		return draft.Type{Builtin: "u8", Suffix: brackets(c.bound("bytes", size, ok, "max_size", c.config.MaxSize), fixed)}
	case c.kind == protoreflect.EnumKind && d.Enum() != nil:
		return draft.Type{Declared: c.typeOf(d.Enum()).item}
	case c.isMessage() && d.Message() != nil:
		inner := c.typeOf(d.Message()).item
		if owner.holds = append(owner.holds, d); inner.Kind == draft.Gap {
			c.report.Errorf(c.item.At, "%s holds %s, which is left out; leave it out too, with %s", d.Name(), d.Message().Name(), c.option(d, "type:FT_IGNORE"))
		}
		return draft.Type{Declared: inner}
	}
	c.report.Errorf(c.item.At, "type_override cannot make %s of the kind %s, as it names no such type", d.Name(), c.kind)
	return draft.Type{}
}

func brackets(bound int64, fixed bool) string {
	if fixed {
		return fmt.Sprintf("[%d]", bound)
	}
	return fmt.Sprintf("[<=%d]", bound)
}

// bound returns the one that the options give, or else that of the command line.
func (c *field) bound(what string, given int64, isGiven bool, option string, fallback uint16) int64 {
	name, flag := c.descriptor.Name(), "--"+strings.ReplaceAll(option, "_", "-")
	own := c.option(c.descriptor, option+":N")
	switch {
	case isGiven && (given < 1 || given > math.MaxUint16):
		c.report.Errorf(c.item.At, "%s has room for %d, and a bound is from 1 to 65,535; give it another with %s", name, given, own)
	case isGiven:
	case fallback == 0:
		c.report.Errorf(c.item.At, "%s is %s with no bound; give it one with %s, or all such with %s N", name, what, own, flag)
	default:
		c.report.Warnf(c.item.At, "%s is %s with no bound, and takes %d from %s; give it its own with %s", name, what, fallback, flag, own)
		return int64(fallback)
	}
	return given
}

func (c *field) reportChanges(own nanopb.Options) {
	d := c.descriptor
	if own.Is("int_size") && c.kind == protoreflect.EnumKind && d.Enum() != nil {
		c.report.Warnf(c.item.At, "int_size does not narrow an enum, here or in nanopb; narrow all of %s with %s",
			d.Enum().Name(), c.typeOf(d.Enum()).file.option(d.Enum(), fmt.Sprint("enum_intsize:", own.Get("int_size"))))
	} else if scalar, ok := scalars[c.kind]; ok && own.Is("int_size") && !scalar.sized {
		c.report.Warnf(c.item.At, "int_size does not change a %s, here or in nanopb, so %s is %s", c.kind, d.Name(), scalar.name)
	}
	if storage := c.options.Get("type"); storage == nanopb.Pointer || storage == nanopb.Callback {
		c.report.Oncef(c.item.At, "a field of FT_POINTER or FT_CALLBACK now lies in its message, at its full size")
	}
	if d.IsMap() {
		c.report.Warnf(c.item.At, "the map %s is a list of keys and values, as in nanopb; nothing keeps its keys distinct", d.Name())
	}
}

func (c *field) repeat(owner *declared) {
	if c.item.Type.Suffix != "" {
		alias := &draft.Item{Kind: draft.Alias, Name: owner.item.Name + "_" + naming.Pascal(c.item.Name) + "Item", Derived: true, At: c.item.At, Type: c.item.Type}
		c.add(alias)
		c.item.Type = draft.Type{Declared: alias}
	}
	count, ok := c.options.Lookup("max_count")
	c.item.Type.Suffix = brackets(c.bound("a list", count, ok, "max_count", c.config.MaxCount), c.options.Is("fixed_count"))
}

// hasPresence reports whether nanopb gives the field a has_ member.
func (c *field) hasPresence() bool {
	d := c.descriptor
	isProto3, isSet := c.options.Lookup("proto3")
	switch {
	case c.label == protoreflect.Required:
		return false
	case d.ContainingOneof() != nil:
		return true
	case isSet && isProto3 == 0:
		return true
	case c.isMessage():
		return !c.options.Is("proto3_singular_msgs") || !isSet && d.Syntax() != protoreflect.Proto3
	}
	return !isSet && d.HasPresence()
}

func (c *field) dropDefault(why string) {
	value := c.descriptor.Default().Interface()
	if c.descriptor.Enum() != nil {
		value = c.descriptor.DefaultEnumValue().Name()
	}
	text := fmt.Sprint(value)
	if kind := c.descriptor.Kind(); kind == protoreflect.StringKind || kind == protoreflect.BytesKind {
		text = fmt.Sprintf("%q", value)
	}
	c.report.Warnf(c.item.At, "the default of %s is only a comment, as %s", c.item.Name, why)
	c.item.Comments.Add("Default: " + text)
}

// giveDefault returns false if the field has none that a schema can hold.
func (c *field) giveDefault() bool {
	d := c.descriptor
	if !d.HasDefault() {
		// Such an enum starts at its first value, which need not be 0.
		if c.kind == protoreflect.EnumKind && d.Enum() != nil && d.Enum().Values().Get(0).Number() != 0 && !c.hasPresence() {
			c.item.Default = c.item.Type.Declared.Members[0]
		}
		return false
	}
	if why := c.setDefault(); why != "" {
		c.dropDefault(why)
		return false
	}
	if c.hasPresence() {
		c.report.Oncef(c.item.At, `an optional field with a default keeps the default, and is always present; to tell when it is absent, write "?" in place of the default`)
	}
	return true
}

// setDefault returns why it cannot, or "".
func (c *field) setDefault() string {
	d, value := c.descriptor, c.descriptor.Default()
	if c.kind != d.Kind() && (!scalars[c.kind].sized || !scalars[d.Kind()].sized) {
		return "its type is overridden"
	}
	switch c.kind {
	case protoreflect.EnumKind:
		c.item.Default = c.item.Type.Declared.Members[d.DefaultEnumValue().Index()]
	case protoreflect.BytesKind:
		return "bytes have none"
	case protoreflect.StringKind:
		text := value.String()
		if !utf8.ValidString(text) || strings.Contains(text, "\x00") || int64(len(text)) > c.length {
			return "it is not text that the field can hold"
		}
		c.item.Literal = strconv.Quote(text)
	case protoreflect.FloatKind, protoreflect.DoubleKind:
		if math.IsInf(value.Float(), 0) || math.IsNaN(value.Float()) {
			return "it is not a finite number"
		}
		c.item.Literal = fmt.Sprint(value.Interface())
	default:
		c.item.Literal = fmt.Sprint(value.Interface())
	}
	return ""
}
