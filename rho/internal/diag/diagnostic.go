package diag

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Limit is the most errors, and the most warnings, that one run reports.
const Limit = 50

// Diagnostic is one mistake, or one warning.
type Diagnostic struct {
	Span    Span
	Message string
	Warning bool
	Notes   []Note
}

// Note points at another place that a Diagnostic concerns.
type Note struct {
	Span    Span
	Message string
}

// List is the diagnostics of one run. As an error it reads as the command prints it.
type List []Diagnostic

// Error renders every diagnostic with its source line.
func (l List) Error() string {
	return strings.TrimSuffix(Render(l, false), "\n")
}

// Reporter collects diagnostics up to the Limit. The zero value is ready to use.
type Reporter struct {
	list             List
	errors, warnings int
}

// Report adds diagnostics.
func (r *Reporter) Report(diagnostics ...Diagnostic) {
	for _, d := range diagnostics {
		count := &r.errors
		if d.Warning {
			count = &r.warnings
		}
		if *count < Limit && !slices.ContainsFunc(r.list, d.repeats) {
			*count++
			r.list = append(r.list, d)
		}
	}
}

// repeats catches one mistake that is met twice, as an attribute's type is by each of its rpcs.
func (d Diagnostic) repeats(other Diagnostic) bool {
	return d.Span == other.Span && d.Message == other.Message
}

// Errorf reports a mistake.
func (r *Reporter) Errorf(at Span, format string, args ...any) {
	r.Report(Diagnostic{Span: at, Message: fmt.Sprintf(format, args...)})
}

// Warnf reports something that is allowed but probably not meant.
func (r *Reporter) Warnf(at Span, format string, args ...any) {
	r.Report(Diagnostic{Span: at, Message: fmt.Sprintf(format, args...), Warning: true})
}

// Conflictf reports a mistake that involves a second place.
func (r *Reporter) Conflictf(at Span, other Note, format string, args ...any) {
	r.Report(Diagnostic{Span: at, Message: fmt.Sprintf(format, args...), Notes: []Note{other}})
}

// Errors counts the errors so far.
func (r *Reporter) Errors() int { return r.errors }

// Failed reports whether there is an error.
func (r *Reporter) Failed() bool { return r.errors > 0 }

// Full reports whether further errors are dropped, so that work on them can stop.
func (r *Reporter) Full() bool { return r.errors >= Limit }

// List returns what was reported, ordered by file and place.
func (r *Reporter) List() List {
	slices.SortStableFunc(r.list, func(a, b Diagnostic) int {
		return cmp.Or(cmp.Compare(a.Span.path(), b.Span.path()), cmp.Compare(a.Span.Start, b.Span.Start))
	})
	return r.list
}

// Err returns the List if it holds an error, and otherwise nil.
func (r *Reporter) Err() error {
	if !r.Failed() {
		return nil
	}
	return r.List()
}
