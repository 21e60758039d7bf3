package schema

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/diag"
	"github.com/rules-rho/rules_rho/rho/internal/syntax"
)

func splitName(name string) (namespace, bare string) {
	dot := strings.LastIndexByte(name, '.')
	return name[:max(dot, 0)], name[dot+1:]
}

// candidates returns what a name may mean in a file. The file's own namespace wins.
func (r *resolver) candidates(file *fileScope, name string) []*symbol {
	if own := r.scopes[file.Namespace].symbols[name]; own != nil {
		return []*symbol{own}
	}
	return r.included(file, name)
}

// included returns the symbols of that name in the namespaces that a file sees.
func (r *resolver) included(file *fileScope, name string) []*symbol {
	namespace, bare := splitName(name)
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
	qualifier, bare := splitName(name)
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
		return found[0]
	case len(found) > 1:
		r.report.Errorf(name.Span, "%q could be %s or %s; write it in full", name.Text, found[0].fullName(), found[1].fullName())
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
			r.report.Conflictf(name.Span, diag.Note{Span: s.name.Span, Message: s.fullName() + " is declared here"},
				"%q is %s now, but %s when this file is built alone; write it in full, or add %s",
				name.Text, s.fullName(), other.fullName(), includeLine(file.Path, s.file.Path))
			return
		}
	}
}

func (r *resolver) reportWrongKind(name syntax.Name, what string, declared Span, kind string) {
	r.report.Conflictf(name.Span, diag.Note{Span: declared, Message: "it is declared here"}, "%q is %s, not a %s", name.Text, what, kind)
}

func (r *resolver) reportOrdinary(name syntax.Name, what string, declared Span, kind string) {
	r.report.Conflictf(name.Span, diag.Note{Span: declared, Message: "it is declared here"},
		"%q is %s, which is ordinary code and not a %s of the schema", name.Text, what, kind)
}

func (r *resolver) reportUnknown(file *fileScope, name syntax.Name, kind string) {
	if ordinary := r.ordinaryNamed(file, name.Text); ordinary != nil {
		r.reportOrdinary(name, ordinary.What, ordinary.Name.Span, kind)
	} else if ours := syntax.OurSpelling(name.Text); ours != "" && kind == "type" {
		r.report.Errorf(name.Span, "unknown type %q; write %q", name.Text, ours)
	} else if !r.mayBeUnread(file, name.Text) {
		r.report.Errorf(name.Span, "unknown %s %q%s", kind, name.Text, r.suggest(file, name.Text, kind))
	}
}

var likeScalar = regexp.MustCompile(`^[uif][0-9]+$`)

// mayBeUnread reports whether a name may be declared in text that another mistake kept from being read.
func (r *resolver) mayBeUnread(file *fileScope, name string) bool {
	_, bare := splitName(name)
	return r.lost[bare] || r.scopes[file.Namespace].incomplete && !likeScalar.MatchString(name)
}

func (r *resolver) suggest(file *fileScope, name, kind string) string {
	namespace, bare := splitName(name)
	for _, s := range r.named[bare] {
		if r.sees(file, s.file.Namespace) {
			return didYouMean(s.fullName())
		}
		if namespace == "" || namespace == s.file.Namespace.Name {
			return "; add " + includeLine(file.Path, s.file.Path)
		}
	}
	for _, neighbour := range r.set.Neighbours(file.loaded) {
		declares := func(decl syntax.Decl) bool {
			_, isHeader := decl.(*syntax.Header)
			return !isHeader && decl.Base().Name.Text == bare
		}
		if neighbour != file.loaded && slices.ContainsFunc(neighbour.Decls, declares) {
			return "; add " + includeLine(file.Path, neighbour.Source.Path)
		}
	}
	known := append(scalarNames[:], "string")
	for _, s := range r.symbols {
		if r.sees(file, s.file.Namespace) {
			known = append(known, s.name.Text)
		}
	}
	closest := diag.Closest(bare, slices.Values(known))
	if closest == "" && kind == "type" {
		closest = syntax.NearlyOurSpelling(bare)
	}
	return didYouMean(closest)
}

func includeLine(from, target string) string {
	if relative, err := filepath.Rel(filepath.Dir(from), target); err == nil {
		target = relative
	}
	return fmt.Sprintf("include %q", filepath.ToSlash(target))
}
