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

// Finding is a Diagnostic with its fixes. They are not in Diagnostic, which is public, and whose unkeyed literals must compile.
type Finding struct {
	Diagnostic
	// Fixes holds the ways to mend it that need no further choice, the likeliest first.
	Fixes []Fix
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
	findings         []Finding
	errors, warnings int
	closed           bool
}

// Report adds diagnostics that have no fixes.
func (r *Reporter) Report(diagnostics ...Diagnostic) {
	for _, d := range diagnostics {
		r.Add(Finding{Diagnostic: d})
	}
}

// Add adds findings.
func (r *Reporter) Add(findings ...Finding) {
	for _, f := range findings {
		count := &r.errors
		if f.Warning {
			count = &r.warnings
		}
		if *count < Limit && !r.closed && !slices.ContainsFunc(r.findings, f.repeats) {
			*count++
			r.findings = append(r.findings, f)
		}
	}
}

// repeats catches one mistake that is met twice, as an attribute's type is by each of its rpcs.
func (f Finding) repeats(other Finding) bool {
	return f.Span == other.Span && f.Message == other.Message
}

// Errorf reports a mistake.
func (r *Reporter) Errorf(at Span, format string, args ...any) {
	r.Report(Diagnostic{Span: at, Message: fmt.Sprintf(format, args...)})
}

// Suggestf reports a mistake, and the ways to mend it.
func (r *Reporter) Suggestf(at Span, fixes []Fix, format string, args ...any) {
	r.Add(Finding{Diagnostic{Span: at, Message: fmt.Sprintf(format, args...)}, fixes})
}

// Warnf reports something that is allowed but probably not meant.
func (r *Reporter) Warnf(at Span, format string, args ...any) {
	r.Report(Diagnostic{Span: at, Message: fmt.Sprintf(format, args...), Warning: true})
}

// Advisef is Warnf with the ways to mend it.
func (r *Reporter) Advisef(at Span, fixes []Fix, format string, args ...any) {
	r.Add(Finding{Diagnostic{Span: at, Message: fmt.Sprintf(format, args...), Warning: true}, fixes})
}

// Conflictf reports a mistake that involves a second place.
func (r *Reporter) Conflictf(at Span, other Note, format string, args ...any) {
	r.Report(Diagnostic{Span: at, Message: fmt.Sprintf(format, args...), Notes: []Note{other}})
}

// Settlef is Conflictf with the ways to mend it.
func (r *Reporter) Settlef(at Span, other Note, fixes []Fix, format string, args ...any) {
	r.Add(Finding{Diagnostic{Span: at, Message: fmt.Sprintf(format, args...), Notes: []Note{other}}, fixes})
}

// Errors counts the errors so far.
func (r *Reporter) Errors() int { return r.errors }

// Failed reports whether there is an error.
func (r *Reporter) Failed() bool { return r.errors > 0 }

// Full reports whether further errors are dropped, so that work on them can stop.
func (r *Reporter) Full() bool { return r.errors >= Limit || r.closed }

// Close drops all that is reported from now on.
func (r *Reporter) Close() { r.closed = true }

// Findings returns what was reported, ordered by file and place.
func (r *Reporter) Findings() []Finding {
	slices.SortStableFunc(r.findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Span.path(), b.Span.path()), cmp.Compare(a.Span.Start, b.Span.Start))
	})
	return r.findings
}

// List is Findings as the public type. The function Findings gives the fixes back.
func (r *Reporter) List() (list List) {
	for _, f := range r.Findings() {
		f.leaveFixes()
		list = append(list, f.Diagnostic)
	}
	return list
}

// Err returns the List if it holds an error, and otherwise nil.
func (r *Reporter) Err() error {
	if !r.Failed() {
		return nil
	}
	return r.List()
}
