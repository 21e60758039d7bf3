// Package console_test uses "rho protocol console" as people do: in Chromium, on a board that is a pseudo-terminal.
package console_test

import (
	"embed"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

//go:embed testdata
var testdata embed.FS

// script returns the command that runs one of testdata's scripts, in a copy of that folder.
func script(t testing.TB, args ...string) *exec.Cmd {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("the board is a pseudo-terminal of Linux")
	}
	dir := t.TempDir()
	files, err := fs.Sub(testdata, "testdata")
	if err == nil {
		err = os.CopyFS(dir, files)
	}
	if err != nil {
		t.Fatal(err)
	}
	testenv.NodeProject(t, dir)
	command := exec.CommandContext(t.Context(), testenv.Tool(t, "node"), args...)
	command.Dir = dir
	command.Env = append(os.Environ(), "CHROMIUM="+testenv.Tool(t, "chromium"),
		"RHO="+testenv.Program(t, "rho/cmd/rho"), "LAB="+testenv.Program(t, "tests/console/lab"))
	return command
}

func TestInChromium(t *testing.T) { runTests(t, "console.test.mjs") }

func TestInChromiumAtLength(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes another browser")
	}
	runTests(t, "long.test.mjs")
}

func runTests(t *testing.T, file string) {
	out, err := script(t, "--test-reporter=spec", file).CombinedOutput()
	if t.Logf("%s", out); err != nil || !strings.Contains(string(out), "fail 0") || strings.Contains(string(out), "pass 0") {
		t.Fatalf("the page's tests failed: %v", err)
	}
}

func TestTheCommandOpensABrowser(t *testing.T) {
	dir := t.TempDir()
	browser := filepath.Join(dir, "browser")
	// This one says what it was given, and then ends the command as Ctrl-C would.
	if err := os.WriteFile(browser, []byte("#!/bin/sh\necho \"$1\" >\"$0.url\"\nkill -INT $PPID\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), testenv.Program(t, "rho/cmd/rho"),
		"protocol", "console", "--listen", "localhost:0", "--ports", filepath.Join(dir, "brow*"))
	var told strings.Builder
	command.Env, command.Stderr = append(os.Environ(), "BROWSER="+browser), &told
	printed, err := command.Output()
	opened, _ := os.ReadFile(browser + ".url")
	if err != nil || string(opened) != string(printed) || !regexp.MustCompile(`^http://127\.0\.0\.1:\d+/\w{26}/\n$`).Match(printed) {
		t.Errorf("it printed %q and opened %q: %v", printed, opened, err)
	}
	if !strings.Contains(told.String(), "\n  "+browser) {
		t.Errorf("it did not list the port: %s", &told)
	}
}
