package markdown

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// typeCell links the name within a type.
func (d *document) typeCell(t model.Type) string {
	declared, ok := model.Element(t).(model.Named)
	if !ok {
		return code(t)
	}
	before, after, _ := strings.Cut(t.String(), declared.Declared().FullName())
	cell := before + d.link(declared)
	if after != "" {
		cell += code(after)
	}
	return cell
}

func (d *document) usedIn(t model.Named) (r remarks) {
	if users := d.users[t]; len(users) > 0 {
		r.addf("Used in %s.", d.links(users))
	}
	return r
}

var memberTitles = []string{"Type", "Unit", "Range", "Default", "Description"}

// memberCells returns a field's or an arm's size and name, and then a cell for each of memberTitles.
func (d *document) memberCells(f *model.Field) []string {
	bounds, value, r := "", "", remarks(Paragraphs(f.Doc))
	if f.Range() != nil {
		bounds = model.RangeText(f.Type, f.Range())
	}
	if f.Default() != nil {
		value = escape(model.ValueText(f.Type, f.Default()))
	}
	if f.IsExtension() {
		r = append(remarks{"*Extension.*"}, r...)
	}
	r.marks(f)
	return []string{strconv.Itoa(f.Type.WireSize()), code(f.Name), d.typeCell(f.Type), escape(f.Unit()), bounds, value, r.cell()}
}

func (d *document) message(level int, m *model.Message) {
	d.heading(level, m, "Message "+code(m.Name))
	d.paragraphs(remarksOn(&m.Declaration)...)
	facts := remarks{"Size: " + Bytes(m.WireSize()) + "."}
	if m.ID != 0 {
		facts.addf("Id: %s.", ID(m.ID))
	}
	if m.Extensible {
		facts.addf("It may grow at its end: a reader needs the first %s, and reads each extension that is there whole.", Bytes(m.MinWireSize()))
	}
	if event := model.EventOf(m); event != nil && d.anchors[event.Service] != "" {
		facts.addf("It is an event of %s.", d.link(event.Service))
	}
	d.paragraphs(strings.Join(append(facts, d.usedIn(m)...), " "))

	rows, reserved := [][]string{{"0", strconv.Itoa(model.VersionSize), "*version*", code(model.U8), "", "", "", fmt.Sprintf("Always %d.", m.Version())}}, m.Reserved
	reservedBefore := func(offset int) {
		for ; len(reserved) > 0 && reserved[0].Offset < offset; reserved = reserved[1:] {
			rows = append(rows, []string{strconv.Itoa(reserved[0].Offset), strconv.Itoa(reserved[0].Size), "*reserved*", "", "", "", "", "Written as zeros, and never read."})
		}
	}
	for _, field := range m.Fields {
		reservedBefore(field.Offset)
		rows = append(rows, append([]string{strconv.Itoa(field.Offset)}, d.memberCells(field)...))
	}
	reservedBefore(m.WireSize())
	d.table(append([]string{"Offset:", "Size:", "Field"}, memberTitles...), rows)
}

func (d *document) union(u *model.Union) {
	d.heading(3, u, "Union "+code(u.Name))
	d.paragraphs(remarksOn(&u.Declaration)...)
	facts := remarks{fmt.Sprintf("Size: %s. The tag is a `u32` at offset 0, and the arm is at offset %d.", Bytes(u.WireSize()), model.TagSize)}
	if u.Reserved > 0 {
		facts.addf("It is open: any other tag is an unknown arm, whose %s are kept.", Bytes(u.WireSize()-model.TagSize))
	} else {
		facts.addf("A reader refuses any other tag.")
	}
	d.paragraphs(strings.Join(append(facts, d.usedIn(u)...), " "))
	rows := [][]string{{"0", "0", "*none*"}}
	for _, arm := range u.Arms {
		rows = append(rows, append([]string{fmt.Sprint(arm.Tag)}, d.memberCells(arm)...))
	}
	d.table(append([]string{"Tag:", "Size:", "Arm"}, memberTitles...), rows)
}

func (d *document) enum(e *model.Enum) {
	title, column, rest := "Enum ", "Value:", "A value with no name passes through."
	if e.Flags {
		title, column, rest = "Flags ", "Mask:", "Any of these may be set together, and bits with no name pass through."
	}
	d.heading(3, e, title+code(e.Name))
	d.paragraphs(remarksOn(&e.Declaration)...)
	d.paragraphs(strings.Join(append(remarks{"Type: " + code(e.Scalar()) + ".", rest}, d.usedIn(e)...), " "))
	var rows [][]string
	for _, value := range e.Values {
		r := remarks(Paragraphs(value.Doc))
		r.marks(value)
		rows = append(rows, []string{Number(e, value), code(value.Name), r.cell()})
	}
	d.table([]string{column, "Name", "Description"}, rows)
}

func (d *document) constants(constants []*model.Constant) {
	var rows [][]string
	section(d, "Constants", constants, func(c *model.Constant) {
		rows = append(rows, []string{code(c.Name), code(c.Type), escape(model.ValueText(c.Type, c.Value)), escape(c.Unit()), remarksOn(&c.Declaration).cell()})
	})
	d.table([]string{"Name", "Type", "Value", "Unit", "Description"}, rows)
}

// ids lists the numbered messages, for whoever has a frame in hand.
func (d *document) ids(of *part) {
	numbered := slices.DeleteFunc(slices.Clone(of.Messages), func(m *model.Message) bool { return m.ID == 0 })
	slices.SortStableFunc(numbered, func(a, b *model.Message) int { return int(a.ID) - int(b.ID) })
	var rows [][]string
	section(d, "Ids", numbered, func(m *model.Message) {
		rows = append(rows, []string{ID(m.ID), d.link(m), strconv.Itoa(m.WireSize()), senderOf(m)})
	})
	d.table([]string{"Id", "Message", "Size:", "Sent by"}, rows)
}
