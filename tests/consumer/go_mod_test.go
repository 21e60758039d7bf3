//go:build e2e

package consumer

import (
	"strconv"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/tests/consumer/workspace"
)

// oldConsumer returns a module with old test libraries, and the oldest of the rest that Gazelle allows,
// that imports each of our run-time packages.
func oldConsumer(t *testing.T) (dir string, versions map[string]string) {
	versions = map[string]string{
		"github.com/google/go-cmp":        "v0.2.0",
		"github.com/rogpeppe/go-internal": "v1.1.0",
		"github.com/spf13/cobra":          "v1.6.0",
		"golang.org/x/mod":                "v0.23.0",
		"golang.org/x/sys":                "v0.30.0",
	}
	const ours = "github.com/rules-rho/rules_rho"
	goMod := "module old.test\ngo 1.24.12\nrequire " + ours + " v0.0.0\nreplace " + ours + " => " + strconv.Quote(workspace.Root()) + "\n"
	for module, version := range versions {
		goMod += "require " + module + " " + version + "\n"
	}
	imports := "package old\n"
	for _, path := range []string{
		ours + "/rho/dynamic", ours + "/rho/link/serial", ours + "/rho/schema",
		"github.com/google/go-cmp/cmp", "github.com/rogpeppe/go-internal/txtar",
	} {
		imports += "import _ " + strconv.Quote(path) + "\n"
	}
	dir = t.TempDir()
	testenv.WriteFiles(t, dir, map[string]string{"go.mod": goMod, "old.go": imports})
	testenv.Run(t, dir, "go", "mod", "tidy")
	return dir, versions
}

func TestGoKeepsAConsumersVersions(t *testing.T) {
	dir, versions := oldConsumer(t)
	versions["go"] = "1.24.12"
	for module, version := range versions {
		wantText(t, testenv.Run(t, dir, "go", "list", "-m", module), module+" "+version+"\n")
	}
	testenv.Run(t, dir, "go", "build", ".")
}

// Under Bazel, rules_go and Gazelle themselves raise go-cmp and x/tools.
func TestBazelKeepsAConsumersVersions(t *testing.T) {
	dir, _ := oldConsumer(t)
	w := workspace.New(t, map[string]string{
		"BUILD.bazel": "",
		"go.mod":      "module old.test\ngo 1.24.12\nrequire github.com/rogpeppe/go-internal v1.1.0\n",
		"go.sum":      (&workspace.Workspace{Dir: dir}).Read(t, "go.sum"),
		"MODULE.bazel": `bazel_dep(name = "rules_rho")
bazel_dep(name = "gazelle", version = "0.51.3")
go_deps = use_extension("@gazelle//:extensions.bzl", "go_deps")
go_deps.from_file(go_mod = "//:go.mod")
go_deps.config(check_direct_dependencies = "error")
use_repo(go_deps, "com_github_rogpeppe_go_internal")
` + localOverride(),
	})
	// The package diff is newer than v1.1.0, and older than what our tests need.
	packages := w.Bazel(t, "query", "--output=package", "@com_github_rogpeppe_go_internal//...")
	if !strings.Contains(packages, "//txtar\n") || strings.Contains(packages, "//diff\n") {
		t.Errorf("the consumer's go-internal is not v1.1.0, as it has:\n%s", packages)
	}
}
