// Package testenv finds and runs the host programs that tests need.
package testenv

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Tool returns the path of a host program. Without it the test is skipped,
// or fails if RHO_REQUIRE_TOOLS is set.
func Tool(t testing.TB, name string) string {
	t.Helper()
	WatchSources(t)
	path, err := exec.LookPath(name)
	if err != nil {
		if os.Getenv("RHO_REQUIRE_TOOLS") != "" {
			t.Fatalf("%s is required: %v", name, err)
		}
		t.Skipf("%s is not installed", name)
	}
	return path
}

// Run runs a host program in dir and returns its standard output. The test
// ends if the program fails.
func Run(t testing.TB, dir, name string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), Tool(t, name), args...)
	cmd.Dir = dir
	return Output(t, cmd)
}

// Output is Run for a command that needs its own input or environment.
func Output(t testing.TB, cmd *exec.Cmd) string {
	t.Helper()
	WatchSources(t)
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		t.Fatalf("%s: %v\n%s%s", cmd, err, &stdout, &stderr)
	}
	return stdout.String()
}

// WriteFiles writes files, keyed by slash-separated path, under dir.
func WriteFiles(t testing.TB, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

// StrictC returns the warnings, as errors, that all of our C is clean under.
func StrictC() []string {
	return []string{"-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Wcast-align", "-Werror"}
}
