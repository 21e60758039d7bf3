package diag

import (
	"cmp"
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

// Edit puts Text in place of what Span covers. Its line ends are "\n", as in a Source.
type Edit struct {
	Span Span
	Text string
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

// Apply returns a file as it was saved, with a fix made. The rest keeps every byte, and new lines end as the file's do.
func Apply(saved []byte, fix Fix) (mended []byte) {
	done := 0
	for _, edit := range slices.SortedStableFunc(slices.Values(fix.Edits), func(a, b Edit) int { return a.Span.Start - b.Span.Start }) {
		start, end := FileRange(edit.Span)
		mended = append(mended, saved[done:start]...)
		mended = append(mended, strings.ReplaceAll(edit.Text, "\n", cmp.Or(edit.Span.Source.lineEnd, "\n"))...)
		done = end
	}
	return append(mended, saved[done:]...)
}
