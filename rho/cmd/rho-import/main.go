// The command rho-import makes .rho schemas from nanopb's .proto files and from MAVLink's XML.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"github.com/rules-rho/rules_rho/rho/cmd/rho-import/internal/draft"
	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/tool/output"
)

func main() { os.Exit(run(os.Args[1:], os.Stdout, os.Stderr)) }

func run(args []string, stdout, stderr io.Writer) (status int) {
	j, err := parseArguments(args, stdout)
	if errors.Is(err, pflag.ErrHelp) {
		return 0
	} else if err != nil {
		fmt.Fprintf(stderr, "rho-import: %s\nRun \"rho-import --help\" for usage.\n", diag.Printable(err.Error()))
		return 2
	}
	report := &draft.Report{Verbose: j.verbose}
	files := j.read(report)
	if len(files) == 0 && !report.Failed() {
		report.Errorf(diag.Span{}, "there is nothing to import")
	}
	outputs := draft.Finish(files, report)
	warnings, mistakes := 0, 0
	for _, d := range report.List() {
		fmt.Fprint(stderr, diag.Render(diag.List{d}, false))
		if d.Warning {
			warnings++
		} else {
			mistakes++
		}
	}
	if mistakes > 0 {
		fmt.Fprintf(stderr, "rho-import: nothing was written, with %s to settle\n", count(mistakes, "error"))
		return 1
	}
	paths, err := output.Create(j.out, outputs, j.force)
	if err != nil {
		fmt.Fprintf(stderr, "rho-import: %s\n", diag.Printable(err.Error()))
		return 1
	}
	for _, path := range paths {
		fmt.Fprintln(stdout, diag.Printable(path))
	}
	fmt.Fprintf(stderr, "rho-import: wrote %s, with %s\n", tally(files), count(warnings, "warning"))
	fmt.Fprintf(stderr, "rho-import: the bytes on the wire are Rho's, not %s's: both ends must be built from these schemas\n", files[0].Wire)
	return 0
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func tally(files []*draft.File) string {
	kinds := map[draft.Kind]int{}
	draft.Walk(files, func(item *draft.Item) { kinds[item.Kind]++ })
	kinds[draft.Enum] += kinds[draft.Flags]
	parts := []string{count(len(files), "file")}
	for _, kind := range []draft.Kind{draft.Message, draft.Union, draft.Field, draft.Enum, draft.Value, draft.Service, draft.RPC} {
		if kinds[kind] > 0 {
			parts = append(parts, count(kinds[kind], string(kind)))
		}
	}
	return strings.Join(parts, ", ")
}
