package mavlink

import (
	"cmp"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rules-rho/rules_rho/rho/cmd/rho-import/internal/draft"
)

// field is one that waits for its enum's width.
type field struct {
	*converter
	element     *element
	item        *draft.Item
	scalar      scalar
	enum        *enum
	isExtension bool
	// fallback is its default, as written.
	fallback string
}

var fieldType = regexp.MustCompile(`^(\w+)(?:\[0*(\d+)\])?$`)

func (c *converter) addMessage(f *file, e *element) (fields []*field) {
	item := c.newItem(draft.Message, e)
	name, written := item.Name, e.take("id")
	nameType(item)
	id, err := strconv.ParseUint(written, 10, 64)
	if chosen, ok := c.config.IDs[name]; ok {
		id = chosen
		item.Comments.Add("Its id in MAVLink is " + written + ".")
		delete(c.unused, "--id "+name)
	}
	if err != nil {
		c.report.Errorf(e.at, "the id of %s is %q, and not a number", name, written)
	} else if !item.SetID(id) {
		c.report.Warnf(e.at, "%s cannot have the id %d, as %s, so it has none; give it one with --id %[1]s=N", name, id, draft.IDRule)
		item.Comments.Add("Its id in MAVLink is " + written + ".")
	}
	holder := item
	for _, child := range e.all("field", "extensions") {
		if child.name == "field" {
			field := c.newField(f, name, child)
			field.isExtension = holder != item
			holder.Members, fields = append(holder.Members, field.item), append(fields, field)
		} else if holder == item {
			holder = &draft.Item{Kind: draft.Block, Name: "extensions", At: child.at}
			keepComments(holder, child)
		}
	}
	if holder != item && len(holder.Members) > 0 {
		item.Members = append(item.Members, holder)
	} else if holder != item {
		item.Comments.Below = holder.Comments.Above
	}
	keepComments(item, e)
	f.draft.Items = append(f.draft.Items, item)
	return fields
}

func (c *converter) newField(in *file, message string, e *element) *field {
	f := &field{converter: c, element: e, item: c.newItem(draft.Field, e), fallback: e.take("default")}
	keepComments(f.item, e)
	written := e.take("type")
	match := fieldType.FindStringSubmatch(written)
	if match == nil || scalars[match[1]].bits == 0 {
		c.report.Errorf(e.at, "%q is not a type of MAVLink, such as uint8_t, float[4] or char[16]", written)
		match = []string{"", "uint8_t", ""}
	}
	f.scalar = scalars[match[1]]
	f.item.Type.Builtin = f.scalar.String()
	if match[2] != "" {
		f.item.Type.Suffix = "[" + match[2] + "]"
	}
	switch name := message + "." + f.item.Name; {
	case match[1] == versionType:
		f.fallback = in.version
	case match[1] != "char" || match[2] == "":
	case slices.Contains(c.config.Bytes, name):
		delete(c.unused, "--bytes "+name)
	default:
		f.item.Type.Builtin = "string"
		c.report.Oncef(e.at, "an array of char is text, which ends at its first zero; keep one that holds other data with --bytes MESSAGE.field")
	}
	f.findEnum()
	return f
}

func (f *field) isText() bool { return f.item.Type.Builtin == "string" }

func (f *field) findEnum() {
	name := f.element.take("enum")
	switch n := f.enums[name]; {
	case name == "":
	case n == nil:
		f.asComment("enum", name, "no file declares "+name)
	case f.isText() || f.scalar.letter == 'f':
		f.asComment("enum", name, "the field is not an integer")
	default:
		f.enum = n
		n.use(f)
		if display := f.element.take("display"); display == "bitmask" {
			n.bitmask = true
		} else {
			f.asComment("display", display, "it is not known")
		}
	}
}

func (f *field) asComment(attribute, value, why string) {
	if value != "" {
		f.report.Warnf(f.item.At, "the %s of %s is only a comment, as %s", attribute, f.item.Name, why)
		f.item.Comments.Add(attribute + ": " + value)
	}
}

func (f *field) define() {
	if f.enum != nil && f.enum.types[f.enum.typeFor(f)] != nil {
		f.item.Type.Declared = f.enum.types[f.enum.typeFor(f)]
	}
	invalid := f.element.take("invalid")
	isOptional := false
	if f.isText() || f.item.Type.Declared != nil {
		for _, attribute := range []string{"units", "minValue", "maxValue"} {
			f.asComment(attribute, f.element.take(attribute), "the field is not a plain number")
		}
	} else {
		if unit := f.element.take("units"); unit != "" {
			// A multiplier scales the value to the unit, so the unit alone would be wrong.
			f.item.Annotate("unit", f.element.take("multiplier")+" "+unit)
		}
		isOptional = f.addRange(invalid)
	}
	if isOptional {
		f.item.Type.Suffix += "?"
		f.asComment("default", f.fallback, "the field is optional")
	} else if f.fallback != "" {
		f.addDefault()
	}
	if invalid != "" {
		f.report.Oncef(f.item.At, `the value that marks a field invalid is only a comment; write "?" after a type to have no value instead`)
		f.item.Comments.Add("invalid: " + invalid)
	}
	f.commentOnRest(f.item, f.element)
}

// addRange reports whether the field must be optional, because what says "no value" lies outside its range.
func (f *field) addRange(invalid string) (isOptional bool) {
	least, most := f.element.take("minValue"), f.element.take("maxValue")
	if least == "" && most == "" {
		return false
	}
	low, high := f.scalar.limits()
	if least != "" {
		low = number(least)
	}
	if most != "" {
		high = number(most)
	}
	asComment := func(why string) bool {
		f.asComment("range", cmp.Or(least, "any")+" to "+cmp.Or(most, "any"), why)
		return false
	}
	if !f.scalar.holds(low) || !f.scalar.holds(high) || low.Cmp(high) > 0 {
		return asComment("it is no range of " + f.scalar.String())
	}
	if f.fallback != "" && !within(number(f.fallback), low, high) {
		return asComment("its default lies outside it")
	}
	if invalid != "" && !within(number(strings.Trim(invalid, "[]:,")), low, high) {
		if f.item.Type.Suffix != "" {
			return asComment("the value that marks an item invalid lies outside it")
		}
		f.report.Warnf(f.item.At, "%s is optional, as %s, which marks it invalid, lies outside its range", f.item.Name, invalid)
		isOptional = true
	} else if f.isExtension && (f.fallback == "" || f.item.Type.Suffix != "") && !within(new(big.Rat), low, high) {
		f.report.Warnf(f.item.At, "%s is optional, as the 0 that an older writer leaves lies outside its range", f.item.Name)
		isOptional = true
	}
	f.item.Annotations = append(f.item.Annotations, "@range("+f.scalar.literal(low)+", "+f.scalar.literal(high)+")")
	return isOptional
}

func (f *field) addDefault() {
	value := number(f.fallback)
	switch enum := f.item.Type.Declared; {
	case f.item.Type.Suffix != "":
		f.asComment("default", f.fallback, "the field is an array")
	case enum != nil:
		if named := f.enum.names[f.fallback]; named != nil {
			value = f.enum.numbers[named]
		}
		if i := slices.IndexFunc(enum.Members, func(entry *draft.Item) bool { return value != nil && f.enum.numbers[entry].Cmp(value) == 0 }); i >= 0 {
			f.item.Default = enum.Members[i]
		} else {
			f.asComment("default", f.fallback, "no entry has that value")
		}
	case f.scalar.holds(value):
		f.item.Literal = f.scalar.literal(value)
	default:
		f.asComment("default", f.fallback, "it is not a finite "+f.scalar.String())
	}
}
