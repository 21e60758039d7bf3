package draft

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
)

// Report collects what could not be carried over. Unlike a diag.Reporter it has no limit, as nothing may go unsaid.
type Report struct {
	// Verbose makes Oncef give every place.
	Verbose bool

	list   diag.List
	failed bool
	// repeats counts the further places of each warning of Oncef.
	repeats map[string]int
}

// Errorf reports something that the user must settle before anything is written.
func (r *Report) Errorf(at diag.Span, format string, args ...any) {
	r.failed = true
	r.list = append(r.list, diag.Diagnostic{Span: at, Message: fmt.Sprintf(format, args...)})
}

// Warnf reports something that was changed or left out.
func (r *Report) Warnf(at diag.Span, format string, args ...any) {
	r.list = append(r.list, diag.Diagnostic{Span: at, Message: fmt.Sprintf(format, args...), Warning: true})
}

// Oncef is Warnf for what a protocol says all over. It gives the first place, and counts the others.
func (r *Report) Oncef(at diag.Span, format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if _, seen := r.repeats[message]; seen && !r.Verbose {
		r.repeats[message]++
		return
	}
	if r.repeats == nil {
		r.repeats = map[string]int{}
	}
	r.repeats[message] = 0
	r.Warnf(at, "%s", message)
}

// Failed reports whether there is an error.
func (r *Report) Failed() bool { return r.failed }

// List returns the diagnostics by file and place, with the errors last, where they are seen.
func (r *Report) List() diag.List {
	var warnings, errors diag.List
	for _, d := range r.list {
		if more := r.repeats[d.Message]; more > 0 {
			d.Message += fmt.Sprintf(" (and %d more; --verbose lists them)", more)
		}
		if d.Warning {
			warnings = append(warnings, d)
		} else {
			errors = append(errors, d)
		}
	}
	path := func(d diag.Diagnostic) string { return cmp.Or(d.Span.Source, &diag.Source{}).Path }
	byPlace := func(a, b diag.Diagnostic) int {
		return cmp.Or(cmp.Compare(path(a), path(b)), a.Span.Start-b.Span.Start)
	}
	slices.SortStableFunc(warnings, byPlace)
	slices.SortStableFunc(errors, byPlace)
	return append(warnings, errors...)
}
