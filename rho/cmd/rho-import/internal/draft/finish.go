package draft

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/front/format"
	"github.com/rules-rho/rules_rho/rho/internal/front/resolve"
	"github.com/rules-rho/rules_rho/rho/internal/gen"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/plan"
)

// mostRounds bounds the work of renaming. A round settles up to diag.Limit clashes.
const mostRounds = 20

// Finish returns the files, formatted, if they pass check. It renames what would clash in generated code,
// and reports all else that check finds at its place in the original.
func Finish(files []*File, report *Report) []plan.Output {
	paths := map[string]*File{}
	for _, file := range files {
		if other := paths[strings.ToLower(file.Path)]; other != nil {
			report.Errorf(file.At, "this and %s would both be written to %s; rename one", other.At.Source.Path, file.Path)
		}
		paths[strings.ToLower(file.Path)] = file
	}
	if report.Failed() {
		return nil
	}
	names := newNames(files, report)
	for round := 1; ; round++ {
		b := book{}
		for _, file := range files {
			b[file.Path] = newPage(file)
		}
		found := b.check()
		if round < mostRounds && b.settleClashes(found, names, report) {
			continue
		}
		for _, d := range found {
			b.passOn(d, report)
		}
		if report.Failed() {
			return nil
		}
		return b.format(report)
	}
}

// book holds pages by path.
type book map[string]*page

func (b book) check() (found diag.List) {
	texts := fstest.MapFS{}
	for path, page := range b {
		texts[path] = &fstest.MapFile{Data: page.text()}
	}
	schema, err := resolve.Load(resolve.Input{FS: texts, Paths: slices.Collect(maps.Keys(b))})
	if err == nil {
		found, err = gen.Review(schema, nil)
		found = append(found, schema.Warnings...)
	}
	if err != nil && !errors.As(err, &found) {
		return diag.List{{Message: err.Error()}}
	}
	return found
}

// origin returns the item on a span's line, if there is one, and where that came from.
func (b book) origin(span diag.Span) (*Item, diag.Span) {
	position := span.Position()
	page := b[position.Path]
	if page == nil {
		return nil, diag.Span{}
	}
	item := page.items[position.Line]
	if item == nil {
		return nil, page.file.At
	}
	if item.Kind == Block {
		item = item.parent
	}
	return item, item.At
}

func (b book) settleClashes(found diag.List, names *names, report *Report) bool {
	changed := map[*Item]bool{}
	for _, d := range found {
		clash, _, _ := strings.Cut(d.Message, ";")
		if len(d.Notes) == 0 || !strings.Contains(clash, " both become ") {
			continue
		}
		item, _ := b.origin(d.Span)
		other, _ := b.origin(d.Notes[0].Span)
		if item == nil || other == nil || changed[item] || changed[other] {
			continue
		}
		if item.CName == "" && (other.CName != "" || other.Derived && !item.Derived) {
			item, other = other, item
		}
		changed[item] = true
		if item.CName != "" {
			report.Warnf(item.At, "%s does not keep its name in C, as %s", item.CName, clash)
			item.CName = ""
			continue
		}
		if item.file.Namespace != other.file.Namespace {
			// An enum's values take its name, and a union's tags likewise.
			if item.Kind == Field || item.Kind == Value {
				if item = item.parent; changed[item] {
					continue
				}
				changed[item] = true
			}
			item.Spare = naming.Pascal(naming.Prefix(item.file.Namespace)) + item.Name
		}
		names.rename(item, clash, report)
	}
	return len(changed) > 0
}

func (b book) passOn(d diag.Diagnostic, report *Report) {
	_, at := b.origin(d.Span)
	for _, note := range d.Notes {
		if other, otherAt := b.origin(note.Span); other != nil {
			d.Message += " (see " + otherAt.Position().String() + ")"
		}
	}
	if d.Warning {
		report.Warnf(at, "check will warn: %s", d.Message)
	} else {
		report.Errorf(at, "as a schema: %s", d.Message)
	}
}

func (b book) format(report *Report) (outputs []plan.Output) {
	for _, path := range slices.Sorted(maps.Keys(b)) {
		result, err := format.Source(path, b[path].text())
		if err != nil {
			report.Errorf(b[path].file.At, "as a schema: %v", err)
			return nil
		}
		outputs = append(outputs, plan.Output{Path: path, Content: result.Text})
	}
	return outputs
}
