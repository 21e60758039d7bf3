package golang

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/emit"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/plan"
	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/wirejson"
)

// generator prints protocol.go. Using a name is what adds its import, its support file or its definition.
type generator struct {
	*names
	// canFail and jsonSizes cache answers that take a walk through nested types.
	canFail   map[model.Type]bool
	jsonSizes wirejson.Sizes

	// out holds the section being printed, and done those before. laidOut is room for one.
	out     *emit.Printer
	done    emit.Spool
	laidOut []byte

	// imports maps a path to its alias, or to "".
	imports  map[string]string
	supports map[string]bool
	defined  map[string]bool
	pending  []func()
	// usesDeprecated is set once the file names something deprecated of another package.
	usesDeprecated bool
}

func generate(p *plan.Plan) ([][]byte, error) {
	g := &generator{
		names: newNames(p), canFail: map[model.Type]bool{}, jsonSizes: wirejson.Sizes{},
		out: newPrinter(), imports: map[string]string{}, supports: map[string]bool{}, defined: map[string]bool{},
	}
	g.chooseAliases()
	g.section(g.printConstants)
	if slices.ContainsFunc(composites(p), hasRanges) {
		g.section(g.printErrRange)
	}
	each(g, p.Enums, g.printEnum)
	each(g, p.Unions, g.printUnion)
	each(g, p.Messages, g.printMessage)
	each(g, p.RPCs, g.printRPC)
	each(g, ownEvents(p), g.printEventHandler)
	each(g, services(p), g.printService)
	each(g, publishable(p), g.printPublish)
	for i := 0; i < len(g.pending); i++ {
		g.section(g.pending[i])
		g.pending[i] = nil
	}
	var support [][]byte
	if !settingsOf(g.Library).sharedRuntime {
		var err error
		if support, err = g.supportCode(); err != nil {
			return nil, fmt.Errorf("the Go back end has a fault: %w", err)
		}
		g.renameLaterImports(support)
	} else if len(g.supports) > 0 {
		g.section(g.printSharedNames)
	}
	return [][]byte{g.done.Between(g.opening(), support...)}, nil
}

func newPrinter() *emit.Printer { return &emit.Printer{Unit: "\t"} }

func each[T any](g *generator, items []T, print func(T)) {
	for _, item := range items {
		g.section(func() { print(item) })
	}
}

// section prints a few declarations, after an empty line.
func (g *generator) section(print func()) {
	g.out.Reset()
	print()
	code := g.out.Trimmed()
	if settingsOf(g.Library).sharedRuntime {
		code = g.referToShared(code)
	}
	g.laidOut = appendLaidOut(append(g.laidOut[:0], '\n'), code)
	g.done.Add(g.laidOut)
}

// once returns name, and has define print it later if this is its first use.
func (g *generator) once(name string, define func()) string {
	if !g.defined[name] {
		g.defined[name] = true
		g.pending = append(g.pending, define)
	}
	return name
}

// std imports a package of the standard library, and returns its name.
func (g *generator) std(path string) string {
	g.imports[path] = ""
	return path[strings.LastIndexByte(path, '/')+1:]
}

// qualify returns a name that is generated with a declaration, as this package refers to it.
func (g *generator) qualify(declaration model.Named, name string) string {
	if g.Owns(declaration) {
		return name
	}
	owner := g.Owner(declaration)
	g.usesDeprecated = g.usesDeprecated || declaration.Declared().Deprecated() != ""
	g.imports[owner.Reference] = g.aliases[owner]
	return g.aliases[owner] + "." + name
}

func (g *generator) opening() []byte {
	out := newPrinter()
	out.Comment(emit.Banner)
	out.Blank()
	if g.usesDeprecated {
		out.Linef("//lint:file-ignore SA1019 The schema still uses what another has deprecated.")
		out.Blank()
		// golangci-lint runs staticcheck without reading its directives.
		out.Linef("//nolint:staticcheck")
	}
	out.Linef("package %s", settingsOf(g.Library).packageName)
	g.printImports(out)
	return out.Bytes()
}

func (g *generator) printImports(out *emit.Printer) {
	if len(g.imports) == 0 {
		return
	}
	out.Blank()
	out.Openf("import (")
	paths := slices.Sorted(maps.Keys(g.imports))
	isStandard := func(path string) bool {
		return g.imports[path] == "" && !strings.HasPrefix(path, sharedFolder) || slices.Contains(laterImports, path)
	}
	standard := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !isStandard(path) })
	for i, path := range append(standard, slices.DeleteFunc(paths, isStandard)...) {
		if i > 0 && i == len(standard) {
			out.Blank()
		}
		if alias := g.imports[path]; alias != "" {
			out.Linef("%s %q", alias, path)
		} else {
			out.Linef("%q", path)
		}
	}
	out.Closef(")")
}

// function prints a function whose first line ends with "{".
func (g *generator) function(body func(), signature string, args ...any) {
	g.out.Openf(signature+" {", args...)
	body()
	g.out.Closef("}")
	g.out.Blank()
}

// returnIf prints an early return.
func (g *generator) returnIf(condition, results string) {
	g.out.Openf("if %s {", condition)
	g.out.Line("return ", results)
	g.out.Closef("}")
}

// when prints an if statement. Otherwise may be nil.
func (g *generator) when(condition string, then, otherwise func()) {
	g.out.Openf("if %s {", condition)
	then()
	if otherwise != nil {
		g.out.Middlef("} else {")
		otherwise()
	}
	g.out.Closef("}")
}
