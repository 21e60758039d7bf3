package syntax

import (
	"bytes"
	"fmt"
	"unicode"
	"unicode/utf8"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
)

// decode returns the file's text, and false after reporting why it cannot be parsed.
func decode(path string, data []byte, report *diag.Reporter) (*diag.Source, bool) {
	start := diag.Span{Source: &diag.Source{Path: path}}
	switch {
	case len(data) > MaxFileSize:
		report.Errorf(start, "the file is larger than the limit of %d MiB", MaxFileSize>>20)
		return start.Source, false
	case looksLikeUTF16(data):
		report.Errorf(start, "the file is saved as UTF-16; save it as UTF-8")
		return start.Source, false
	}
	source := diag.NewSource(path, data)
	if utf8.ValidString(source.Text) {
		return source, true
	}
	for i, c := range source.Text {
		if _, size := utf8.DecodeRuneInString(source.Text[i:]); c == utf8.RuneError && size == 1 {
			report.Errorf(diag.Span{Source: source, Start: i, End: i + 1},
				"the byte 0x%02X is not UTF-8; save the file as UTF-8", source.Text[i])
			break
		}
	}
	// Only such a character is amiss, so the rest can still be checked, or found to be a program.
	return source, bytes.IndexByte(data, 0) < 0
}

func looksLikeUTF16(data []byte) bool {
	return bytes.HasPrefix(data, []byte{0xFF, 0xFE}) || bytes.HasPrefix(data, []byte{0xFE, 0xFF}) ||
		len(data) >= 2 && (data[0] == 0) != (data[1] == 0)
}

// describeCharacter names a character that word processors and web pages slip into text.
func describeCharacter(text string) string {
	c, _ := utf8.DecodeRuneInString(text)
	name := "the character " + text
	switch {
	case c == '\u00A0' || c == '\u202F' || c == '\u2007':
		name = "a non-breaking space"
	case c == '\uFEFF':
		name = "a byte order mark within the file"
	case unicode.IsSpace(c):
		name = "a typographic space"
	case !unicode.IsGraphic(c):
		name = "an invisible character"
	case unicode.Is(unicode.Quotation_Mark, c):
		name = "a curly quotation mark"
	case unicode.Is(unicode.Dash, c):
		name = "a typographic dash"
	}
	return fmt.Sprintf("%s (%U)", name, c)
}
