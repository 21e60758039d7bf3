package markdown

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/emit"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// escape makes one line of a user's text mean only itself, wherever it stands.
func escape(line string) string {
	var out strings.Builder
	text := []rune(strings.TrimSpace(line))
	isWordy := func(i int) bool {
		return 0 <= i && i < len(text) && (unicode.IsLetter(text[i]) || unicode.IsDigit(text[i]))
	}
	// Digits and then "." or ")" would begin a list.
	onlyDigits := true
	for i, c := range text {
		switch {
		case c == '_' && isWordy(i-1) && isWordy(i+1):
		case strings.ContainsRune("\\`*_[]<>|&~#$", c):
			out.WriteByte('\\')
		case i == 0 && strings.ContainsRune("-+=:", c) && !isWordy(1):
			out.WriteByte('\\')
		case i > 0 && onlyDigits && (c == '.' || c == ')') && !isWordy(i+1):
			out.WriteByte('\\')
		}
		out.WriteRune(c)
		onlyDigits = onlyDigits && unicode.IsDigit(c)
	}
	return out.String()
}

// Paragraphs returns a comment as paragraphs of one line each. Its prose is joined up, and the lines of a list or a drawing stay apart.
func Paragraphs(comment string) (paragraphs []string) {
	var paragraph strings.Builder
	for _, line := range append(emit.CommentLines(comment), "") {
		switch {
		case strings.TrimSpace(line) == "":
			if paragraph.Len() > 0 {
				paragraphs = append(paragraphs, paragraph.String())
			}
			paragraph.Reset()
			continue
		case paragraph.Len() == 0:
		case strings.ContainsAny(line[:1], " \t-*+|@0123456789"):
			paragraph.WriteString("<br>")
		default:
			paragraph.WriteByte(' ')
		}
		paragraph.WriteString(escape(line))
	}
	return paragraphs
}

// ID returns an id in both of the bases in which people meet it.
func ID(id uint16) string { return fmt.Sprintf("0x%04X (%[1]d)", id) }

// Bytes returns a size with its unit.
func Bytes(size int) string {
	if size == 1 {
		return "1 byte"
	}
	return fmt.Sprint(size, " bytes")
}

// Number returns a value of an enum in decimal, and one of flags as a mask.
func Number(enum *model.Enum, value *model.EnumValue) string {
	switch {
	case enum.Flags:
		return fmt.Sprintf("0x%0*X", 2*enum.WireSize(), uint64(value.Number))
	case enum.Unsigned:
		return fmt.Sprint(uint64(value.Number))
	}
	return fmt.Sprint(value.Number)
}

// Server names the side that serves a service.
func Server(isEdge bool) string {
	if isEdge {
		return "edge"
	}
	return "node"
}

// code is for names and types, which hold nothing that could end it.
func code(text any) string { return fmt.Sprint("`", text, "`") }

// remarks is the sentences of a cell, or the paragraphs of a section, in Markdown.
type remarks []string

func (r *remarks) addf(format string, args ...any) { *r = append(*r, fmt.Sprintf(format, args...)) }

// marks adds what the annotations of any kind of thing say.
func (r *remarks) marks(of interface {
	Deprecated() string
	CName() string
},
) {
	if renamed, ok := of.(interface{ Was() []string }); ok && len(renamed.Was()) > 0 {
		r.addf("Formerly `%s`.", strings.Join(renamed.Was(), "`, `"))
	}
	if of.CName() != "" {
		r.addf("In C, %s.", code(of.CName()))
	}
	if of.Deprecated() != "" {
		r.addf("**Deprecated:** %s", escape(of.Deprecated()))
	}
}

func (r remarks) cell() string { return strings.Join(r, "<br>") }

func remarksOn(d *model.Declaration) remarks {
	r := remarks(Paragraphs(d.Doc))
	r.marks(d)
	return r
}
