package format

import (
	"bytes"
	"strings"
	"unicode/utf8"
)

const (
	indentation = "    "
	// widestAligned keeps one long line from pushing its neighbours' comments far to the right.
	widestAligned = 60
)

// page collects lines, and aligns the comments that trail them.
type page struct {
	lines []line
	depth int
	// wantsBlank is set if a blank line goes before the next, and atTop if no blank line may.
	wantsBlank, atTop bool
}

type line struct {
	depth          int
	code, trailing []byte
}

func (p *page) blankLine() { p.wantsBlank = len(p.lines) > 0 && !p.atTop }

func (p *page) indent() { p.depth, p.atTop = p.depth+1, true }

func (p *page) outdent() { p.depth, p.atTop = p.depth-1, false }

func (p *page) newLine() {
	if p.wantsBlank {
		p.lines = append(p.lines, line{})
	}
	p.lines = append(p.lines, line{depth: p.depth})
	p.wantsBlank, p.atTop = false, false
}

// continueLine starts the rest of a line that a comment has broken.
func (p *page) continueLine() { p.lines = append(p.lines, line{depth: p.depth + 1}) }

func (p *page) write(code string) {
	last := &p.lines[len(p.lines)-1]
	last.code = append(last.code, code...)
}

func (p *page) writeTrailing(comment string) {
	last := &p.lines[len(p.lines)-1]
	last.trailing = append(last.trailing, " "+comment...)
}

// alignedWidth returns the width of a line whose comment is aligned with others, and otherwise 0.
func (l line) alignedWidth() int {
	if width := utf8.RuneCount(l.code); len(l.trailing) > 0 && width <= widestAligned && !bytes.Contains(l.code, []byte("\n")) {
		return width
	}
	return 0
}

func (p *page) render() []byte {
	var out bytes.Buffer
	for rest := p.lines; len(rest) > 0; {
		count, column := 0, 0
		for count == 0 || count < len(rest) && len(rest[count].code) > 0 && rest[count].depth == rest[0].depth {
			column = max(column, rest[count].alignedWidth())
			count++
		}
		for _, l := range rest[:count] {
			if len(l.code) > 0 {
				out.WriteString(strings.Repeat(indentation, l.depth))
			}
			out.Write(l.code)
			if width := l.alignedWidth(); width > 0 {
				out.WriteString(strings.Repeat(" ", column-width))
			}
			out.Write(l.trailing)
			out.WriteByte('\n')
		}
		rest = rest[count:]
	}
	return out.Bytes()
}
