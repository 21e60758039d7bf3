//go:build e2e

// Package monorepo_test is a package of its own so that it runs beside the other consumers.
package monorepo_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/tests/consumer/workspace"
)

func TestMain(m *testing.M) { workspace.Main(m) }

func TestExampleModule(t *testing.T) {
	for _, version := range []string{"8.7.0", "7.7.1"} {
		t.Run(version, func(t *testing.T) {
			w := workspace.Open(t, filepath.Join(workspace.Root(), "examples/monorepo"))
			w.Version = version
			if label := w.Bazel(t, "version"); !strings.Contains(label, "Build label: "+version) {
				t.Fatalf("this is another Bazel:\n%s", label)
			}
			// This also builds every target that is not a test.
			summary := w.Bazel(t, "test", "--experimental_convenience_symlinks=ignore", "//...")
			for _, test := range []string{"//:build_files_test", "//products/rover:wire_test", "//products/rover/firmware:firmware_test"} {
				if !strings.Contains(summary, test+" ") {
					t.Errorf("%s was not among the tests:\n%s", test, summary)
				}
			}
		})
	}
}
