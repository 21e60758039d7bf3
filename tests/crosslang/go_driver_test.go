package crosslang_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	rs "github.com/rules-rho/rules_rho/internal/randschema"
	"github.com/rules-rho/rules_rho/internal/testenv"
)

// shape tells the driver in testdata/go how to reach a value by reflection. Its fields are described there.
type shape struct {
	Kind              string
	Length            int
	Elem              *shape
	Members           []*shape
	Name, Setter      string
	Tag               int64
	Symbol            int
	MayAllocate       bool
	MinSize, Defaults int
	Validate          string
	Validator         int
	Unknown           *shape
}

// A goProgram gathers the generated part of a driver, for Go or for translated Rho.
type goProgram struct {
	imports, symbols, facts strings.Builder
	symbolCount             int
	messages                []*shape
}

func (p *goProgram) addImport(alias, folder string) {
	fmt.Fprintf(&p.imports, "%s %q\n", alias, goModule+"/"+folder)
}

// addSymbols returns the index of the first. Indexes begin at 1, so that 0 can stand for none.
func (p *goProgram) addSymbols(expressions ...string) int {
	p.symbols.WriteString(strings.Join(expressions, ", ") + ",\n")
	p.symbolCount += len(expressions)
	return 1 + p.symbolCount - len(expressions)
}

// expect has the driver compare an expression with a constant.
func (p *goProgram) expect(expression string, want any) {
	format := "%s == %v"
	switch want.(type) {
	case string:
		format = "%s == %q"
	case float32, float64:
		format = "%s == %x"
	}
	claim := fmt.Sprintf(format, expression, want)
	fmt.Fprintf(&p.facts, "{%q, %s},\n", claim, claim)
}

func constantValue(constant *rs.Constant) any {
	if constant.Type.Kind == rs.Text {
		return constant.Value.Text
	}
	return constant.Value.Scalar(constant.Type)
}

// newShape fills in what Go and Rho have in common, and leaves the members to its caller.
func newShape(t *rs.Type, inner func(*rs.Type) *shape) *shape {
	t = t.Carrier()
	s := &shape{Length: t.Length, MinSize: t.MinSize(), Kind: map[rs.Kind]string{
		rs.Bool: "bool", rs.Unsigned: "uint", rs.Signed: "int", rs.Float: "float",
		rs.Text: "text", rs.Array: "array", rs.List: "list", rs.Message: "message", rs.Union: "union", rs.Option: "option",
	}[t.Kind]}
	if t.Kind == rs.Unsigned || t.Kind == rs.Signed || t.Kind == rs.Float {
		s.Kind += fmt.Sprint(8 * t.Length)
	}
	if t.Elem != nil {
		s.Elem = inner(t.Elem)
	}
	return s
}

// build returns the path of the driver for "go" or "rho".
func (p *goProgram) build(t *testing.T, b *batch, language string) string {
	shapes, err := json.Marshal(p.messages)
	if err != nil {
		t.Fatal(err)
	}
	folder := language + "driver"
	b.copyDriver(t, folder, "go/driver.go.txt", "go/"+language+"_values.go.txt")
	testenv.WriteFiles(t, b.dir, map[string]string{
		folder + "/shapes.json": string(shapes),
		folder + "/tables.go": fmt.Sprintf("package main\nimport (\n%s)\nvar symbols = []any{\nnil,\n%s}\nvar facts = []fact{\n%s}\n",
			&p.imports, &p.symbols, &p.facts),
	})
	// Without optimisation, the compiler takes half the time.
	testenv.Run(t, b.dir, "go", "build", "-gcflags="+goModule+"/...=-N -l -dwarf=false", "-ldflags=-s -w", "-o", folder+"/driver", "./"+folder)
	return folder + "/driver"
}
