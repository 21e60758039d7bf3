//go:build e2e

package consumer

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/tests/consumer/workspace"
)

// These parts of TestRules are about where the rules' programs come from.

const fromSource = "--@other//rho:build_from_source"

func testNoGoForC(t *testing.T, w *workspace.Workspace) {
	actions := w.Bazel(t, "aquery", "--output=summary",
		"deps(//node:host_test + //node:m0 + //node:m0_test + //status:c_copy + //status:wire + //status:wire.update)")
	if strings.Contains(actions, "\n  Go") || !strings.Contains(actions, "\n  RhoGenerate: ") {
		t.Errorf("want the generator's actions, and none of Go's:\n%s", actions)
	}
}

func testOwnToolchain(t *testing.T, w *workspace.Workspace) {
	w.Fails(t, []string{"build", "--keep_going", "--extra_toolchains=//hosts:own", "//status:c", "//node:m0"},
		"our generator ran", "//hosts:tools has no program called firmware. Add it to `tools`")
}

func testUnknownHost(t *testing.T, w *workspace.Workspace) {
	log := bazelLog(t, w, "build", "--nobuild", "--extra_execution_platforms=//hosts:unknown", "//status")
	for _, want := range []string{"rules_rho 1.2.3 has tools for " + hostName + ", and this build runs on none", "build_from_source", "rho_toolchain"} {
		if !strings.Contains(log, want) {
			t.Errorf("the build did not print %q:\n%s", want, log)
		}
	}
}

func testWrongChecksum(t *testing.T, w *workspace.Workspace) {
	// The copy is a sound archive, so only its checksum can refuse it.
	mirror := workspace.NewDir(t)
	testenv.Run(t, hostRelease(t).Dir, "sh", "-c", `gunzip <"$0" | gzip -1 >"$1/$0"`, hostTools, mirror)
	args := []string{"build", "--repository_cache=", "--repo_env=RHO_RELEASE_URL=file://" + mirror, "//status"}
	w.Fails(t, args, "cannot use file://"+mirror+"/"+hostTools, "--repo_env=RHO_RELEASE_URL=", "--@rules_rho//rho:build_from_source",
		fmt.Sprintf("its SHA-256 is not %x", sha256.Sum256([]byte(hostRelease(t).Read(t, hostTools)))))

	// Each remedy works.
	if !testing.Short() {
		w.Bazel(t, append(args, fromSource)...)
	}
	testenv.Run(t, hostRelease(t).Dir, "cp", hostTools, mirror)
	w.Bazel(t, args...)
}
