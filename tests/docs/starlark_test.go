package docs

import (
	"os"
	"path"
	"strings"
	"testing"

	"github.com/bazelbuild/buildtools/build"
)

// value is an expression, and the file that gives its names their meaning. It
// reads as much Starlark as our definitions use; Stardoc would need Java.
type value struct {
	build.Expr
	file *build.File
}

func parse(t *testing.T, label string) *build.File {
	name := path.Join(root, strings.Replace(label, ":", "/", 1))
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	file, err := build.ParseBzl(label, text)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// resolve follows a name through assignments and loads.
func (v value) resolve(t *testing.T) value {
	name, ok := v.Expr.(*build.Ident)
	if !ok {
		return v
	}
	for _, statement := range v.file.Stmt {
		switch statement := statement.(type) {
		case *build.DefStmt:
			if statement.Name == name.Name {
				return value{statement, v.file}
			}
		case *build.AssignExpr:
			if build.FormatString(statement.LHS) == name.Name {
				return value{statement.RHS, v.file}.resolve(t)
			}
		case *build.LoadStmt:
			for i, local := range statement.To {
				if local.Name == name.Name {
					label := statement.Module.Value
					if pkg, _, _ := strings.Cut(v.file.Path, ":"); strings.HasPrefix(label, ":") {
						label = pkg + label
					}
					return value{statement.From[i], parse(t, label)}.resolve(t)
				}
			}
		}
	}
	t.Fatalf("%s does not define %s", v.file.Path, name.Name)
	return value{}
}

// argument returns a call's keyword argument, or the zero value.
func (v value) argument(name string) value {
	if call, ok := v.Expr.(*build.CallExpr); ok {
		return value{build.NewRule(call).Attr(name), v.file}
	}
	return value{}
}

// text returns a call's string argument, or "".
func (v value) text(name string) string {
	if literal, ok := v.argument(name).Expr.(*build.StringExpr); ok {
		return strings.TrimSpace(literal.Value)
	}
	return ""
}

type entry struct {
	key string
	value
}

// entries lists a dictionary, or a union of them.
func (v value) entries(t *testing.T) []entry {
	v = v.resolve(t)
	var entries []entry
	switch expr := v.Expr.(type) {
	case nil:
	case *build.BinaryExpr:
		entries = append(value{expr.X, v.file}.entries(t), value{expr.Y, v.file}.entries(t)...)
	case *build.DictExpr:
		for _, pair := range expr.List {
			entries = append(entries, entry{pair.Key.(*build.StringExpr).Value, value{pair.Value, v.file}})
		}
	case *build.Comprehension:
		// As in {k: v for row in TABLE.values() for k, v in row.FIELD.items()}.
		receiver := func(clause build.Expr) build.Expr {
			return clause.(*build.ForClause).X.(*build.CallExpr).X.(*build.DotExpr).X
		}
		for _, row := range (value{receiver(expr.Clauses[0]), v.file}).entries(t) {
			if field := row.argument(receiver(expr.Clauses[1]).(*build.DotExpr).Name); field.Expr != nil {
				entries = append(entries, field.entries(t)...)
			}
		}
	default:
		t.Fatalf("%s: cannot list %s", v.file.Path, build.FormatString(expr))
	}
	return entries
}
