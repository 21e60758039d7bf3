package draft

import (
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
)

// page is a file as text that is not yet formatted, with each item on a line of its own.
type page struct {
	file  *File
	lines []string
	// items is keyed by line, from 1.
	items map[int]*Item
}

func newPage(file *File) *page {
	p := &page{file: file, items: map[int]*Item{}}
	p.paragraphs("Imported from " + file.Origin + " by rho-import.\n" +
		"The bytes on the wire are Rho's, not " + file.Wire + "'s: both ends must be built from this schema.")
	p.paragraphs(file.Comments.Above...)
	if file.Namespace != "" {
		p.lines = append(p.lines, "namespace "+file.Namespace, "")
	}
	for _, include := range includes(file) {
		p.lines = append(p.lines, "include "+strconv.Quote(include))
	}
	for _, item := range file.Items {
		p.lines = append(p.lines, "")
		p.item(item)
	}
	p.paragraphs(file.Comments.Below...)
	return p
}

func (p *page) text() []byte { return []byte(strings.Join(p.lines, "\n") + "\n") }

// includes gives paths from the file's own folder, so that the schema needs no -I.
func includes(file *File) (paths []string) {
	needed := map[*File]bool{}
	for _, other := range file.Includes {
		needed[other] = true
	}
	Walk([]*File{file}, func(item *Item) {
		if item.Type.Declared != nil {
			needed[item.Type.Declared.file] = true
		}
	})
	delete(needed, file)
	for other := range needed {
		// Both paths lie within the output folder, so there is a way between them.
		relative, _ := filepath.Rel(path.Dir(file.Path), other.Path)
		paths = append(paths, filepath.ToSlash(relative))
	}
	slices.Sort(paths)
	return paths
}

func (p *page) comment(text string) {
	if text == "" {
		return
	}
	for line := range strings.SplitSeq(text, "\n") {
		p.lines = append(p.lines, strings.TrimSpace("// "+strings.Map(printable, line)))
	}
}

// printable keeps the joiners that some scripts, and emoji, are spelled with.
func printable(c rune) rune {
	if c == '\t' || unicode.IsGraphic(c) || unicode.Is(unicode.Join_Control, c) {
		return c
	}
	return unicode.ReplacementChar
}

func (p *page) paragraphs(texts ...string) {
	for _, text := range texts {
		p.lines = append(p.lines, "")
		p.comment(text)
		p.lines = append(p.lines, "")
	}
}

func (p *page) item(item *Item) {
	p.paragraphs(item.Comments.Above...)
	if item.Kind == Gap {
		p.paragraphs(item.Comments.Doc)
		p.paragraphs(item.Comments.Below...)
		return
	}
	p.comment(item.Comments.Doc)
	hasBody := item.Kind != Field && item.Kind != Value && item.Kind != Alias
	p.lines = append(p.lines, p.heading(item))
	p.items[len(p.lines)] = item
	if hasBody {
		p.lines[len(p.lines)-1] += " {"
	}
	for _, member := range item.Members {
		p.item(member)
	}
	p.paragraphs(item.Comments.Below...)
	if hasBody {
		p.lines = append(p.lines, "}")
	}
}

func (p *page) heading(item *Item) string {
	line := item.Name
	if item.Kind != Field && item.Kind != Value && item.Kind != Block {
		line = string(item.Kind) + " " + line
	}
	if item.Kind == Alias {
		line += " = " + p.typeName(item.Type)
	} else if item.Type != (Type{}) {
		line += ": " + p.typeName(item.Type)
	}
	if item.Default != nil {
		line += " = " + item.Default.Name
	} else if item.Literal != "" {
		line += " = " + item.Literal
	}
	for _, annotation := range item.Annotations {
		line += " " + annotation
	}
	if item.CName != "" {
		line += " @c_name(" + strconv.Quote(item.CName) + ")"
	}
	return line
}

func (p *page) typeName(t Type) string {
	if t.Declared == nil {
		return t.Builtin + t.Suffix
	}
	name := t.Declared.Name
	if t.Declared.Kind == Block {
		name = t.Declared.parent.Name + naming.Pascal(name)
	}
	if namespace := t.Declared.file.Namespace; namespace != p.file.Namespace {
		name = namespace + "." + name
	}
	return name + t.Suffix
}
