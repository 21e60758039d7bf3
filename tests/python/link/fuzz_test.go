package link_test

import (
	"fmt"
	"testing"

	"github.com/rules-rho/rules_rho/internal/cnode"
	"github.com/rules-rho/rules_rho/internal/testenv"
)

// fuzz runs one test of test_parsers.py under further seeds. It tries that many inputs for each unit of EFFORT.
func fuzz(t *testing.T, test string, inputs int, env ...string) {
	dir, effort := project(t), 5
	if testing.Short() {
		effort = 1
	}
	for _, name := range []string{"conftest.py", "simulation.py", "test_parsers.py"} {
		testenv.WriteFiles(t, dir, map[string]string{name: read(t, name)})
	}
	testenv.FuzzRounds(t, func(seed uint64) int {
		cmd := testenv.NewestPython.Command(t, dir, "-m", "pytest", "--quiet", "-W", "error", "test_parsers.py::"+test)
		cmd.Env = append(append(cmd.Env, env...), fmt.Sprint("FUZZ_SEED=", seed), fmt.Sprint("EFFORT=", effort))
		testenv.Output(t, cmd)
		return inputs * effort
	})
}

func TestFramesFuzzTarget(t *testing.T) { fuzz(t, "test_frames_come_back_and_damage_does_not", 1000) }

func TestDescriptionFuzzTarget(t *testing.T) {
	fuzz(t, "test_a_description_is_refused_or_used_safely", 600)
}

// Its inputs are whole conversations with a C node.
func TestHostFuzzTarget(t *testing.T) {
	node := cnode.Build(t, schema(t, "pump"), read(t, "testdata/pump.c"))
	fuzz(t, "test_no_frame_with_a_good_check_breaks_the_host", 2, "NODE_full="+string(node))
}
