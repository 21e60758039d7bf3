package rhotogo

import (
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

// Run translates the source named entry, builds it beside goMain, a Go file
// with a main function, and returns what the program prints.
func Run(t testing.TB, sources map[string]string, entry, goMain string) string {
	t.Helper()
	code, err := Translate(sources, entry)
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	testenv.WriteFiles(t, dir, map[string]string{"go.mod": "module translated\ngo 1.24\n", "translated.go": code, "main.go": goMain})
	return testenv.Run(t, dir, "go", "run", ".")
}
