package generate

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/diag"
	"github.com/rules-rho/rules_rho/rho/internal/naming"
	"github.com/rules-rho/rules_rho/rho/internal/plan"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// Options applies to every namespace of a Tree.
type Options struct {
	// CPrefixes is keyed by namespace. The key "" serves those not named.
	CPrefixes map[string]string
	CAligned  bool

	// GoPackage defaults to "protocol".
	GoPackage       string
	GoNativeStrings bool
	// GoImportPrefix returns the import path of the output folder. It is called only if one package imports another.
	GoImportPrefix func() (string, error)

	// Warn, if set, is given the warnings.
	Warn func(diag.List)
}

// goToolFolders have a meaning of their own in an import path.
var goToolFolders = naming.NewWords("internal vendor testdata")

// Tree generates a whole schema: straight into the output folder if that takes
// one library, and otherwise into a folder for each namespace.
func Tree(s *schema.Schema, target string, options Options) ([]plan.Output, error) {
	b, ok := backEnds[target]
	if !ok {
		return nil, fmt.Errorf("there is no back end for %q", target)
	}
	all := byNamespace(s.Files)
	slices.SortFunc(all, func(a, b *plan.Library) int { return strings.Compare(a.Namespace().Name, b.Namespace().Name) })
	needs := namespaceNeeds(s)
	wanted := all
	if b.selfContained {
		inner := innerLibraries(all, needs)
		wanted = slices.DeleteFunc(slices.Clone(all), func(library *plan.Library) bool { return inner[library] })
	} else if cycles := namespaceCycles(s, needs); len(cycles) > 0 {
		return nil, cycles
	}
	folder := func(library *plan.Library) string {
		if len(wanted) == 1 {
			return ""
		}
		parts := strings.Split(library.Namespace().Name, ".")
		if target == "go" {
			for i, part := range parts {
				parts[i] = goToolFolders.Escape(part)
			}
		}
		return path.Join(parts...)
	}
	if err := options.apply(all, folder, target == "go" && len(needs) > 0); err != nil {
		return nil, err
	}
	generated, err := b.run(wanted, all, options.Warn)
	var outputs []plan.Output
	for i, files := range generated {
		for _, file := range files {
			outputs = append(outputs, plan.Output{Path: path.Join(folder(wanted[i]), file.Path), Content: file.Content})
		}
	}
	return outputs, err
}

func (o Options) apply(libraries []*plan.Library, folder func(*plan.Library) string, goImports bool) (err error) {
	importPrefix := ""
	if goImports {
		if importPrefix, err = o.GoImportPrefix(); err != nil {
			return err
		}
	}
	unused := maps.Clone(o.CPrefixes)
	delete(unused, "")
	for _, library := range libraries {
		name := library.Namespace().Name
		prefix, named := o.CPrefixes[name]
		if !named {
			prefix = o.CPrefixes[""]
		}
		delete(unused, name)
		library.CPrefix, library.CAligned = prefix, o.CAligned
		// Headers find each other by relative paths, so that no -I flag is needed.
		library.CHeader = path.Join(folder(library), "protocol.h")
		library.CIncludeRoot = strings.Repeat("../", strings.Count(folder(library), "/")+1)
		library.GoPackage, library.GoNativeStrings = cmp.Or(o.GoPackage, "protocol"), o.GoNativeStrings
		library.GoImportPath = path.Join(importPrefix, folder(library))
	}
	if len(unused) > 0 {
		return fmt.Errorf("a C prefix is given for %q, which is no namespace of the schema", slices.Sorted(maps.Keys(unused))[0])
	}
	return nil
}

// namespaceNeeds returns, for each namespace, the include lines that name a file of another.
func namespaceNeeds(s *schema.Schema) map[*schema.Namespace][]schema.Include {
	needs := map[*schema.Namespace][]schema.Include{}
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
func innerLibraries(all []*plan.Library, needs map[*schema.Namespace][]schema.Include) map[*plan.Library]bool {
	var included []*schema.File
	for _, includes := range needs {
		for _, include := range includes {
			included = append(included, include.File)
		}
	}
	covered := map[*schema.File]bool{}
	for _, file := range plan.Reach(included) {
		covered[file] = true
	}
	inner := map[*plan.Library]bool{}
	for _, library := range all {
		inner[library] = !slices.ContainsFunc(library.Files, func(file *schema.File) bool { return !covered[file] })
	}
	return inner
}

// namespaceCycles reports namespaces that include each other, as their libraries could not be built.
func namespaceCycles(s *schema.Schema, needs map[*schema.Namespace][]schema.Include) diag.List {
	var report diag.Reporter
	done := map[*schema.Namespace]bool{}
	var visit func(chain []string, namespace *schema.Namespace)
	visit = func(chain []string, namespace *schema.Namespace) {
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
