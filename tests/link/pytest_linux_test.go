package link_test

import (
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

func TestTheMotorsPytestSuite(t *testing.T) {
	dir, rho, firmware := t.TempDir(), testenv.Program(t, "rho/cmd/rho"), m0.firmware(t)
	testenv.Run(t, "", rho, "protocol", "runtime", "--target", "python", "--out", dir)
	testenv.Run(t, "", rho, "protocol", "generate", "--target", "python", "--out", dir, motorSchema)
	pythons := testenv.Pythons
	if testing.Short() {
		pythons = pythons[:1]
	}
	for _, python := range pythons {
		cmd := python.Command(t, "../../examples/motor/rig", "-m", "pytest", "--quiet", "-W", "error", "-p", "no:cacheprovider", "--firmware="+firmware)
		cmd.Env = append(cmd.Env, "PYTHONPATH="+dir)
		t.Log(testenv.Output(t, cmd))
	}
}
