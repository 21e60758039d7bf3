package schema

import "github.com/rules-rho/rules_rho/rho/internal/base/diag"

// Span is a range of text in a .rho file.
//
//	Source *Source       has the file's Path, and its Text with no byte order mark and "\n" for each line end
//	Start  int           offsets in that text
//	End    int
//
//	Position() Position  where it starts
//	Text() string        what it covers
type Span = diag.Span

// Position is a place as people count it: from 1, and in characters.
//
//	Path   string
//	Line   int         0 for a whole file
//	Column int
//
//	String() string    "path:line:column"
type Position = diag.Position

// Diagnostic is a mistake or a warning.
//
//	Span    Span
//	Message string
//	Warning bool
//	Notes   []Note    other places that it concerns, each a Span and a Message
type Diagnostic = diag.Diagnostic

// Diagnostics is the error that loading returns. It lists every independent mistake, up to 50.
//
//	Error() string    each with its source line, as the command prints them
type Diagnostics = diag.List
