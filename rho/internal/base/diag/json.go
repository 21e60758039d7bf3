package diag

import (
	"encoding/json"
	"io"
)

type jsonRange struct {
	Position
	EndLine   int `json:"end_line,omitempty"`
	EndColumn int `json:"end_column,omitempty"`
}

type jsonEntry struct {
	jsonRange
	Severity string      `json:"severity"`
	Message  string      `json:"message"`
	Notes    []jsonEntry `json:"notes,omitempty"`
	Fixes    []jsonFix   `json:"fixes,omitempty"`
}

type jsonFix struct {
	Title string     `json:"title"`
	Edits []jsonEdit `json:"edits"`
}

type jsonEdit struct {
	jsonRange
	Offset    int    `json:"offset"`
	EndOffset int    `json:"end_offset"`
	Text      string `json:"text"`
}

func newJSONRange(at Span) jsonRange {
	end := After(at).Position()
	return jsonRange{Position: at.Position(), EndLine: end.Line, EndColumn: end.Column}
}

func newJSONFix(fix Fix) jsonFix {
	written := jsonFix{Title: fix.Title}
	for _, edit := range fix.InOrder() {
		e := jsonEdit{jsonRange: newJSONRange(edit.Span), Text: AsSaved(edit.Span.Source, edit.Text)}
		e.Path = ""
		e.Offset, e.EndOffset = FileRange(edit.Span)
		written.Edits = append(written.Edits, e)
	}
	return written
}

// WriteJSON writes one JSON object a line, for editors and other tools.
func WriteJSON(w io.Writer, list List) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	for _, f := range Findings(list) {
		entry := jsonEntry{jsonRange: newJSONRange(f.Span), Severity: "error", Message: f.Message}
		if f.Warning {
			entry.Severity = "warning"
		}
		for _, note := range f.Notes {
			entry.Notes = append(entry.Notes, jsonEntry{jsonRange: newJSONRange(note.Span), Severity: "note", Message: note.Message})
		}
		for _, fix := range f.Fixes {
			entry.Fixes = append(entry.Fixes, newJSONFix(fix))
		}
		if err := encoder.Encode(entry); err != nil {
			return err
		}
	}
	return nil
}
