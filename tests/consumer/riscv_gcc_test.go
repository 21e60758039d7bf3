//go:build e2e

package consumer

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/tests/consumer/workspace"
)

func testRISCVToolchainSources(t *testing.T, w *workspace.Workspace) {
	gcc, err := filepath.EvalSymlinks(testenv.Tool(t, "riscv64-unknown-elf-gcc"))
	if err != nil {
		t.Fatal(err)
	}
	// The archive has no C library, so this is also the test of a freestanding build.
	archive := filepath.Join(workspace.NewDir(t), "gcc.tar")
	sum := testenv.Run(t, filepath.Dir(filepath.Dir(gcc)), "sh", "-c", `
		tar --create --file "$0" --dereference --hard-dereference --transform 's,^,some-gcc/,' \
		  --exclude='rv64*' --exclude='rv32e*' --exclude='rv32i*f*' --exclude=cc1plus --exclude=lto1 --exclude='*lto-dump' --exclude=plugin \
		  bin/riscv64-unknown-elf-* lib/riscv64-unknown-elf lib/gcc/riscv64-unknown-elf && sha256sum <"$0"`, archive)

	module := w.Read(t, "MODULE.bazel")
	w.Env = []string{"RHO_RISCV_GCC="}
	defer func() { w.Env = nil }()
	firmware := []string{"test", "--repository_cache=", "@rules_rho//tests/mcu:codec_rv32imc_test", "@rules_rho//tests/mcu:user_mode_rv32imac_test"}

	w.Write(t, "MODULE.bazel", module+fmt.Sprintf("riscv_gcc.archive(urls = [%q], sha256 = %q)\n", "file://"+archive, strings.Fields(sum)[0]))
	w.Bazel(t, firmware...)

	w.Write(t, "MODULE.bazel", module+"riscv_gcc.installed(gcc = \"no-such-gcc\")\n")
	w.Bazel(t, "build", "//bare:ours")
	w.Fails(t, firmware, "riscv_gcc: there is no program no-such-gcc")
	w.Bazel(t, append(firmware, "--repo_env=RHO_RISCV_GCC="+gcc)...)

	w.Write(t, "MODULE.bazel", module+"riscv_gcc.installed()\n")
	w.Bazel(t, firmware...)

	w.Write(t, "MODULE.bazel", module+`riscv_gcc.core(name = "rv32i", flags = ["-march=rv32i"])`)
	w.Fails(t, firmware, "two cores are called rv32i")
}
