package resolve

import (
	"fmt"
	"slices"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/base/startup"
	"github.com/rules-rho/rules_rho/rho/internal/front/syntax"
)

// candidates returns what a name may mean in a file. The file's own namespace wins.
func (r *resolver) candidates(file *fileScope, name string) []*symbol {
	if own := r.scopes[file.Namespace].symbols[name]; own != nil {
		return []*symbol{own}
	}
	return r.included(file, name)
}

// included returns the symbols of that name in the namespaces that a file sees.
func (r *resolver) included(file *fileScope, name string) []*symbol {
	namespace, bare := naming.SplitQualified(name)
	var found []*symbol
	for _, s := range r.named[bare] {
		if (namespace == "" || namespace == s.file.Namespace.Name) && r.sees(file, s.file.Namespace) {
			found = append(found, s)
		}
	}
	return found
}

func (r *resolver) ordinaryNamed(file *fileScope, name string) *syntax.Ordinary {
	if own := r.scopes[file.Namespace].ordinary[name]; own != nil || syntax.IsBuiltinType(name) {
		return own
	}
	qualifier, bare := naming.SplitQualified(name)
	for _, namespace := range r.schema.Namespaces {
		if found := r.scopes[namespace].ordinary[bare]; found != nil && (qualifier == "" || qualifier == namespace.Name) && r.sees(file, namespace) {
			return found
		}
	}
	return nil
}

// lookUp returns the one symbol that a name means, or reports why there is none. The kind is what the place needs.
func (r *resolver) lookUp(file *fileScope, name syntax.Name, kind string) *symbol {
	found := r.candidates(file, name.Text)
	switch {
	case len(found) == 1:
		r.checkSameWhenAlone(file, name, found[0])
		r.refer(name.Span, found[0].name.Span, found[0].model)
		return found[0]
	case len(found) > 1:
		first, second := found[0].fullName(), found[1].fullName()
		r.report.Suggestf(name.Span, diag.Replace(name.Span, first, second), "%q could be %s or %s; write it in full", name.Text, first, second)
	case !r.report.Full():
		r.reportUnknown(file, name, kind)
	}
	return nil
}

func (s *symbol) fullName() string { return s.file.Namespace.Name + "." + s.name.Text }

// checkSameWhenAlone refuses a name that would mean something else if its file were built alone.
func (r *resolver) checkSameWhenAlone(file *fileScope, name syntax.Name, s *symbol) {
	if s.file == file || s.file.Namespace != file.Namespace || len(r.named[name.Text]) < 2 {
		return
	}
	for _, other := range r.included(file, name.Text) {
		if other != s && !r.reaches(file, s.file) {
			fixes := slices.Concat(diag.Replace(name.Span, s.fullName(), other.fullName()), file.addInclude(s.file.Path))
			r.report.Add(diag.Finding{Fixes: fixes, Diagnostic: diag.Diagnostic{
				Span: name.Span,
				Message: fmt.Sprintf("%q is %s now, but %s when this file is built alone; write it in full, or add %s",
					name.Text, s.fullName(), other.fullName(), includeLine(file.Path, s.file.Path)),
				Notes: []diag.Note{{Span: s.name.Span, Message: s.fullName() + " is declared here"}},
			}})
			return
		}
	}
}

func (r *resolver) reportWrongKind(name syntax.Name, what string, declared diag.Span, kind string) {
	r.report.Conflictf(name.Span, diag.Note{Span: declared, Message: "it is declared here"}, "%q is %s, not a %s", name.Text, what, kind)
}

func (r *resolver) reportOrdinary(name syntax.Name, what string, declared diag.Span, kind string) {
	r.report.Conflictf(name.Span, diag.Note{Span: declared, Message: "it is declared here"},
		"%q is %s, which is ordinary code and not a %s of the schema", name.Text, what, kind)
}

func (r *resolver) reportUnknown(file *fileScope, name syntax.Name, kind string) {
	if ordinary := r.ordinaryNamed(file, name.Text); ordinary != nil {
		r.reportOrdinary(name, ordinary.What, ordinary.Name.Span, kind)
	} else if ours := syntax.OurSpelling(name.Text); ours != "" && kind == "type" {
		r.report.Suggestf(name.Span, syntax.Rewrite(name.Span, ours), "unknown type %q; write %q", name.Text, ours)
	} else if !r.mayBeUnread(file, name.Text) {
		advice, fixes := r.suggest(file, name, kind)
		r.report.Suggestf(name.Span, fixes, "unknown %s %q%s", kind, name.Text, advice)
	}
}

var likeScalar = startup.Regexp(`^[uif][0-9]+$`)

// mayBeUnread reports whether a name may be declared in text that another mistake kept from being read.
func (r *resolver) mayBeUnread(file *fileScope, name string) bool {
	_, bare := naming.SplitQualified(name)
	return r.lost[bare] || r.scopes[file.Namespace].incomplete && !likeScalar().MatchString(name)
}
