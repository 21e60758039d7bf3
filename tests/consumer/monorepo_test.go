//go:build e2e

package consumer

import (
	"strconv"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/tests/consumer/workspace"
)

const oldestBazel = "7.7.1"

// TestExampleModule works on a copy. Its parts share what Bazel has analysed, and run in order.
func TestExampleModule(t *testing.T) {
	w := workspace.New(t, nil)
	copyExample(t, w)
	testExample(t, w)
	testEdits(t, w)
}

func copyExample(t *testing.T, w *workspace.Workspace) {
	source, _ := snapshot(t)
	testenv.Run(t, source, "cp", "-R", "examples/monorepo/.", w.Dir)
	w.Write(t, "MODULE.bazel", strings.Replace(w.Read(t, "MODULE.bazel"), `"../.."`, strconv.Quote(workspace.Root()), 1))
}

func testEdits(t *testing.T, w *workspace.Workspace) {
	t.Run("life of a schema", func(t *testing.T) { testLifeOfASchema(t, w) })
	t.Run("vendored tree", func(t *testing.T) { testVendoredTree(t, w) })
	if !testing.Short() {
		t.Run("macros", func(t *testing.T) { testSourceTreeMacros(t, w) })
	}
}

func TestExampleModuleOnTheOldestBazel(t *testing.T) {
	w := workspace.Open(t, workspace.NewDir(t))
	copyExample(t, w)
	w.Version = oldestBazel
	if label := w.Bazel(t, "version"); !strings.Contains(label, "Build label: "+oldestBazel) {
		t.Fatalf("this is another Bazel:\n%s", label)
	}
	if testing.Short() {
		// Analysis runs all of our Starlark. A build would compile every tool again for this Bazel.
		w.Bazel(t, "build", "--nobuild", "--experimental_convenience_symlinks=ignore", "//...", "//:rho_update")
		return
	}
	testExample(t, w)
	testEdits(t, w)
}

func testExample(t *testing.T, w *workspace.Workspace) {
	// This also builds every target that is not a test.
	summary := w.Bazel(t, "test", "--experimental_convenience_symlinks=ignore", "//...")
	for _, test := range []string{"//:build_files_test", "//products/rover:wire_test", "//shared/units:units_v1_go_checked_in", "//products/rover/firmware:firmware_test"} {
		if !strings.Contains(summary, test+" ") {
			t.Errorf("%s was not among the tests:\n%s", test, summary)
		}
	}
}
