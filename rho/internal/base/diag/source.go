// Package diag holds places in source files, and the diagnostics that point at them.
package diag

import (
	"cmp"
	"fmt"
	"sort"
	"strings"
	"sync"
	"unicode/utf8"
)

// Source is the text of one file, with no byte order mark and with "\n" for every line end.
type Source struct {
	Path string
	Text string

	// markSize and shortened tell what Text lacks: a byte order mark, and a "\r" before the "\n" at each of these offsets.
	markSize  int
	shortened []int
	// lineEnd is "" in a file with no "\r".
	lineEnd string

	indexOnce  sync.Once
	lineStarts []int

	// fixes maps a fixKey to the []Fix of a diagnostic in this file, for which a List has no room.
	fixes sync.Map
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// NewSource makes a Source from a file as an editor saved it.
func NewSource(path string, data []byte) *Source {
	text := strings.TrimPrefix(string(data), "\uFEFF")
	s := &Source{Path: path, Text: text, markSize: len(data) - len(text)}
	first := strings.IndexByte(text, '\r')
	if first < 0 {
		return s
	}
	s.Text, s.lineEnd = lineEnds.Replace(text), "\r"
	if strings.HasPrefix(text[first:], "\r\n") {
		s.lineEnd = "\r\n"
	}
	for i := first; i+1 < len(text); i++ {
		if text[i] == '\r' && text[i+1] == '\n' {
			s.shortened = append(s.shortened, i-len(s.shortened))
		}
	}
	return s
}

// FileRange returns the bytes that a span covers in its file as that was saved, whatever its line ends.
func FileRange(s Span) (start, end int) {
	offset := func(at int) int { return s.Source.markSize + at + sort.SearchInts(s.Source.shortened, at) }
	return offset(s.Start), offset(s.End)
}

// AsSaved gives text the line ends that a file has.
func AsSaved(s *Source, text string) string {
	return strings.ReplaceAll(text, "\n", cmp.Or(s.lineEnd, "\n"))
}

// LineStarts returns the offset at which each line starts. The result is shared.
func LineStarts(s *Source) []int {
	s.indexOnce.Do(func() {
		s.lineStarts = []int{0}
		for i := range len(s.Text) {
			if s.Text[i] == '\n' {
				s.lineStarts = append(s.lineStarts, i+1)
			}
		}
	})
	return s.lineStarts
}

// line returns the number of the line that holds offset, and the offset at which it starts.
func (s *Source) line(offset int) (number, start int) {
	number = sort.SearchInts(LineStarts(s), offset+1)
	return number, s.lineStarts[number-1]
}

// Span is a range of bytes in a Source. The zero Span is no place at all.
type Span struct {
	Source     *Source
	Start, End int
}

// WholeFile stands for a file whose text could not be read.
func WholeFile(path string) Span {
	return Span{Source: &Source{Path: path}, Start: -1, End: -1}
}

func (s Span) hasText() bool { return s.Source != nil && s.Start >= 0 }

// Text returns the text that the span covers.
func (s Span) Text() string {
	if !s.hasText() {
		return ""
	}
	return s.Source.Text[s.Start:s.End]
}

// Position returns where the span starts.
func (s Span) Position() Position {
	if !s.hasText() {
		return Position{Path: s.path()}
	}
	number, start := s.Source.line(s.Start)
	return Position{Path: s.Source.Path, Line: number, Column: utf8.RuneCountInString(s.Source.Text[start:s.Start]) + 1}
}

func (s Span) path() string {
	if s.Source == nil {
		return ""
	}
	return s.Source.Path
}

// Position is a place as people count it: from 1, and in characters. Line and
// Column are 0 for a whole file.
type Position struct {
	Path   string `json:"path,omitempty"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
}

// String returns "path:line:column", or the path alone for a whole file.
func (p Position) String() string {
	if p.Line == 0 {
		return p.Path
	}
	return fmt.Sprintf("%s:%d:%d", p.Path, p.Line, p.Column)
}
