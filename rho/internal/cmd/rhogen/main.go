// Rhogen is the generator that Bazel actions run. Every consumer builds it, so
// it uses the standard library alone. Its command line is private to //rho/private.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/diag"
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
}

func main() {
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
	if len(args) == 0 {
		return errors.New("rhogen is run by the rules in @rules_rho//rho:defs.bzl")
	}
	r, err := parseRequest(args[1:], log)
	if err != nil {
		return err
	}
	sources, err := loadSources(r)
	if err != nil {
		return err
	}
	switch args[0] {
	case "check":
		fmt.Fprint(log, diag.Render(sources.ownWarnings(), false))
		return os.WriteFile(r.outputs[0], nil, 0o666)
	case "generate":
		return generateLibrary(r, sources)
	}
	return fmt.Errorf("unknown command %q", args[0])
}

func parseRequest(args []string, log io.Writer) (*request, error) {
	r := &request{}
	flags := flag.NewFlagSet("rhogen", flag.ContinueOnError)
	flags.SetOutput(log)
	flags.StringVar(&r.label, "label", "", "the target's label")
	flags.Func("own", "the label of a schema to work on", appendText(&r.own))
	flags.Func("schema", "a rho_schema, as JSON", appendJSON(&r.schemas))
	flags.Func("library", "the library to generate, as JSON", func(text string) error {
		return json.Unmarshal([]byte(text), &r.library)
	})
	flags.Func("dep", "a library that it depends on, as JSON", appendJSON(&r.deps))
	flags.Func("out", "a file to write", appendText(&r.outputs))
	return r, flags.Parse(args)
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
