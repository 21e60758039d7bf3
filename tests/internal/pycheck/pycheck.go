// Package pycheck holds generated Python to the linters that its users run.
package pycheck

import (
	"os"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

// Commands returns the runs of ruff and mypy --strict that must pass in the folder above a package.
// They are for the oldest Python and the newest, and for two lengths of line.
func Commands(t testing.TB, name string) (commands [][]string) {
	t.Helper()
	ruff, mypy := testenv.OldestPython.Tool(t, "ruff"), testenv.OldestPython.Tool(t, "mypy")
	for _, version := range []struct{ ruff, mypy, width string }{{"py310", "3.10", "88"}, {"py315", "3.15", "120"}} {
		options := []string{"--isolated", "--no-cache", "--target-version", version.ruff, "--line-length", version.width, name}
		commands = append(commands,
			// Ruff's own rules, and those of this repository, where generated code is checked in.
			append([]string{ruff, "check", "--extend-select", "B,E,I,PIE,RUF,SIM,UP,W"}, options...),
			append([]string{ruff, "format", "--diff"}, options...),
			[]string{mypy, "--strict", "--cache-dir", os.DevNull, "--python-version", version.mypy, "--package", name})
	}
	return commands
}

// Package runs the Commands for a package in dir.
func Package(t testing.TB, dir, name string) {
	t.Helper()
	for _, command := range Commands(t, name) {
		testenv.Run(t, dir, command[0], command[1:]...)
	}
}
