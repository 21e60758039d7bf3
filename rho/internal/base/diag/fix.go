package diag

import (
	"slices"
	"strconv"
	"strings"
)

// Fix is one way to mend a mistake. Its edits are in the diagnostic's file, and do not overlap.
type Fix struct {
	// Title reads as a command, as in: Write "u8".
	Title string
	Edits []Edit
}

// InOrder returns the edits from the start of the file to its end.
func (f Fix) InOrder() []Edit {
	return slices.SortedStableFunc(slices.Values(f.Edits), func(a, b Edit) int { return a.Span.Start - b.Span.Start })
}

// Edit puts Text in place of what Span covers. Its line ends are "\n", as in a Source.
type Edit struct {
	Span Span
	Text string
}

type fixKey struct {
	start, end int
	message    string
}

// leaveFixes keeps a finding's fixes with its file, for Findings to take up again.
func (f Finding) leaveFixes() {
	if key := (fixKey{f.Span.Start, f.Span.End, f.Message}); len(f.Fixes) > 0 {
		f.Span.Source.fixes.Store(key, f.Fixes)
	} else if f.Span.Source != nil {
		f.Span.Source.fixes.Delete(key)
	}
}

// Findings gives each diagnostic of a Reporter's List the fixes that it was reported with.
func Findings(list List) []Finding {
	findings := make([]Finding, len(list))
	for i, d := range list {
		findings[i].Diagnostic = d
		if d.Span.Source == nil {
			continue
		}
		if fixes, ok := d.Span.Source.fixes.Load(fixKey{d.Span.Start, d.Span.End, d.Message}); ok {
			findings[i].Fixes = fixes.([]Fix)
		}
	}
	return findings
}

// Replace returns a fix for each text that could stand in a span's place.
func Replace(at Span, texts ...string) []Fix {
	fixes := make([]Fix, len(texts))
	for i, text := range texts {
		title := "Write " + strconv.Quote(text)
		if text == "" {
			title = "Remove " + strconv.Quote(strings.TrimSpace(at.Text()))
		}
		fixes[i] = Fix{Title: title, Edits: []Edit{{at, text}}}
	}
	return fixes
}

// Remove returns the fix that is a span's Removal.
func Remove(at Span) []Fix {
	fixes := Replace(at, "")
	fixes[0].Edits[0] = Removal(at)
	return fixes
}

// Removal deletes a span with the space before it, or with its lines if nothing else is on them.
// Where it is an item of a list, the "," or ";" after it goes too.
func Removal(at Span) Edit {
	text := at.Source.Text
	before := strings.TrimRight(text[:at.Start], " \t")
	startsLine := before == "" || strings.HasSuffix(before, "\n")
	after := strings.TrimLeft(text[at.End:], " \t")
	if isItem := startsLine || strings.ContainsAny(before[len(before)-1:], ",;{("); isItem && strings.IndexAny(after[:min(len(after), 1)], ",;") == 0 {
		at.End = len(text) - len(after) + 1
		after = strings.TrimLeft(after[1:], " \t")
	}
	switch {
	case startsLine && strings.HasPrefix(after, "\n"):
		at.Start, at.End = len(before), len(text)-len(after)+1
	case startsLine:
		at.End = len(text) - len(after)
	default:
		at.Start = len(before)
	}
	return Edit{Span: at}
}

// After returns the empty span at the end of another, where an Edit adds text.
func After(at Span) Span { return Span{Source: at.Source, Start: at.End, End: at.End} }

// Apply returns a file as it was saved, with a fix made. The rest keeps every byte, and new lines end as the file's do.
func Apply(saved []byte, fix Fix) (mended []byte) {
	done := 0
	for _, edit := range fix.InOrder() {
		start, end := FileRange(edit.Span)
		mended = append(mended, saved[done:start]...)
		mended = append(mended, AsSaved(edit.Span.Source, edit.Text)...)
		done = end
	}
	return append(mended, saved[done:]...)
}
