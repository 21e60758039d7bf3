package main

import (
	"errors"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

func TestEveryCommandHasAnExampleThatParses(t *testing.T) {
	var visit func(command *cobra.Command)
	visit = func(command *cobra.Command) {
		if command.Short == "" || !strings.Contains(command.Example, command.CommandPath()) {
			t.Errorf("%s has the summary %q and the example %q", command.CommandPath(), command.Short, command.Example)
		}
		for line := range strings.Lines(command.Example) {
			_, words, _ := strings.Cut(line, "rho ")
			found, args, err := new(app).rootCommand().Find(strings.Fields(words))
			if err := errors.Join(err, found.ParseFlags(args), found.ValidateRequiredFlags()); err != nil {
				t.Errorf("%s: %v", line, err)
			}
		}
		for _, child := range command.Commands() {
			visit(child)
		}
	}
	visit(new(app).rootCommand())
}
