package diag

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	bold   = "\x1b[1m"
	red    = "\x1b[1;31m"
	yellow = "\x1b[1;33m"
	cyan   = "\x1b[1;36m"
	reset  = "\x1b[0m"

	// excerptReach is how many bytes of a long line are shown on each side of the caret.
	excerptReach = 120
	// longestMessage keeps a megabyte of name from flooding the terminal.
	longestMessage = 8 << 10
)

// Render gives each diagnostic as "path:line:column: message", its source line and a caret.
func Render(list List, colour bool) string {
	r := renderer{colour: colour}
	errors := 0
	for _, d := range list {
		if d.Warning {
			r.entry(d.Span, "warning: ", yellow, d.Message)
		} else {
			errors++
			r.entry(d.Span, "", red, d.Message)
		}
		for _, note := range d.Notes {
			r.entry(note.Span, "note: ", cyan, note.Message)
		}
	}
	if errors >= Limit {
		r.WriteString("too many errors; the rest are not shown\n")
	}
	return r.String()
}

type renderer struct {
	strings.Builder
	colour bool
}

func (r *renderer) paint(style, text string) {
	if r.colour && text != "" {
		text = style + text + reset
	}
	r.WriteString(text)
}

func (r *renderer) entry(at Span, label, style, message string) {
	if place := at.Position().String(); place != "" {
		r.paint(bold, Printable(place)+": ")
	}
	r.paint(style, label)
	r.WriteString(Printable(Shortened(message)) + "\n")
	if !at.hasText() {
		return
	}
	before, after := excerpt(at)
	r.WriteString(before + after + "\n")
	for _, c := range before {
		if c != '\t' {
			c = ' '
		}
		r.WriteRune(c)
	}
	r.paint(style, "^")
	r.WriteByte('\n')
}

// Shortened cuts a message that is too long to show.
func Shortened(message string) string {
	if len(message) > longestMessage {
		return message[:longestMessage] + "…"
	}
	return message
}

// excerpt returns the span's line, split where the span starts.
func excerpt(at Span) (before, after string) {
	_, lineStart := at.Source.line(at.Start)
	before = at.Source.Text[lineStart:at.Start]
	after, _, _ = strings.Cut(at.Source.Text[at.Start:], "\n")
	if len(before) > excerptReach {
		before = "…" + strings.ToValidUTF8(before[len(before)-excerptReach:], "")
	}
	if len(after) > excerptReach {
		after = strings.ToValidUTF8(after[:excerptReach], "") + "…"
	}
	return Printable(before), Printable(after)
}

// Printable replaces, one for one, the characters that a terminal or a compiler would act on.
func Printable(text string) string {
	return strings.Map(func(c rune) rune {
		if c == '\t' || unicode.IsGraphic(c) {
			return c
		}
		return utf8.RuneError
	}, text)
}
