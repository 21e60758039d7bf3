// Package format gives a .rho file its one canonical layout. It changes white
// space and drops optional separators, and leaves ordinary code as it is.
package format

import (
	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/front/syntax"
)

// Result is a formatted file.
type Result struct {
	Path string
	// Text has no byte order mark, and its lines end in "\n".
	Text []byte
	// Changed is set if the file differs from Text in more than those two things.
	Changed bool
}

// Source formats the text of a file. If that does not parse, the error is a diag.List.
func Source(path string, data []byte) (Result, error) {
	file, mistakes := syntax.Parse(path, data)
	if len(mistakes) > 0 {
		return Result{}, mistakes
	}
	text := layOut(file)
	changed := string(text) != file.Source.Text
	if changed && !parsesAlike(file, text) {
		return Result{}, diag.List{{Span: diag.WholeFile(path), Message: "this file would read differently once formatted, so it is left alone"}}
	}
	return Result{Path: path, Text: text, Changed: changed}, nil
}

// parsesAlike guards against text whose meaning hangs on a line break or a separator, as a keyword used as a name can.
func parsesAlike(file *syntax.File, text []byte) bool {
	again, mistakes := syntax.Parse(file.Source.Path, text)
	if len(mistakes) > 0 || len(again.Decls) != len(file.Decls) {
		return false
	}
	for i, decl := range file.Decls {
		if kindOf(decl) != kindOf(again.Decls[i]) || decl.Base().Name.Text != again.Decls[i].Base().Name.Text {
			return false
		}
	}
	return true
}
