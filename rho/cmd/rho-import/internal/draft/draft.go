// Package draft holds a schema that is being made from another language's, with the place that each part came from.
// A reader builds Files, and Finish makes text of them that passes check.
package draft

import (
	"strconv"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
)

// File is one .rho file.
type File struct {
	// Path has slashes, and starts at the output folder.
	Path string
	At   diag.Span
	// Origin names the file that it came from, and Wire the encoding that it does not keep.
	Origin, Wire string
	Namespace    string
	// Includes needs to hold only the files whose types this one does not use.
	Includes []*File
	Comments Comments
	Items    []*Item
}

// Comments holds text with no comment marks.
type Comments struct {
	// Doc describes the item. Above and Below are paragraphs that stand apart, before it and after its last member.
	Doc          string
	Above, Below []string
}

// Add adds a line to Doc, unless it is empty.
func (c *Comments) Add(line string) {
	if c.Doc != "" && line != "" {
		c.Doc += "\n"
	}
	c.Doc += line
}

// Kind is what an Item is. That of a declaration is its keyword.
type Kind string

// The kinds of Item.
const (
	Message Kind = "message"
	Enum    Kind = "enum"
	Flags   Kind = "flags"
	Union   Kind = "union"
	Alias   Kind = "type"
	Service Kind = "service"
	RPC     Kind = "rpc"
	// Block is named "request", "response" or "extensions".
	Block Kind = "block"
	// Field is also a union's arm.
	Field Kind = "field"
	Value Kind = "value"
	// Gap is only comments, in the place of something that was left out.
	Gap Kind = "gap"
)

// Item is a declaration or a member.
type Item struct {
	Kind Kind
	Name string
	// Spare is the name to try first if Name is taken.
	Spare string
	// Derived marks a name that the importer made up, which yields to one that the user wrote.
	Derived  bool
	At       diag.Span
	Comments Comments
	Type     Type
	// Literal is a default, a tag or a value's number. Default is a default that is an enum's value.
	Literal     string
	Default     *Item
	CName       string
	Annotations []string
	Members     []*Item

	file   *File
	parent *Item
}

// Type is a built-in type or a declared one, then any bounds and "?".
type Type struct {
	Builtin  string
	Declared *Item
	Suffix   string
}

// LeftOut returns the Gap for something that was not carried over.
func LeftOut(what string, comments Comments) *Item {
	comments.Add("Not imported: " + what)
	return &Item{Kind: Gap, Comments: comments}
}

// longestText is the most bytes of an annotation's text.
const longestText = 255

// Annotate adds an annotation that takes one line of text.
func (i *Item) Annotate(name, text string) {
	text = diag.Printable(strings.Join(strings.Fields(text), " "))
	if len(text) > longestText {
		i.Comments.Add(text)
		text = strings.ToValidUTF8(text[:longestText-len("…")], "") + "…"
	}
	i.Annotations = append(i.Annotations, "@"+name+"("+strconv.Quote(text)+")")
}

// SetID gives a message its id, and returns false for one that a link does not allow.
func (i *Item) SetID(id uint64) bool {
	if id == 0 || id == 0x0FFF || id > 0xFFFF {
		return false
	}
	i.Annotations = append(i.Annotations, "@id("+strconv.FormatUint(id, 10)+")")
	return true
}

// IDRule says what SetID takes.
const IDRule = "an id is from 1 to 65,535, and not 4,095"

// ShortenValues drops a prefix, such as "MODE_", from each of an enum's values that can do without it, as generated code puts it back.
func (i *Item) ShortenValues(prefix string) {
	taken := map[string]bool{"true": true, "false": true}
	for _, value := range i.Members {
		taken[value.Name] = true
	}
	for _, value := range i.Members {
		if short := strings.TrimPrefix(value.Name, prefix); naming.IsIdentifier(short) && short[0] != '_' && !taken[short] {
			value.Name = short
		}
	}
}

// Walk visits every item, each before its members.
func Walk(files []*File, visit func(*Item)) {
	var walk func(*File, *Item, []*Item)
	walk = func(file *File, parent *Item, items []*Item) {
		for _, item := range items {
			item.file, item.parent = file, parent
			visit(item)
			walk(file, item, item.Members)
		}
	}
	for _, file := range files {
		walk(file, nil, file.Items)
	}
}
