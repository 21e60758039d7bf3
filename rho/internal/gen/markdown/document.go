package markdown

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/emit"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/plan"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

type document struct {
	emit.Printer
	parts []*part
	// current is the namespace being written, whose names need no qualifier.
	current *model.Namespace
	anchors map[any]string
	// users holds the messages and unions that have a member of each type.
	users map[model.Named][]model.Named
}

// part is what the document has of one namespace.
type part struct {
	namespace *model.Namespace
	files     []*model.File
	model.Declarations
}

func generate(p *plan.Plan) ([][]byte, error) {
	d := &document{parts: partsOf(p), anchors: map[any]string{}, users: map[model.Named][]model.Named{}}
	d.index()
	d.Linef("<!-- %s -->", emit.Banner)
	for i, part := range d.parts {
		d.current = part.namespace
		d.heading(1, part.namespace, code(cmp.Or(part.namespace.Name, "protocol")))
		for _, file := range part.files {
			d.paragraphs(Paragraphs(model.DocOf(file))...)
		}
		d.paragraphs(fmt.Sprintf("Each message of this namespace begins with the version byte %d.", part.namespace.Version))
		if i == 0 {
			d.introduce()
		}
		d.ids(part)
		section(d, "Services", part.Services, d.service)
		section(d, "Rpcs", part.RPCs, d.rpc)
		section(d, "Messages", slices.DeleteFunc(slices.Clone(part.Messages), func(m *model.Message) bool { return m.RPC != nil }), func(m *model.Message) { d.message(3, m) })
		section(d, "Unions", part.Unions, d.union)
		section(d, "Enums and flags", part.Enums, d.enum)
		d.constants(part.Constants)
	}
	d.current = nil
	d.legend()
	return [][]byte{d.Trimmed()}, nil
}

// partsOf puts the library's own namespace first, and the others by name.
func partsOf(p *plan.Plan) (parts []*part) {
	reached, own := map[*model.File]bool{}, p.Library.Namespace()
	for _, file := range p.Reached() {
		if reached[file] = true; !slices.ContainsFunc(parts, func(other *part) bool { return other.namespace == file.Namespace }) {
			parts = append(parts, &part{namespace: file.Namespace})
		}
	}
	for _, part := range parts {
		part.files = slices.DeleteFunc(slices.Clone(part.namespace.Files), func(file *model.File) bool { return !reached[file] })
		part.Declarations = plan.Merge(part.files)
	}
	order := func(of *part) string {
		if of.namespace == own {
			return ""
		}
		return of.namespace.Name
	}
	slices.SortFunc(parts, func(a, b *part) int { return strings.Compare(order(a), order(b)) })
	return parts
}

// index gives everything its anchor. Each has a dot, unlike those that a renderer makes of headings, and is in lower case, as some make it.
func (d *document) index() {
	taken := map[string]int{}
	anchor := func(of any, name string) {
		name = strings.ToLower(name)
		if taken[name]++; taken[name] > 1 {
			name += fmt.Sprint("-", taken[name])
		}
		d.anchors[of] = name
	}
	for _, part := range d.parts {
		prefix := cmp.Or(part.namespace.Name, "protocol") + "."
		anchor(part.namespace, "namespace."+strings.TrimSuffix(prefix, "."))
		for _, declaration := range slices.Concat(named(part.Messages), named(part.Unions), named(part.Enums), named(part.RPCs), named(part.Services)) {
			anchor(declaration, prefix+declaration.Declared().Name)
			t, _ := declaration.(model.Type)
			for _, member := range model.Members(t) {
				held, ok := model.Element(member.Type).(model.Named)
				if users := d.users[held]; ok && (len(users) == 0 || users[len(users)-1] != declaration) {
					d.users[held] = append(users, declaration)
				}
			}
		}
	}
}

func named[T model.Named](declarations []T) (all []model.Named) {
	for _, declaration := range declarations {
		all = append(all, declaration)
	}
	return all
}

func (d *document) introduce() {
	text := "Offsets and sizes are in bytes. Numbers are little-endian, and there is no padding. [The last section](#the-wire.layout) says how each type is laid out."
	var others []string
	for _, part := range d.parts[1:] {
		others = append(others, fmt.Sprintf("[%s](#%s)", code(part.namespace.Name), d.anchors[part.namespace]))
	}
	if len(others) > 0 {
		text += " This document also holds " + strings.Join(others, ", ") + "."
	}
	d.paragraphs(text)
}

func (d *document) legend() {
	d.Blank()
	d.Linef(`# <a id="the-wire.layout"></a>The wire`)
	d.table([]string{"Type", "Bytes"}, [][]string{
		{"`u8` to `u64`, `i8` to `i64`", "An unsigned integer, or one in two's complement, of that many bits"},
		{"`f32`, `f64`", "An IEEE 754 float"},
		{"`bool`", "0 or 1. Anything but 0 reads as true"},
		{"`string[N]`", "N: the text, then zeros if it is shorter"},
		{"`T[N]`", "N values"},
		{"`T[<=N]`", "A `u16` count, then N slots, of which the unused ones are zeros"},
		{"`T?`", "A byte, 1 if there is a value and otherwise 0, then the value or zeros"},
		{"A message", "Its own version byte and fields, always at their full size within another"},
		{"A union", "A `u32` tag, 0 for no arm; then the arm; then zeros up to the union's size"},
	})
}

func section[T any](d *document, title string, items []T, write func(T)) {
	if len(items) > 0 {
		d.paragraphs("## " + title)
	}
	for _, item := range items {
		write(item)
	}
}

func (d *document) heading(level int, of any, text string) {
	d.paragraphs(fmt.Sprintf(`%s <a id="%s"></a>%s`, strings.Repeat("#", level), d.anchors[of], text))
}

func (d *document) paragraphs(lines ...string) {
	for _, line := range lines {
		d.Blank()
		d.Linef("%s", line)
	}
}

// table leaves out each column that is empty in every row. A title that ends in ":" is of a column of numbers.
func (d *document) table(titles []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	header, rule := make([]string, len(titles)), make([]string, len(titles))
	var used []int
	for i, title := range titles {
		header[i] = strings.TrimSuffix(title, ":")
		rule[i] = "---" + title[len(header[i]):]
		if slices.ContainsFunc(rows, func(row []string) bool { return i < len(row) && row[i] != "" }) {
			used = append(used, i)
		}
	}
	d.Blank()
	for _, row := range append([][]string{header, rule}, rows...) {
		cells := make([]string, len(used))
		for j, i := range used {
			if i < len(row) {
				cells[j] = row[i]
			}
		}
		d.Linef("| %s |", strings.Join(cells, " | "))
	}
}

func (d *document) link(to model.Named) string {
	name := to.Declared().FullName()
	if to.Declared().File.Namespace == d.current {
		name = to.Declared().Name
	}
	return fmt.Sprintf("[%s](#%s)", code(name), d.anchors[to])
}

func (d *document) links(to []model.Named) string {
	links := make([]string, len(to))
	for i, declaration := range to {
		links[i] = d.link(declaration)
	}
	return strings.Join(links, ", ")
}
