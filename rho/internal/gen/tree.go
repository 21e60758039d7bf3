package gen

import (
	"path"
	"slices"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/backend"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/plan"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// Options adjusts a Tree.
type Options struct {
	Flags Flags
	// ImportPrefix returns the import path of the output folder. It is called only if one library imports another by it.
	ImportPrefix func() (string, error)
	// Warn, if set, is given the warnings.
	Warn func(diag.List)
}

// Tree generates a whole schema: straight into the output folder if that takes
// one library, and otherwise into a folder for each namespace.
func Tree(s *model.Schema, target string, options Options) ([]plan.Output, error) {
	b, err := Find(target)
	if err != nil {
		return nil, err
	}
	all, needs := byNamespace(s.Files), namespaceNeeds(s)
	slices.SortFunc(all, func(a, b *plan.Library) int { return strings.Compare(a.Namespace().Name, b.Namespace().Name) })
	wanted, importPrefix := all, ""
	if b.Linking == nil {
		inner := innerLibraries(all, needs)
		wanted = slices.DeleteFunc(slices.Clone(all), func(library *plan.Library) bool { return inner[library] })
	} else if cycles := namespaceCycles(s, needs); len(cycles) > 0 {
		return nil, cycles
	} else if b.Linking.NeedsImportPrefix && len(needs) > 0 {
		if importPrefix, err = options.ImportPrefix(); err != nil {
			return nil, err
		}
	}
	if err := options.Flags.checkNamespaces(s); err != nil {
		return nil, err
	}
	folders := make([]string, len(wanted))
	for i, library := range wanted {
		if len(wanted) > 1 {
			folders[i] = folderOf(b, library.Namespace())
		}
		if b.Linking != nil {
			library.Reference = b.Linking.Reference(importPrefix, folders[i])
			library.Root = strings.Repeat("../", strings.Count(folders[i], "/")+1)
		}
	}
	options.Flags.configure(b, all)
	generated, err := run(b, wanted, all, options.Warn)
	var outputs []plan.Output
	for i, files := range generated {
		for _, file := range files {
			outputs = append(outputs, plan.Output{Path: path.Join(folders[i], file.Path), Content: file.Content})
		}
	}
	return outputs, err
}

func folderOf(b *backend.BackEnd, namespace *model.Namespace) string {
	parts := strings.Split(namespace.Name, ".")
	for i := 0; b.Linking != nil && i < len(parts); i++ {
		parts[i] = b.Linking.ReservedFolders.Escape(parts[i])
	}
	return path.Join(parts...)
}
