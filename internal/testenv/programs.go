package testenv

import (
	"os"
	"path"
	"path/filepath"
	"testing"
)

// Built returns the path of a file that Bazel built for the test, if the
// variable BUILT_name holds its $(rlocationpath).
func Built(t testing.TB, name string) (file string, ok bool) {
	t.Helper()
	location, ok := os.LookupEnv("BUILT_" + name)
	file = filepath.Join(os.Getenv("TEST_SRCDIR"), location)
	if _, err := os.Stat(file); ok && err != nil {
		t.Fatal(err)
	}
	return file, ok
}

// Program returns the path of one of this module's commands, such as
// "rho/cmd/rho". It builds one that Bazel has not.
func Program(t testing.TB, folder string) string {
	t.Helper()
	if built, ok := Built(t, path.Base(folder)); ok {
		return built
	}
	program := filepath.Join(t.TempDir(), path.Base(folder))
	// Go caches the program that it links for `go run`, and not for `go build`. This runs `cp CACHED program`.
	Run(t, Root(), "go", "run", "-exec", "cp", "github.com/rules-rho/rules_rho/"+folder, program)
	return program
}
