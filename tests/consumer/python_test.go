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

func pythonRig(t *testing.T) map[string]string {
	return fixture(t, "python", "RULES_RHO", strconv.Quote(workspace.Root()))
}

// The kit's rules_python is empty, so this also shows that rho_generate loads none of it.
func TestGeneratedPythonAcrossPackages(t *testing.T) {
	w := workspace.New(t, pythonRig(t))
	w.Bazel(t, "build", "//shared/units:bare", "//geo:bare", "//rover:bare/protocol.py")
	run := testenv.OldestPython.Command(t, w.Dir, "bare.py")
	run.Env = append(run.Env, "PYTHONPATH="+filepath.Join(w.Dir, "bazel-bin"))
	wantText(t, testenv.Output(t, run), "010100000002\n")

	w.Fails(t, []string{"build", "--keep_going", "//geo:no_deps", "//odd-name:geo"},
		"no dependency generates shared/units/units.rho; add the rho_py_library or rho_generate of //shared/units:units_v2_rho to deps",
		`odd-name/units/protocol.py cannot be imported in Python, where "odd-name" is not a name`)
}

func TestPyLibraryOnTheOldestBazel(t *testing.T) {
	w := workspace.Open(t, workspace.NewDir(t))
	w.Version = oldestBazel
	testenv.WriteFiles(t, w.Dir, pythonRig(t))
	rules := strings.TrimSpace(testenv.Run(t, "", filepath.Join(workspace.Root(), "tools/setup/rules-python")))
	override := "--override_module=rules_python=" + rules
	if testing.Short() {
		// A build would compile the generator again for this Bazel.
		w.Bazel(t, "build", "--nobuild", override, "//rig:all")
		return
	}
	python := filepath.Dir(testenv.OldestPython.Tool(t, "python3"))
	w.Bazel(t, "run", override, "//rig:copy.update")
	summary := w.Bazel(t, "test", override, "--test_output=errors", "--test_env=PATH="+python+":/usr/bin:/bin", "//rig:all")
	if !strings.Contains(summary, "//rig:rover_test ") || !strings.Contains(w.Read(t, "rig/copied/protocol.py"), "from rig.geo import protocol") {
		t.Errorf("the test did not run, or the copy lacks its import:\n%s", summary)
	}
}
