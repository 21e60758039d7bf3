package typescript

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/emit"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/plan"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

const indent = "  "

type generator struct {
	*plan.Plan
	out *emit.Printer
	// taken holds the module's top-level names.
	taken naming.Words
	// imports holds the name under which each other library is imported.
	imports map[*plan.Library]string
	// used holds the declarations of the support code that have been named.
	used naming.Words
	// loops names the functions that read and write the items of each type, which loopCode holds.
	loops    map[model.Type]string
	loopCode []byte
}

func generate(p *plan.Plan) ([][]byte, error) {
	g := &generator{
		Plan: p, out: &emit.Printer{Unit: indent}, taken: schemaNames(p),
		imports: map[*plan.Library]string{}, used: naming.Words{}, loops: map[model.Type]string{},
	}
	g.printDoc("", "The first byte of each message of this namespace.")
	g.out.Linef("export const %s = %d;", g.claim("SCHEMA_VERSION"), p.Library.Namespace().Version)
	for _, constant := range p.Constants {
		g.printConstant(constant)
	}
	for _, enum := range p.Enums {
		g.printEnum(enum)
	}
	// A type's table names those that it holds, which must exist by then.
	for _, t := range plan.InnerFirstWithin(plan.Types(p.Declarations), p.Owns) {
		if composite, ok := t.(model.Composite); ok {
			g.printComposite(composite)
		}
	}
	for _, c := range clients(p) {
		g.printClient(c)
	}

	file := &emit.Printer{}
	file.Comment(emit.Banner)
	file.Blank()
	g.printImports(file)
	file.Blank()
	file.Raw(g.out.Bytes())
	if support := supportCode(g.used); len(support) > 0 {
		file.Blank()
		file.Raw(g.loopCode)
		file.Comment("The rest is support code, which is the same for every schema.")
		file.Blank()
		file.Raw(support)
	}
	return [][]byte{file.Trimmed()}, nil
}

// use returns the name of a declaration of the support code, which is then printed.
func (g *generator) use(name string) string {
	g.used[name] = true
	return name
}

// call returns a call of a function of the support code.
func (g *generator) call(function, arguments string, args ...any) string {
	return g.use(function) + "(" + fmt.Sprintf(arguments, args...) + ")"
}

// refer returns the name by which this module knows a declared type, and its codec.
func (g *generator) refer(declaration model.Named) string {
	owner := g.Owner(declaration)
	if owner == g.Library {
		return typeName(declaration)
	}
	if g.imports[owner] == "" {
		g.imports[owner] = g.claim(camel(naming.Prefix(owner.Namespace().Name) + "_schema"))
	}
	return g.imports[owner] + "." + typeName(declaration)
}

func (g *generator) printImports(file *emit.Printer) {
	byName := func(a, b *plan.Library) int { return strings.Compare(g.imports[a], g.imports[b]) }
	for _, library := range slices.SortedFunc(maps.Keys(g.imports), byName) {
		module := strings.TrimSuffix(relativePath(g.Library.Reference, library.Reference), ".ts")
		file.Linef("import * as %s from %s;", g.imports[library], quote(module+g.Library.Settings.(settings).importExtension))
	}
}

// relativePath leads from one file to another, which are given from the same root.
func relativePath(from, to string) string {
	up := ""
	folder := path.Dir(from)
	for ; folder != "." && !strings.HasPrefix(to, folder+"/"); folder = path.Dir(folder) {
		up += "../"
	}
	if up == "" {
		up = "./"
	}
	return up + strings.TrimPrefix(to, folder+"/")
}
