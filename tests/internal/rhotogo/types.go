package rhotogo

import (
	"fmt"
	"go/ast"
	goparser "go/parser"
	gotoken "go/token"
	"go/types"
)

type unsafeOnly struct{}

func (unsafeOnly) Import(string) (*types.Package, error) { return types.Unsafe, nil }

// checkTypes applies Go's rules, and then refuses what Go allows and Rho may not.
func checkTypes(code string) error {
	positions := gotoken.NewFileSet()
	file, err := goparser.ParseFile(positions, "", code, goparser.SkipObjectResolution)
	if err != nil {
		return err
	}
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
	if _, err := (&types.Config{Importer: unsafeOnly{}}).Check("main", positions, []*ast.File{file}, info); err != nil {
		return err
	}
	for node := range ast.Preorder(file) {
		if positions.PositionFor(node.Pos(), false).Offset < len(builtins) {
			continue
		}
		if mistake := beyondRho(info, node); mistake != "" {
			return fmt.Errorf("%s: %s", positions.Position(node.Pos()), mistake)
		}
	}
	return nil
}

func beyondRho(info *types.Info, node ast.Node) string {
	is := func(e ast.Expr, wanted types.BasicInfo) bool {
		basic, ok := info.TypeOf(e).(*types.Basic)
		return ok && basic.Info()&wanted != 0
	}
	switch node := node.(type) {
	case *ast.BinaryExpr:
		if !is(node.X, types.IsNumeric|types.IsBoolean|types.IsString) {
			return "structs and arrays cannot be compared"
		}
		if is(node.X, types.IsString) && node.Op != gotoken.ADD && node.Op != gotoken.EQL && node.Op != gotoken.NEQ {
			return "strings have no order"
		}
	case *ast.IndexExpr:
		if is(node.X, types.IsString) {
			return "a string cannot be indexed"
		}
		if info.Types[node.Index].Value == nil && info.TypeOf(node.Index) != types.Typ[types.Uint32] {
			return "an index is a u32"
		}
	case *ast.CallExpr:
		if info.Types[node.Fun].IsType() && (!is(node, types.IsInteger) || !is(node.Args[0], types.IsInteger)) {
			return "only integers convert"
		}
	}
	return ""
}
