package python

import (
	"bytes"
	"maps"

	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/emit"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/plan"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

type generator struct {
	plan *plan.Plan
	out  *printer
	// pending holds the definitions that the class being printed needs before it.
	pending *printer
	imports imports
	// supports holds the modules of support that are used.
	supports map[string]bool
	// private holds the top-level names that begin with "_".
	private naming.Words
	shapes  map[model.Type]string
	members map[*model.Enum]string
	// description is the variable with the module's layouts, once it is printed.
	description string
	// body holds the finished blocks after the support code.
	body emit.Spool
}

func generate(p *plan.Plan) ([][]byte, error) {
	g := &generator{
		plan: p, out: newPrinter(), pending: newPrinter(), imports: newImports(), supports: map[string]bool{},
		private: maps.Clone(supportNames()), shapes: map[model.Type]string{}, members: map[*model.Enum]string{},
	}
	for _, t := range plan.InnerFirstWithin(plan.Types(p.Declarations), p.Owns) {
		if enum, ok := t.(*model.Enum); ok {
			g.printEnum(enum)
		} else if union, ok := t.(*model.Union); ok {
			g.printUnion(union)
		} else {
			g.printMessage(t.(*model.Message))
		}
		g.endBlock()
	}
	g.printServices()
	g.printConstants()
	support := g.supportCode()
	head, err := g.head()
	if err != nil {
		return nil, err
	}
	return [][]byte{g.body.Between(bytes.Join([][]byte{head, g.out.Trimmed(), support}, nil), nil)}, nil
}

// endBlock ends a top-level class or function, and puts what it needs before it.
func (g *generator) endBlock() {
	for _, block := range []*printer{g.pending, g.out} {
		if len(block.Bytes()) > 0 {
			g.body.Add([]byte("\n\n"))
			g.body.Add(block.Trimmed())
			block.Reset()
		}
	}
}

// head returns the lines as far as the imports, which are known only once all else is printed.
func (g *generator) head() ([]byte, error) {
	out := newPrinter()
	out.Linef("# %s", emit.Banner)
	out.Linef("# It keeps to Python 3.10, and its names and comments are the schema's, so:")
	out.Linef("# ruff: noqa: E501, E741, E742, PYI019, RUF001, RUF002, RUF100, UP040, UP046")
	if name := g.plan.Library.Namespace().Name; name != "" {
		out.docstring("The schema " + name + ".")
	}
	out.Blank()
	out.Linef("from __future__ import annotations")
	err := g.printImports(out)
	out.Blank()
	return out.Bytes(), err
}

func (g *generator) printConstants() {
	g.importFrom("typing", "Final")
	g.out.statementf("SCHEMA_VERSION: Final = %d", g.plan.Library.Namespace().Version)
	g.out.attributeDoc("The first byte of each message.")
	for _, constant := range g.plan.Constants {
		g.out.statementf("%s: Final = %s", constantName(constant), g.literal(constant.Type, constant.Value))
		g.out.attributeDoc(documentation(constant, constant.Doc, model.MeasuresText(constant.Unit(), constant.Type, nil)))
	}
}
