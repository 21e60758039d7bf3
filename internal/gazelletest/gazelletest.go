// Package gazelletest builds a Gazelle for tests and benchmarks that run without Bazel.
package gazelletest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

// Extensions is the variable that lists, with commas, what the built program
// runs: any of visibility, proto, go and rho.
const Extensions = "GAZELLE_EXTENSIONS"

// Build returns the path of the program.
func Build(t testing.TB) string {
	t.Helper()
	root := testenv.Root()
	// Gazelle's driver needs more modules than our go.mod should impose on consumers, so go completes a copy.
	dir := t.TempDir()
	for _, name := range []string{"go.mod", "go.sum"} {
		text, err := os.ReadFile(filepath.Join(root, name))
		if err != nil {
			t.Fatal(err)
		}
		testenv.WriteFiles(t, dir, map[string]string{name: string(text)})
	}
	program := filepath.Join(dir, "gazelle.exe")
	testenv.Run(t, root, "go", "build", "-mod=mod", "-modfile", filepath.Join(dir, "go.mod"), "-o", program, "./internal/gazelletest/testdata")
	return program
}

// Programs returns a Gazelle with the usual extensions and ours, and one with
// ours alone. Bazel supplies the real gazelle_binary targets.
func Programs(t testing.TB) (usual, alone string) {
	if usual, alone = os.Getenv("GAZELLE_USUAL"), os.Getenv("GAZELLE_ALONE"); usual == "" {
		program := Build(t)
		return program, program
	}
	root := filepath.Join(os.Getenv("TEST_SRCDIR"), os.Getenv("TEST_WORKSPACE"))
	return filepath.Join(root, usual), filepath.Join(root, alone)
}
