package syntax

import (
	"iter"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
)

// Tokens yields each token from an offset to the end of the file, and whether it is a comment.
func (f *File) Tokens(offset int) iter.Seq2[diag.Span, bool] {
	return func(yield func(diag.Span, bool) bool) {
		for t := scan(f.Source.Text, offset); t.kind != endOfFile; t = scan(f.Source.Text, t.end()) {
			if !yield(diag.Span{Source: f.Source, Start: t.start, End: t.end()}, t.kind == comment) {
				return
			}
		}
	}
}
