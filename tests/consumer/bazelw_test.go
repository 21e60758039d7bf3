//go:build e2e

package consumer

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/tests/consumer/workspace"
)

// pathWithoutCrossTools returns a PATH like that of a new machine, whose apt-get only writes its arguments to a log.
func pathWithoutCrossTools(t *testing.T, log string) string {
	bin := t.TempDir()
	for name, script := range map[string]string{"apt-get": `echo "$@" >>'` + log + `'`, "dpkg-query": "exit 1", "sudo": `exec "$@"`} {
		if err := os.WriteFile(filepath.Join(bin, name), []byte("#!/bin/sh\n"+script+"\n"), 0o777); err != nil {
			t.Fatal(err)
		}
	}
	cross := regexp.MustCompile(`^(arm-|riscv|avr-|powerpc-|qemu-|clang|ld\.lld|simavr)`)
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		programs, _ := os.ReadDir(dir)
		for _, program := range programs {
			if !cross.MatchString(program.Name()) {
				_ = os.Symlink(filepath.Join(dir, program.Name()), filepath.Join(bin, program.Name())) // The first of a name wins.
			}
		}
	}
	return bin
}

func TestBazelwInstallsWhatTheModuleNeeds(t *testing.T) {
	tutorial := map[string]string{}
	for _, match := range block.FindAllStringSubmatch((&workspace.Workspace{Dir: workspace.Root()}).Read(t, "docs/getting-started.md"), -1) {
		if match[1] != "" {
			tutorial[match[1]] = match[3]
		}
	}
	const arm = "gcc-arm-none-eabi libnewlib-arm-none-eabi libstdc++-arm-none-eabi-newlib"
	log := filepath.Join(t.TempDir(), "log")
	path := pathWithoutCrossTools(t, log)
	workspace.New(t, map[string]string{"MODULE.bazel": ""}).Bazel(t, "version") // Installs Bazel itself, with the real apt-get.

	for _, c := range []struct {
		name, command string
		files         map[string]string
		want          string
	}{
		{"tutorial", "run", tutorial, arm + " qemu-system-arm"},
		{"a test that boots", "test", map[string]string{"MODULE.bazel": "arm_gcc", "node/BUILD": "rho_qemu_test()"}, arm + " qemu-system-arm"},
		{"tutorial", "build", tutorial, arm},
		{"no firmware", "test", map[string]string{"MODULE.bazel": "", "node/BUILD.bazel": ""}, ""},
		{
			"RISC-V", "run",
			map[string]string{"MODULE.bazel": `include("//node:gcc.MODULE.bazel")`, "node/gcc.MODULE.bazel": "riscv_gcc", "node/BUILD": "rho_firmware()"},
			"gcc-riscv64-unknown-elf picolibc-riscv64-unknown-elf qemu-system-misc",
		},
	} {
		if err := os.WriteFile(log, nil, 0o666); err != nil {
			t.Fatal(err)
		}
		w := workspace.New(t, c.files)
		w.Env = []string{"PATH=" + path}
		// Bazel refuses the flag at once, by when bazelw has done its part.
		cmd := w.Command(c.command, "--no_such_flag")
		cmd.Dir, w.Env = filepath.Join(w.Dir, "node"), nil
		if out, _ := cmd.CombinedOutput(); !strings.Contains(string(out), "Unrecognized option") {
			t.Fatalf("%s: Bazel did not run:\n%s", c.name, out)
		}
		_, got, _ := strings.Cut((&workspace.Workspace{}).Read(t, log), "install --no-install-recommends ")
		if strings.TrimSpace(got) != c.want {
			t.Errorf("%s: bazelw %s installed %q, want %q", c.name, c.command, got, c.want)
		}
	}
}
