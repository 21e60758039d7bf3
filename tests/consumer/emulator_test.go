//go:build e2e

package consumer

import (
	"bufio"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/tests/consumer/workspace"
)

func testEmulator(t *testing.T, w *workspace.Workspace) {
	verdicts := map[string]string{
		"library_test": "PASSED", "own_core_test": "PASSED",
		"wrong_text_test": "FAILED", "wrong_status_test": "FAILED", "no_emulator_test": "FAILED",
	}
	args := []string{"test", "--keep_going"}
	for name := range verdicts {
		args = append(args, "//node:"+name)
	}
	out, _ := w.Command(args...).CombinedOutput()
	for name, verdict := range verdicts {
		if !regexp.MustCompile(`//node:` + name + ` +(\(cached\) )?` + verdict + ` in`).Match(out) {
			t.Errorf("%s has not %s:\n%s", name, verdict, out)
		}
	}
	wantWords(t, string(out), `the UART did not show "at 1500"`, "fine exit status 3", "install no-such-qemu")
}

// callMotor boots the example's firmware with `bazel run`, and calls it twice with the command.
func callMotor(t *testing.T, w *workspace.Workspace, core string, flags ...string) {
	t.Helper()
	rho := testenv.Program(t, "rho/cmd/rho")
	run := w.Command(append([]string{"run", "//node:motor_" + core, "--"}, flags...)...)
	var log strings.Builder
	run.Stderr = &log
	stdout, err := run.StdoutPipe()
	if err == nil {
		err = run.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	address, _ := bufio.NewReader(stdout).ReadString('\n')
	address = strings.TrimSpace(address)
	defer func() {
		_ = run.Process.Signal(os.Interrupt)
		if err := run.Wait(); err != nil {
			t.Errorf("bazel run: %v\n%s", err, &log)
		}
		if socket, isFile := strings.CutPrefix(address, "unix://"); isFile {
			if _, err := os.Stat(socket); err == nil {
				t.Errorf("%s was left behind", socket)
			}
		}
	}()

	for _, call := range [][2]string{{`{"rpm": 3000}`, `{"previous_rpm":0}`}, {`{"rpm": 10}`, `{"previous_rpm":3000}`}} {
		got := testenv.Run(t, workspace.Root(), rho, "protocol", "call", "--timeout=1m", "-I", "examples/motor/motorv1", "--schema", "motor.v1", address, "SetSpeed", call[0])
		wantWords(t, got, call[1])
	}
}

// installLargeTools installs QEMU's RISC-V boards, picolibc and clangd, which the quick tests do without.
func installLargeTools(t *testing.T) {
	testenv.Run(t, "", filepath.Join(workspace.Root(), "tools/setup/host-tools"), "boards")
}

func testMoreBoards(t *testing.T, w *workspace.Workspace) {
	installLargeTools(t)
	w.Bazel(t, "test", "//node:library_rv32_test", "//riscv:own_rv32_test",
		"@rules_rho//tests/mcu:codec_rv32imc_test", "@rules_rho//tests/mcu:codec_rv32imac_test")
	for _, core := range []string{"cortex_m33", "cortex_m55", "rv32imc"} {
		callMotor(t, w, core)
	}
}
