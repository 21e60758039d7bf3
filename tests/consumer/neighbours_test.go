//go:build e2e

package consumer

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/tests/consumer/workspace"
)

// These parts of TestRules meet other people's rules, macros, compilers and platforms.

// bazelLog runs a command that must succeed, and returns all that it printed.
func bazelLog(t *testing.T, w *workspace.Workspace, args ...string) string {
	t.Helper()
	out, err := w.Command(args...).CombinedOutput()
	if err != nil {
		t.Fatalf("bazel %q: %v\n%s", args, err, out)
	}
	return string(out)
}

func testOtherRules(t *testing.T, w *workspace.Workspace) {
	w.Bazel(t, "build", "//own:all")
	wantText(t, w.Read(t, "bazel-bin/own/sizes.txt"), "own Route 12\nVector 3\nPose 4\nPoint 5\nMade 2\nRoute 12\n")
	wantText(t, w.Read(t, "bazel-bin/own/copy.txt"), w.Read(t, "own/route.rho"))
	wantText(t, w.Read(t, "bazel-bin/own/names.txt"), "a.rho\nb.rho\nmade.rho\npoint.rho\nroute.rho\n")
	described := testenv.Run(t, w.Dir, filepath.Join(hostRelease(t).Dir, hostCommand),
		"protocol", "describe", "--json", "-I", "lib", "-I", "lib/vendor/idl", "-I", "bazel-bin/own", "own/route.rho")
	wantText(t, w.Read(t, "bazel-bin/own/route.descriptor.json"), described)
}

func testRefusals(t *testing.T, w *workspace.Workspace) {
	w.Fails(t, []string{"build", "--keep_going", "//refused:copy", "//refused:outside", "//refused:upward", "//refused:two"},
		"refused/bad.rho:1:22: ",
		"//refused:outside: refused/bad.rho is not under its `strip_import_prefix`, /ref.",
		"//refused:upward: `strip_import_prefix` cannot hold \"..\"",
		"//refused:two: `embed` cannot take @@lib")
}

func testWarnings(t *testing.T, w *workspace.Workspace) {
	for _, targets := range [][]string{{"//warned:c"}, {"//warned:all"}} {
		w.Write(t, "warned/warned.rho", w.Read(t, "warned/warned.rho")+unseen())
		log := bazelLog(t, w, append([]string{"build"}, targets...)...)
		if n := strings.Count(log, "warned/warned.rho:1:11: warning: "); n != 1 {
			t.Errorf("building %s showed the warning %d times:\n%s", targets, n, log)
		}
	}
}

func testAttributes(t *testing.T, w *workspace.Workspace) {
	w.Bazel(t, "test", "//attrs:all", "--test_tag_filters=runs")
}

func testLayering(t *testing.T, w *workspace.Workspace) {
	clang := []string{
		"build", "--repo_env=CC=" + testenv.Tool(t, "clang"), "--copt=-Werror",
		"--features=layering_check", "--features=parse_headers", "--process_headers_in_dependencies",
	}
	w.Bazel(t, append(slices.Clone(clang), "//layered:user", "@other//rho/runtime:event_bus")...)
	w.Fails(t, append(slices.Clone(clang), "--keep_going", "//layered:undeclared", "//layered:undeclared_c"),
		"does not depend on a module exporting 'a/c/protocol.h'", "does not depend on a module exporting 'robohub/core/event.h'")
	if !testing.Short() {
		w.Bazel(t, append(clang, "--@other//rho:event_bus=//layered:bus", "//layered:user")...)
	}
}

func testMicrocontrollerAsPlatform(t *testing.T, w *workspace.Workspace) {
	const platform = "--platforms=@other//rho/mcu:cortex_m0"
	log := bazelLog(t, w, "build", platform, "--show_result=99", "//mixed:all")
	for _, target := range []string{"go", "bare_go", "go_copy", "rho"} {
		if !strings.Contains(log, "//mixed:"+target+" was skipped") {
			t.Errorf("//mixed:%s was not skipped:\n%s", target, log)
		}
	}
	if _, err := os.Stat(filepath.Join(w.Dir, "bazel-bin/mixed/libc.a")); err != nil {
		t.Error(err)
	}
	w.Fails(t, []string{"build", platform, "//mixed:go"}, "a_platform_with_a_go_toolchain")
}
