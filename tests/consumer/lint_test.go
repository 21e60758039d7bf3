//go:build e2e

package consumer

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/tests/consumer/workspace"
)

// lintSample has one finding that a path excludes, one that a comment does, and one that stands.
var lintSample = map[string]string{
	"go.mod": "module example.com/linted\n\ngo 1.24\n",
	"old/old.go": `package old

// Deprecated: Use bazel-gazelle/v2 instead.
func Keep() {}
`,
	"gazelle/excluded.go": `package gazelle

import "example.com/linted/old"

var Keep = old.Keep
`,
	"edge/edge.go": `package edge

func excused() {} //nolint:unused

func reported() {}
`,
}

func TestLintVerdictIsTheSameInEveryCheckout(t *testing.T) {
	check := func(checkout string) {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), filepath.Join(checkout, "tools/lint"))
		cmd.Dir = checkout
		out, err := cmd.CombinedOutput()
		places := regexp.MustCompile(`(?m)^.+\.go:\d+`).FindAllString(string(out), -1)
		if want := []string{"edge/edge.go:5"}; err == nil || !slices.Equal(places, want) {
			t.Errorf("in %s: findings at %q and error %v, want a failure at %q\n%s", checkout, places, err, want, out)
		}
	}
	dir := workspace.NewDir(t)
	first, second, moved := filepath.Join(dir, "first"), filepath.Join(dir, "second"), filepath.Join(dir, "moved")
	for _, checkout := range []string{first, second} {
		testenv.WriteFiles(t, checkout, lintSample)
		testenv.Run(t, workspace.Root(), "cp", "-R", "tools", ".golangci.yml", ".gitignore", checkout)
		testenv.Run(t, checkout, "git", "init", "--quiet")
		check(checkout)
	}
	if err := os.Rename(first, moved); err != nil {
		t.Fatal(err)
	}
	check(moved)
}
