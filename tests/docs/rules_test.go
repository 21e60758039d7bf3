// Package docs keeps the manual in step with the code.
package docs

import (
	"flag"
	"fmt"
	"os"
	"path"
	"strings"
	"testing"

	"github.com/bazelbuild/buildtools/build"

	"github.com/rules-rho/rules_rho/internal/testtext"
)

var update = flag.Bool("update", false, "rewrite docs/rules.md")

const (
	root = "../.."
	page = root + "/docs/rules.md"

	preamble = `<!-- Written from the docstrings by: go test ./tests/docs -update -->

# Rules

[Bazel](bazel.md) shows these in use.
`
)

func TestRulesReferenceFollowsTheDocstrings(t *testing.T) {
	var text strings.Builder
	text.WriteString(preamble)
	for _, label := range []string{"//rho:defs.bzl", "//rho:python.bzl", "//rho/mcu:defs.bzl", "//rho/mcu:extensions.bzl"} {
		fmt.Fprintf(&text, "\n## `@rules_rho%s`\n", label)
		file := parse(t, label)
		for _, statement := range file.Stmt {
			if assignment, ok := statement.(*build.AssignExpr); ok {
				describe(t, &text, build.FormatString(assignment.LHS), value{assignment.RHS, file}.resolve(t))
			}
		}
	}
	if *update {
		if err := os.WriteFile(page, []byte(text.String()), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	written, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	if diff := testtext.Diff(string(written), text.String()); diff != "" {
		t.Errorf("%s is stale; run go test ./tests/docs -update (-page +docstrings):\n%s", path.Base(page), diff)
	}
}

// oneLine joins a list that the formatter has spread over lines, which would end a table.
var oneLine = strings.NewReplacer("[\n    ", "[", ",\n    ", ", ", ",\n]", "]")

// attribute is a row of a table. An empty fallback means that it is required.
type attribute struct{ name, fallback, doc string }

func describe(t *testing.T, text *strings.Builder, name string, definition value) {
	var doc string
	var attributes []attribute
	if macro, ok := definition.Expr.(*build.DefStmt); ok {
		doc, attributes = describeMacro(macro)
	} else {
		doc, attributes = definition.text("doc"), describeAttrs(t, definition.argument("attrs"))
	}
	if doc == "" {
		t.Errorf("%s has no documentation", name)
	}
	fmt.Fprintf(text, "\n### %s\n\n%s\n", name, doc)
	if len(attributes) > 0 {
		text.WriteString("\n| Attribute | Default | Meaning |\n|---|---|---|\n")
	}
	for _, a := range attributes {
		if a.doc == "" {
			t.Errorf("%s of %s has no documentation", a.name, name)
		}
		fallback := "required"
		if a.fallback != "" {
			fallback = "`" + oneLine.Replace(a.fallback) + "`"
		}
		fmt.Fprintf(text, "| `%s` | %s | %s |\n", a.name, fallback, strings.Join(strings.Fields(a.doc), " "))
	}
	for _, tag := range definition.argument("tag_classes").entries(t) {
		describe(t, text, name+"."+tag.key, tag.value)
	}
}

func describeAttrs(t *testing.T, attrs value) []attribute {
	var required, optional []attribute
	for _, entry := range attrs.entries(t) {
		a := attribute{name: entry.key, doc: entry.text("doc")}
		switch {
		case strings.HasPrefix(a.name, "_"):
		case entry.argument("mandatory").Expr != nil:
			required = append(required, a)
		case entry.argument("default").Expr != nil:
			a.fallback = build.FormatString(entry.argument("default").Expr)
			optional = append(optional, a)
		default:
			kind := build.FormatString(entry.Expr.(*build.CallExpr).X)
			a.fallback = map[string]string{"attr.bool": "False", "attr.label": "None", "attr.label_list": "[]", "attr.string": `""`}[kind]
			if a.fallback == "" {
				t.Fatalf("add the default of an %s here", kind)
			}
			optional = append(optional, a)
		}
	}
	return append(required, optional...)
}

func describeMacro(macro *build.DefStmt) (string, []attribute) {
	docstring := macro.Body[0].(*build.StringExpr).Value
	doc, args, _ := strings.Cut(strings.ReplaceAll(docstring, "\n    ", "\n"), "\n\nArgs:\n")
	docs := map[string]string{}
	for _, line := range strings.Split(strings.ReplaceAll(args, "\n    ", " "), "\n") {
		name, meaning, _ := strings.Cut(strings.TrimSpace(line), ": ")
		docs[name] = meaning
	}
	var attributes []attribute
	for _, param := range macro.Params[1:] { // Every rule has a name.
		a := attribute{name: build.FormatString(param)}
		switch param := param.(type) {
		case *build.AssignExpr:
			a.name, a.fallback = build.FormatString(param.LHS), build.FormatString(param.RHS)
		case *build.UnaryExpr:
			a.fallback = "{}"
		}
		a.doc = docs[a.name]
		attributes = append(attributes, a)
	}
	return doc, attributes
}
