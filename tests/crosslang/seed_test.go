package crosslang_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

func TestTheSeedOfTheEnvironmentIsUsedAndLogged(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), self, "-test.v", "-test.run=RandomSchemas/no batch")
	// The last two keep Bazel's wrapper from taking the child for the test itself.
	cmd.Env = append(os.Environ(), "RHO_SEED=77", "GO_TEST_WRAP=0", "TEST_PREMATURE_EXIT_FILE=")
	if output := testenv.Output(t, cmd); !strings.Contains(output, " -seed 77 ") {
		t.Errorf("got:\n%s", output)
	}
}
