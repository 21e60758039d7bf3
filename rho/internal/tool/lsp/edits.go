package lsp

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/front/format"
)

// mostIncludes bounds the fixes for a name that many files declare.
const mostIncludes = 10

func (s *server) codeActions(r *fileRequest) (any, error) {
	actions := []object{}
	if only := r.Context.Only; len(only) > 0 && !slices.Contains(only, "quickfix") {
		return actions, nil
	}
	if !s.planned {
		s.plan()
	}
	for i, unit := range s.workspace.Units(r.path) {
		if k := s.checks[unit.Key]; k != nil && (i == 0 || len(unit.Guards) > 0) {
			s.run(k)
		}
	}
	// A fix is offered anywhere on its line, since the cursor is seldom on the very word.
	wanted, text := r.span(), r.source.Text
	wanted.Start = strings.LastIndexByte(text[:wanted.Start], '\n') + 1
	wanted.End += strings.IndexByte(text[wanted.End:]+"\n", '\n')
	for _, f := range s.findingsIn(r.path) {
		if f.Span.Start < 0 || f.Span.Start > wanted.End || f.Span.End < wanted.Start {
			continue
		}
		fixes := f.Fixes
		if includes := s.includeFixes(r, f); len(includes) > 0 {
			fixes = append(includes, slices.DeleteFunc(slices.Clone(fixes), func(fix diag.Fix) bool { return strings.HasPrefix(fix.Title, "Add include") })...)
		}
		for i, fix := range fixes {
			actions = append(actions, object{
				"title": fix.Title, "kind": "quickfix", "isPreferred": i == 0, "diagnostics": []diagnostic{s.diagnosticOf(f)},
				"edit": s.workspaceEdit(map[string]diag.Fix{r.path: fix}, ""),
			})
		}
	}
	return actions, nil
}

// includeFixes looks for an unknown name in the whole workspace, where the compiler looks only beside the file.
func (s *server) includeFixes(r *fileRequest, f finding) (fixes []diag.Fix) {
	if !strings.HasPrefix(f.Message, "unknown ") || f.Span.Source.Text != r.source.Text {
		return nil
	}
	qualifier, bare := naming.SplitQualified(f.Span.Text())
	var names []string
	for _, file := range s.workspace.Files() {
		if r.view.unit.Files[file.Path] || qualifier != "" && qualifier != file.Tree.Namespace() || !strings.Contains(file.Tree.Source.Text, bare) {
			continue
		}
		declares := func(d *symbol) bool {
			return d.Name.Text == bare && d.hasOwnName() && (d.parent == nil || d.kind == eventKind)
		}
		// A file that includes this one would close a cycle.
		if !file.Tree.IsProgram() && slices.ContainsFunc(newOutline(file.Tree, nil, nil).all, declares) && !s.workspace.Reaches(file.Path, r.path) {
			names = append(names, s.workspace.IncludeName(r.path, file.Path))
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	for _, name := range names[:min(len(names), mostIncludes)] {
		fixes = append(fixes, r.tree.AddHeader(fmt.Sprintf(`include "%s"`, name))...)
	}
	return fixes
}

// workspaceEdit takes the edits by path. An editor that can is asked to confirm them, if there is a caution.
func (s *server) workspaceEdit(fixes map[string]diag.Fix, caution string) object {
	can := s.client.Workspace.WorkspaceEdit
	confirms := caution != "" && can.DocumentChanges && can.ChangeAnnotationSupport != nil
	changes, documentChanges := object{}, []object{}
	for _, path := range slices.Sorted(maps.Keys(fixes)) {
		var edits []textEdit
		r := s.ruler(fixes[path].Edits[0].Span.Source)
		for _, edit := range fixes[path].InOrder() {
			if edits = append(edits, r.edit(edit.Span, edit.Text)); confirms {
				edits[len(edits)-1].AnnotationID = "caution"
			}
		}
		id := object{"uri": s.uriOf(path), "version": nil}
		if d := s.documents[path]; d != nil {
			id["version"] = d.version
		}
		changes[s.uriOf(path)], documentChanges = edits, append(documentChanges, object{"textDocument": id, "edits": edits})
	}
	switch {
	case confirms:
		annotation := object{"label": "Changes an id", "description": caution, "needsConfirmation": true}
		return object{"documentChanges": documentChanges, "changeAnnotations": object{"caution": annotation}}
	case can.DocumentChanges:
		return object{"documentChanges": documentChanges}
	}
	return object{"changes": changes}
}

// format leaves the buffer its line ends and byte order mark. It changes nothing in one that does not parse, whose diagnostics say why.
func (s *server) format(r *fileRequest) (any, error) {
	if len(r.tree.Mistakes) > 0 {
		return []textEdit{}, nil
	}
	old := r.source.Text
	result, err := format.Source(r.path, []byte(old))
	if err != nil || !result.Changed {
		return []textEdit{}, err
	}
	// The lines that stay at either end are left out, so that the cursor and marks in them stay too.
	before, after := strings.SplitAfter(old, "\n"), strings.SplitAfter(string(result.Text), "\n")
	changed := diag.Span{Source: r.source, End: len(old)}
	for len(before) > 0 && len(after) > 0 && before[0] == after[0] {
		changed.Start, before, after = changed.Start+len(before[0]), before[1:], after[1:]
	}
	for len(before) > 0 && len(after) > 0 && before[len(before)-1] == after[len(after)-1] {
		changed.End, before, after = changed.End-len(before[len(before)-1]), before[:len(before)-1], after[:len(after)-1]
	}
	return []textEdit{r.edit(changed, strings.Join(after, ""))}, nil
}
