package mavlink

import (
	"cmp"
	"math/big"
	"slices"
	"strings"

	"github.com/rules-rho/rules_rho/rho/cmd/rho-import/internal/draft"
	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
)

// enum holds the entries of every <enum> of one name.
type enum struct {
	name    string
	item    *draft.Item
	file    *file
	bitmask bool
	numbers map[*draft.Item]*big.Rat
	// names has each entry by its name in MAVLink.
	names   map[string]*draft.Item
	highest *big.Rat
	// uses has the first field of each type, and types the declaration for each.
	uses  []*field
	types map[scalar]*draft.Item
}

func (c *converter) addEnum(f *file, e *element) {
	item := c.newItem(draft.Enum, e)
	n := c.enums[item.Name]
	merged := n != nil
	if merged {
		c.report.Warnf(e.at, "these entries join %s in %s, as an enum is declared once", item.Name, n.file.draft.Path)
		n.item.Comments.Add(item.Comments.Doc)
		if len(n.item.Annotations) == 0 {
			n.item.Annotations = item.Annotations
		}
	} else {
		n = &enum{name: item.Name, item: item, file: f, numbers: map[*draft.Item]*big.Rat{}, names: map[string]*draft.Item{}, highest: new(big.Rat)}
		c.enums[item.Name] = n
	}
	bitmask := e.take("bitmask")
	n.bitmask = n.bitmask || bitmask == "true" || bitmask == "1"
	for _, entry := range e.all("entry") {
		c.addEntry(n, entry, merged)
	}
	keepComments(n.item, e)
}

func (c *converter) addEntry(n *enum, e *element, merged bool) {
	item, written := c.newItem(draft.Value, e), e.take("value")
	value := number(written)
	if written == "" {
		value = new(big.Rat).Add(n.highest, big.NewRat(1, 1))
		if merged {
			c.report.Warnf(e.at, "%s has no value, and takes %s, which mavgen may not give it; write one", item.Name, value.Num())
		}
	}
	if !(scalar{'u', 64}).holds(value) && !(scalar{'i', 64}).holds(value) {
		c.report.Errorf(e.at, "the value of %s is %q, and not an integer of up to 64 bits", item.Name, written)
		return
	}
	if value.Cmp(n.highest) > 0 {
		n.highest = value
	}
	for _, param := range e.all("param") {
		c.report.Oncef(param.at, "a command's parameters are only comments; for checked ones, declare an rpc")
		line := "Param " + param.take("index")
		if label := param.take("label"); label != "" {
			line += ", " + label
		}
		if rest := param.takeRest(); rest != "" {
			line += " (" + rest + ")"
		}
		item.Comments.Add(strings.TrimSuffix(line+": "+param.text(), ": "))
	}
	c.commentOnRest(item, e)
	keepComments(item, e)
	n.item.Members, n.numbers[item], n.names[item.Name] = append(n.item.Members, item), value, item
}

func (c *converter) commentOnRest(item *draft.Item, e *element) {
	for _, a := range e.attributes {
		c.report.Oncef(e.at, "the attribute %s of <%s> is only a comment", a.Name.Local, e.name)
	}
	item.Comments.Add(e.takeRest())
}

// typeFor is the type that the enum has in a field. Flags have no sign.
func (n *enum) typeFor(f *field) scalar {
	if n.bitmask {
		return scalar{'u', f.scalar.bits}
	}
	return f.scalar
}

func (n *enum) use(f *field) {
	if !slices.ContainsFunc(n.uses, func(other *field) bool { return other.scalar == f.scalar }) {
		n.uses = append(n.uses, f)
	}
}

func (n *enum) fits(s scalar) bool {
	return !slices.ContainsFunc(n.item.Members, func(value *draft.Item) bool { return !s.holds(n.numbers[value]) })
}

// ownType is the narrowest of its fields' types that holds every entry, or else the narrowest of all that does.
func (n *enum) ownType() scalar {
	var choices []scalar
	for _, f := range n.uses {
		choices = append(choices, n.typeFor(f))
	}
	slices.SortFunc(choices, func(a, b scalar) int { return cmp.Or(a.bits-b.bits, int(b.letter)-int(a.letter)) })
	for _, letter := range []byte("ui") {
		for bits := 8; bits <= 64; bits *= 2 {
			choices = append(choices, scalar{letter, bits})
		}
	}
	return choices[max(0, slices.IndexFunc(choices, n.fits))]
}

func (n *enum) declare(report *draft.Report) {
	item, own := n.item, n.ownType()
	if len(item.Members) == 0 {
		report.Warnf(item.At, "%s has no entries, so it is left out, and its fields are numbers", n.name)
		gap := draft.LeftOut("the enum "+n.name, item.Comments)
		gap.At = item.At
		n.file.draft.Items = append(n.file.draft.Items, gap)
		return
	}
	if n.bitmask {
		item.Kind = draft.Flags
	}
	nameType(item)
	item.Type.Builtin = own.String()
	for _, value := range item.Members {
		value.CName, value.Literal = value.Name, n.numbers[value].Num().String()
		if n.bitmask && n.numbers[value].Sign() >= 0 {
			value.Literal = "0x" + strings.ToUpper(n.numbers[value].Num().Text(16))
		}
	}
	item.ShortenValues(n.name + "_")
	for _, value := range item.Members {
		// C keeps MAVLink's name, which mostly comes out by itself.
		if naming.EnumConstants(item.Name, value.Name)[0] == value.CName {
			value.CName = ""
		}
	}
	n.types = map[scalar]*draft.Item{own: item}
	n.file.draft.Items = append(n.file.draft.Items, item)
	for _, f := range n.uses {
		if s := n.typeFor(f); n.types[s] == nil {
			n.declareAs(s, f, report)
		}
	}
}

// declareAs declares the enum again, for the fields of another type.
func (n *enum) declareAs(s scalar, first *field, report *draft.Report) {
	item := *n.item
	item.Name += strings.ToUpper(s.String())
	item.Spare, item.Derived, item.Type.Builtin, item.Members = "", true, s.String(), nil
	item.Comments = draft.Comments{Doc: n.item.Name + ", for fields of the type " + s.String() + "."}
	var missing []string
	for _, value := range n.item.Members {
		if !s.holds(n.numbers[value]) {
			missing = append(missing, value.Name)
			continue
		}
		copied := *value
		copied.CName, copied.Comments = "", draft.Comments{Doc: value.Comments.Doc}
		item.Members, n.numbers[&copied] = append(item.Members, &copied), n.numbers[value]
	}
	if len(item.Members) == 0 {
		report.Warnf(first.item.At, "no entry of %s fits in %s, so such a field is a number", n.name, s)
		return
	}
	lack := ""
	if len(missing) > 0 {
		lack = ", which has no room for " + strings.Join(missing, ", ")
	}
	report.Warnf(first.item.At, "%s is %s, so a field of %s has the type %s%s", n.item.Name, n.item.Type.Builtin, s, item.Name, lack)
	n.types[s] = &item
	n.file.draft.Items = append(n.file.draft.Items, &item)
}
