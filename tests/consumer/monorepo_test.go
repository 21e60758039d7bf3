//go:build e2e

package consumer

import (
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/tests/consumer/workspace"
)

const oldestBazel = "7.7.1"

func TestExampleModule(t *testing.T) {
	source, _ := snapshot(t)
	w := workspace.New(t, nil)
	testenv.Run(t, source, "cp", "-R", "examples/monorepo/.", w.Dir)
	w.Write(t, "MODULE.bazel", strings.Replace(w.Read(t, "MODULE.bazel"), `"../.."`, strconv.Quote(workspace.Root()), 1))
	testExample(t, w)
}

func TestExampleModuleOnTheOldestBazel(t *testing.T) {
	w := workspace.Open(t, filepath.Join(workspace.Root(), "examples/monorepo"))
	w.Version = oldestBazel
	if label := w.Bazel(t, "version"); !strings.Contains(label, "Build label: "+oldestBazel) {
		t.Fatalf("this is another Bazel:\n%s", label)
	}
	if testing.Short() {
		// Analysis runs all of our Starlark. A build would compile every tool again for this Bazel.
		w.Bazel(t, "build", "--nobuild", "--experimental_convenience_symlinks=ignore", "//...")
		return
	}
	testExample(t, w)
}

func testExample(t *testing.T, w *workspace.Workspace) {
	// This also builds every target that is not a test.
	summary := w.Bazel(t, "test", "--experimental_convenience_symlinks=ignore", "//...")
	for _, test := range []string{"//:build_files_test", "//products/rover:wire_test", "//products/rover/firmware:firmware_test"} {
		if !strings.Contains(summary, test+" ") {
			t.Errorf("%s was not among the tests:\n%s", test, summary)
		}
	}
}
