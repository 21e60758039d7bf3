package lsp

import (
	"bytes"
	"sort"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
)

var byteOrderMark = []byte("\uFEFF")

// ruler turns the offsets of a Source into positions, and back.
type ruler struct {
	source *diag.Source
	// markWidth is 1 if the editor's own text begins with a byte order mark. Most editors hide it, and do not count it.
	markWidth uint32
	// last is where the ruler was, so that going along one long line takes one pass.
	lastOffset int
	last       position
}

func (s *server) ruler(source *diag.Source) *ruler {
	r := &ruler{source: source}
	if d := s.documents[s.workspace.PathOf(diag.Span{Source: source})]; d != nil && bytes.HasPrefix(d.text, byteOrderMark) {
		r.markWidth = 1
	}
	return r
}

func (r *ruler) position(offset int) position {
	starts := diag.LineStarts(r.source)
	line := sort.SearchInts(starts, offset+1) - 1
	if r.last.Line != uint32(line) || r.lastOffset > offset {
		r.lastOffset, r.last = starts[line], position{Line: uint32(line)}
	}
	r.lastOffset, r.last.Character = offset, r.last.Character+width(r.source.Text[r.lastOffset:offset])
	if line == 0 {
		return position{Character: r.last.Character + r.markWidth}
	}
	return r.last
}

// rangeOf gives the start of the file for a span that has no text.
func (r *ruler) rangeOf(at diag.Span) textRange {
	return textRange{r.position(max(at.Start, 0)), r.position(max(at.End, 0))}
}

// offset takes what lies past the end of a line, or of the file, for that end.
func (r *ruler) offset(p position) int {
	starts := diag.LineStarts(r.source)
	if int64(p.Line) >= int64(len(starts)) {
		return len(r.source.Text)
	}
	if p.Line == 0 {
		p.Character -= min(p.Character, r.markWidth)
	}
	return starts[p.Line] + advance(r.source.Text[starts[p.Line]:], p.Character)
}

func (r *ruler) edit(at diag.Span, text string) textEdit {
	return textEdit{Range: r.rangeOf(at), NewText: diag.AsSaved(r.source, text)}
}

// width counts text in UTF-16.
func width(text string) (units uint32) {
	for _, c := range text {
		units += uint32(utf16.RuneLen(c))
	}
	return units
}

// advance returns how many bytes of a line make up that many units of UTF-16.
func advance[T string | []byte](line T, units uint32) (size int) {
	for left := int64(units); left > 0 && size < len(line) && line[size] != '\n' && line[size] != '\r'; {
		c, n := utf8.DecodeRuneInString(string(line[size:min(size+utf8.UTFMax, len(line))]))
		size, left = size+n, left-int64(utf16.RuneLen(c))
	}
	return size
}

// bufferOffset is ruler.offset for a buffer's own bytes, with whatever line ends it has.
func bufferOffset(text []byte, p position) (offset int) {
	for line := uint32(0); line < p.Line && offset < len(text); offset++ {
		if c := text[offset]; c == '\n' || c == '\r' && !bytes.HasPrefix(text[offset+1:], []byte("\n")) {
			line++
		}
	}
	return offset + advance(text[offset:], p.Character)
}

func (s *server) locate(at diag.Span) location {
	return location{s.uriOf(s.workspace.PathOf(at)), s.ruler(at.Source).rangeOf(at)}
}
