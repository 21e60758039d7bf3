package resolve

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/front/syntax"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// suggest says what an unknown name may have meant.
func (r *resolver) suggest(file *fileScope, name syntax.Name, kind string) (advice string, fixes []diag.Fix) {
	include := func(path string) (string, []diag.Fix) {
		return "; add " + includeLine(file.Path, path), file.addInclude(path)
	}
	namespace, bare := naming.SplitQualified(name.Text)
	for _, s := range r.named[bare] {
		if r.sees(file, s.file.Namespace) {
			return diag.DidYouMean(s.fullName()), diag.Replace(name.Span, s.fullName())
		}
		if namespace != "" && namespace != s.file.Namespace.Name {
			continue
		}
		if r.reaches(s.file, file) {
			return fmt.Sprintf("; %s is in a file that includes this one, so move it to a file that both can include", s.fullName()), nil
		}
		return include(s.file.Path)
	}
	for _, neighbour := range r.set.Neighbours(file.loaded) {
		declares := func(decl syntax.Decl) bool {
			_, isHeader := decl.(*syntax.Header)
			return !isHeader && decl.Base().Name.Text == bare
		}
		if neighbour != file.loaded && slices.ContainsFunc(neighbour.Decls, declares) {
			return include(neighbour.Source.Path)
		}
	}
	known := append(slices.Clone(model.ScalarNames()), "string")
	for _, s := range r.symbols {
		if r.sees(file, s.file.Namespace) {
			known = append(known, s.name.Text)
		}
	}
	closest := diag.Closest(bare, slices.Values(known))
	if closest == "" && kind == "type" {
		closest = syntax.NearlyOurSpelling(bare)
	}
	if closest == "" && kind == "message" && namespace == "" {
		return fmt.Sprintf(`; to declare it, write "event %s { … }"`, bare), diag.Replace(name.Span, bare+" {}")
	}
	return diag.DidYouMean(closest), syntax.Rewrite(name.Span, closest)
}

func includeLine(from, target string) string {
	if relative, err := filepath.Rel(filepath.Dir(from), target); err == nil {
		target = relative
	}
	return fmt.Sprintf("include %q", filepath.ToSlash(target))
}

func (f *fileScope) addInclude(target string) []diag.Fix {
	return f.loaded.AddHeader(includeLine(f.Path, target))
}
