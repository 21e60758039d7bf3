package testenv

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// A Python is one of the installations that tools/setup/python makes.
type Python string

const (
	// OldestPython is the oldest that is supported. It has mypy, ruff, pytest, pyserial, build and pip.
	OldestPython Python = "oldest"
	// NewestPython has pytest and pyserial.
	NewestPython Python = "newest"
)

// Pythons are those on which all Python code must run.
var Pythons = []Python{OldestPython, NewestPython}

// Tool returns the path of one of its programs, such as "python3", "ruff" or "pytest". Where there
// is no micromamba to install them, it is the one on PATH. Without it the test is skipped or fails, as with [Tool].
func (p Python) Tool(t testing.TB, name string) string {
	t.Helper()
	cache := cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(os.Getenv("HOME"), ".cache"))
	prefix := filepath.Join(cache, "rules_rho", "python-"+string(p))
	if _, err := os.Stat(prefix + ".done"); err != nil {
		if _, err := exec.LookPath("micromamba"); err != nil {
			return Tool(t, name)
		}
		// Under Bazel the script is out of reach, and must have been run.
		if setup := filepath.Join(Root(), "tools", "setup", "python"); os.Getenv("TEST_SRCDIR") == "" {
			Run(t, "", setup, string(p))
		} else {
			t.Logf("run tools/setup/python %s", p)
		}
	}
	return Tool(t, filepath.Join(prefix, "bin", name))
}

// Command returns the command `python3 args...` in dir, which sees no package of the user's and leaves no bytecode behind.
func (p Python) Command(t testing.TB, dir string, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), p.Tool(t, "python3"), args...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), "PYTHONNOUSERSITE=1", "PYTHONDONTWRITEBYTECODE=1", "PYTHONUTF8=1")
	return cmd
}
