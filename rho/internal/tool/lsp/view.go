package lsp

import (
	"slices"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/front/resolve"
	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/tool/lsp/workspace"
)

// view is a unit as it was compiled.
type view struct {
	resolve.Result
	unit     *workspace.Unit
	files    map[*diag.Source]*model.File
	outlines map[*diag.Source]*outline
}

// view compiles a unit, and keeps the result if it is an open file's own.
func (s *server) view(unit *workspace.Unit) *view {
	if v := s.views[unit.Key]; v != nil {
		return v
	}
	v := newView(unit, s.workspace.Compile(unit, nil))
	for path := range s.documents {
		if unit.Files[path] && s.workspace.Units(path)[0] == unit {
			s.views[unit.Key] = v
		}
	}
	return v
}

func newView(unit *workspace.Unit, result resolve.Result) *view {
	v := &view{Result: result, unit: unit, files: map[*diag.Source]*model.File{}, outlines: map[*diag.Source]*outline{}}
	for file, tree := range result.Trees {
		v.files[tree.Source] = file
	}
	return v
}

// outline returns that of one of the view's files.
func (v *view) outline(source *diag.Source) *outline {
	if v.outlines[source] == nil {
		file := v.files[source]
		o := newOutline(v.Trees[file], file, v.Aliases)
		for _, reference := range v.References {
			if reference.Span.Source == source {
				o.references = append(o.references, reference)
			}
		}
		v.outlines[source] = o
	}
	return v.outlines[source]
}

// declaredAt returns the symbol whose name a span covers, or nil for the start of an included file.
func (v *view) declaredAt(name diag.Span) *symbol {
	if name.Start == name.End {
		return nil
	}
	return v.outline(name.Source).byStart[name.Start]
}

// fileRequest is a request about a file, with that file's own view.
type fileRequest struct {
	fileParams
	*outline
	*ruler
	view *view
	path string
	// at is the offset of Position.
	at int
}

func inFile(handle func(*server, *fileRequest) (any, error)) handler {
	return takes(func(s *server, params fileParams) (any, error) {
		if params.TextDocument.URI == "" {
			return nil, failure(invalidParams, "no document is named")
		}
		r := &fileRequest{fileParams: params, path: s.pathOf(params.TextDocument.URI)}
		r.view = s.view(s.workspace.Units(r.path)[0])
		for source := range r.view.files {
			if s.workspace.PathOf(diag.Span{Source: source}) == r.path {
				r.outline, r.ruler = r.view.outline(source), s.ruler(source)
				return handle(s, r)
			}
		}
		return nil, failure(invalidParams, "%q is neither open nor a file", params.TextDocument.URI)
	})
}

func atPosition(handle func(*server, *fileRequest) (any, error)) handler {
	return inFile(func(s *server, r *fileRequest) (any, error) {
		if r.Position == nil {
			return nil, failure(invalidParams, "no position is given")
		}
		r.at = r.offset(*r.Position)
		return handle(s, r)
	})
}

// span returns the part of the file that the request is about, which is all of it if it has no Range.
func (r *fileRequest) span() diag.Span {
	if r.Range == nil {
		return diag.Span{Source: r.source, End: len(r.source.Text)}
	}
	start, end := r.offset(r.Range.Start), r.offset(r.Range.End)
	return diag.Span{Source: r.source, Start: min(start, end), End: max(start, end)}
}

func touches(at diag.Span, offset int) bool { return at.Start <= offset && offset <= at.End }

// mention is a name in the text.
type mention struct {
	span diag.Span
	// symbol is what it declares or uses. It is nil for an include.
	symbol *symbol
	// reference is nil for a declaration.
	reference *resolve.Reference
}

// mention returns the name at the cursor. A value of MessageId counts as a use of its message.
func (r *fileRequest) mention() (mention, bool) {
	if i := slices.IndexFunc(r.references, func(use resolve.Reference) bool { return touches(use.Span, r.at) }); i >= 0 {
		use := &r.references[i]
		return mention{use.Span, r.view.declaredAt(use.Target), use}, true
	}
	for _, s := range r.all {
		if name := s.Name.Span; name.Source != nil && touches(name, r.at) {
			return mention{span: name, symbol: s}, true
		}
	}
	return mention{}, false
}

// implied returns the message of an rpc, if that is what is used, as it has no name of its own in the text.
func (m mention) implied() *model.Message {
	if m.reference != nil {
		if message, ok := m.reference.Declaration.(*model.Message); ok && message.RPC != nil {
			return message
		}
	}
	if m.symbol != nil && m.symbol.kind == blockKind {
		return m.symbol.message
	}
	return nil
}

// place is where a name is declared, in whichever view.
type place struct {
	path   string
	offset int
}

func (s *server) placeOf(at diag.Span) place { return place{s.workspace.PathOf(at), at.Start} }
