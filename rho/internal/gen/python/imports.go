package python

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/base/startup"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/plan"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// imports is what a module takes from the standard library, and from other generated modules.
type imports struct {
	modules naming.Words
	names   map[string]naming.Words
	aliases map[*plan.Library]string
}

func newImports() imports {
	return imports{naming.Words{}, map[string]naming.Words{}, map[*plan.Library]string{}}
}

// importModule imports a module of the standard library.
func (g *generator) importModule(module string) { g.imports.modules[module] = true }

// importFrom imports names of the standard library. They must be among moduleWords.
func (g *generator) importFrom(module string, names ...string) {
	if g.imports.names[module] == nil {
		g.imports.names[module] = naming.Words{}
	}
	maps.Copy(g.imports.names[module], naming.NewWords(names...))
}

// classRef returns the expression for a declared type of any module.
func (g *generator) classRef(t model.Named) string { return g.qualifier(t) + className(t) }

// qualifier returns what goes before a name that comes from a declaration, and imports its module if that is another.
func (g *generator) qualifier(of model.Named) string {
	owner := g.plan.Owner(of)
	if owner == g.plan.Library {
		return ""
	}
	if g.imports.aliases[owner] == "" {
		g.imports.aliases[owner] = unique(g.private, "_"+public("x", naming.Prefix(owner.Namespace().Name)))
	}
	return g.imports.aliases[owner] + "."
}

// printImports prints them in the order of ruff and isort.
func (g *generator) printImports(out *printer) error {
	out.Blank()
	for _, module := range slices.Sorted(maps.Keys(g.imports.modules)) {
		out.Linef("import %s", module)
	}
	for _, module := range slices.Sorted(maps.Keys(g.imports.names)) {
		names := slices.SortedFunc(maps.Keys(g.imports.names[module]), func(a, b string) int {
			return cmp.Or(cmp.Compare(importRank(a), importRank(b)), cmp.Compare(sortKey(a), sortKey(b)))
		})
		if line := "from " + module + " import " + strings.Join(names, ", "); len(line) <= lineWidth {
			out.Linef("%s", line)
		} else {
			out.statementf("from %s import (%s)", module, strings.Join(names, ", "))
		}
	}
	out.Blank()
	libraries := slices.SortedFunc(maps.Keys(g.imports.aliases), func(a, b *plan.Library) int {
		return cmp.Or(cmp.Compare(sortKey(packageOf(a)), sortKey(packageOf(b))), cmp.Compare(a.Reference, b.Reference))
	})
	for _, library := range libraries {
		for part := range strings.SplitSeq(path.Dir(library.Reference), "/") {
			if !naming.IsIdentifier(part) || keywords[part] {
				return fmt.Errorf("%s cannot be imported in Python, where %q is not a name; rename it", library.Reference, part)
			}
		}
		// The command's output is imported relatively, so that its folder may have any name and place.
		from := strings.Repeat(".", strings.Count(g.plan.Library.Root, "../"))
		if from != "" {
			from += "."
		}
		from += packageOf(library)
		if line := fmt.Sprintf("from %s import protocol as %s", from, g.imports.aliases[library]); len(line) <= lineWidth {
			out.Linef("%s", line)
		} else {
			out.statementf("from %s import (protocol as %s)", from, g.imports.aliases[library])
		}
	}
	return nil
}

func packageOf(library *plan.Library) string {
	return strings.ReplaceAll(path.Dir(library.Reference), "/", ".")
}

// importRank puts constants before classes, and those before functions.
func importRank(name string) int {
	switch {
	case name == strings.ToUpper(name):
		return 0
	case name[0] <= 'Z':
		return 1
	}
	return 2
}

var digits = startup.Regexp(`[0-9]+`)

// sortKey ignores case, and puts v2 before v10.
func sortKey(name string) string {
	return digits().ReplaceAllStringFunc(strings.ToLower(name), func(number string) string { return fmt.Sprintf("%020s", number) })
}
