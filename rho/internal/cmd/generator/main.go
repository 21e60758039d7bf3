// Generator is the program that the Bazel rules run. A checkout's consumers build it, so
// it uses the standard library alone. Its command line is private to //rho/private.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/base/startup"
	"github.com/rules-rho/rules_rho/rho/internal/evolve/compat"
	"github.com/rules-rho/rules_rho/rho/internal/evolve/descriptor"
	"github.com/rules-rho/rules_rho/rho/internal/gen"
)

// request is a command line.
type request struct {
	// label is the target that runs the command, and own the schemas that it works on.
	label string
	own   []string
	// schemas holds own and all that they depend on.
	schemas []*schemaTarget
	library library
	// deps holds each library after those that it depends on.
	deps    []*library
	outputs []string

	// path is a baseline in the source tree, or the folder there for copies of generated.
	path      string
	generated []string
	// against holds further baselines, which are never written.
	against     []string
	compat      compat.Options
	acceptBreak bool
}

var commands = map[string]func(r *request, log io.Writer) error{
	"check":           check,
	"describe":        describe,
	"generate":        generateLibrary,
	"test-copy":       testCopy,
	"update-copy":     updateCopy,
	"test-baseline":   testBaseline,
	"update-baseline": updateBaseline,
	"update-all":      updateAll,
}

func main() {
	startup.DelayCollection()
	if err := run(os.Args[1:], os.Stderr); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(args []string, log io.Writer) error {
	if len(args) > 0 && strings.HasPrefix(args[0], "@") {
		lines, err := os.ReadFile(args[0][1:])
		if err != nil {
			return err
		}
		args = append(strings.Split(strings.TrimSuffix(string(lines), "\n"), "\n"), args[1:]...)
	}
	if len(args) == 0 || commands[args[0]] == nil {
		return errors.New("this program is run by the rules in @rules_rho//rho:defs.bzl")
	}
	r, err := parseRequest(args[1:])
	if err != nil {
		return err
	}
	r.compat.Warn = func(warnings diag.List) { fmt.Fprint(log, diag.Render(warnings, false)) }
	return commands[args[0]](r, log)
}

func check(r *request, log io.Writer) error {
	s, err := loadSources(r)
	if err != nil {
		return err
	}
	fmt.Fprint(log, diag.Render(append(s.ownWarnings(), ownTwins(s)...), false))
	if err := gen.Check(s.Schema); err != nil {
		return err
	}
	return os.WriteFile(r.outputs[0], nil, 0o666)
}

func describe(r *request, _ io.Writer) error {
	s, err := loadSources(r)
	if err != nil {
		return err
	}
	return os.WriteFile(r.outputs[0], descriptor.Of(s.Schema).JSON(), 0o666)
}

// ownTwins leaves out the pairs that lie wholly in dependencies.
func ownTwins(s *sources) diag.List {
	own := s.filesOf(s.own)
	isOwn := func(at diag.Span) bool { return slices.Contains(own, s.byName[at.Position().Path]) }
	return slices.DeleteFunc(compat.Twins(s.Schema), func(d diag.Diagnostic) bool { return !isOwn(d.Span) && !isOwn(d.Notes[0].Span) })
}

func parseRequest(args []string) (*request, error) {
	r := &request{}
	flags := flag.NewFlagSet("generator", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVar(&r.label, "label", "", "the target's label")
	flags.Func("own", "the label of a schema to work on", appendText(&r.own))
	flags.Func("schema", "a rho_schema, as JSON", appendJSON(&r.schemas))
	flags.Func("library", "the library to generate, as JSON", func(text string) error {
		return json.Unmarshal([]byte(text), &r.library)
	})
	flags.Func("dep", "a library that it depends on, as JSON", appendJSON(&r.deps))
	flags.Func("out", "a file to write", appendText(&r.outputs))
	flags.StringVar(&r.path, "path", "", "a baseline, or a folder for copies")
	flags.Func("generated", "a file to copy", appendText(&r.generated))
	flags.BoolVar(&r.compat.WireOnly, "wire-only", false, "pass a change that keeps the bytes")
	flags.BoolVar(&r.compat.Adapt, "adapt", false, "pass a change that a host can translate")
	flags.Func("against", "a baseline that is only read", appendText(&r.against))
	flags.BoolVar(&r.acceptBreak, "accept-break", false, "write a baseline that breaks the last")
	if err := flags.Parse(args); err != nil {
		return nil, err
	}
	if flags.NArg() > 0 {
		return nil, fmt.Errorf("unexpected argument %q", flags.Arg(0))
	}
	return r, nil
}

func appendText(list *[]string) func(string) error {
	return func(text string) error {
		*list = append(*list, text)
		return nil
	}
}

func appendJSON[T any](list *[]*T) func(string) error {
	return func(text string) error {
		value := new(T)
		*list = append(*list, value)
		return json.Unmarshal([]byte(text), value)
	}
}
