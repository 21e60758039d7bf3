package gen

import (
	"slices"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/plan"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// byNamespace makes a library of each namespace among files.
func byNamespace(files []*model.File) []*plan.Library {
	var libraries []*plan.Library
	found := map[*model.Namespace]*plan.Library{}
	for _, file := range files {
		if found[file.Namespace] == nil {
			found[file.Namespace] = &plan.Library{}
			libraries = append(libraries, found[file.Namespace])
		}
		found[file.Namespace].Files = append(found[file.Namespace].Files, file)
	}
	return libraries
}

// namespaceNeeds returns, for each namespace, the include lines that name a file of another.
func namespaceNeeds(s *model.Schema) map[*model.Namespace][]model.Include {
	needs := map[*model.Namespace][]model.Include{}
	for _, file := range s.Files {
		for _, include := range file.Includes {
			if include.File.Namespace != file.Namespace {
				needs[file.Namespace] = append(needs[file.Namespace], include)
			}
		}
	}
	return needs
}

// innerLibraries returns the libraries whose files all come with another's.
func innerLibraries(all []*plan.Library, needs map[*model.Namespace][]model.Include) map[*plan.Library]bool {
	var included []*model.File
	for _, includes := range needs {
		for _, include := range includes {
			included = append(included, include.File)
		}
	}
	covered := map[*model.File]bool{}
	for _, file := range plan.Reach(included) {
		covered[file] = true
	}
	inner := map[*plan.Library]bool{}
	for _, library := range all {
		inner[library] = !slices.ContainsFunc(library.Files, func(file *model.File) bool { return !covered[file] })
	}
	return inner
}

// namespaceCycles reports namespaces that include each other, as their libraries could not be built.
func namespaceCycles(s *model.Schema, needs map[*model.Namespace][]model.Include) diag.List {
	var report diag.Reporter
	done := map[*model.Namespace]bool{}
	var visit func(chain []string, namespace *model.Namespace)
	visit = func(chain []string, namespace *model.Namespace) {
		if done[namespace] {
			return
		}
		chain = append(chain, namespace.Name)
		for _, include := range needs[namespace] {
			next := include.File.Namespace
			if done[next] {
				continue
			} else if start := slices.Index(chain, next.Name); start >= 0 {
				report.Errorf(include.Span, "namespaces include each other (%s -> %s), which C and Go cannot build; move what they share into a third",
					strings.Join(chain[start:], " -> "), next.Name)
			} else {
				visit(chain, next)
			}
		}
		done[namespace] = true
	}
	for _, namespace := range s.Namespaces {
		visit(nil, namespace)
	}
	return report.List()
}
