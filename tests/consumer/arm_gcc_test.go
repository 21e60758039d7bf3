//go:build e2e

package consumer

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/tests/consumer/workspace"
)

// packCompiler archives the installed compiler's C parts for a Cortex-M0, one folder down as Arm does.
func packCompiler(t *testing.T) (path, sha string) {
	gcc, err := filepath.EvalSymlinks(testenv.Tool(t, "arm-none-eabi-gcc"))
	if err != nil {
		t.Fatal(err)
	}
	path = filepath.Join(workspace.NewDir(t), "gcc.tar")
	testenv.Run(t, filepath.Dir(filepath.Dir(gcc)), "sh", "-c", `
		tar --create --file "$0" --dereference --hard-dereference --transform 's,^,some-gcc/,' \
		  --exclude='thumb/v[78]*' --exclude=thumb/nofp --exclude=arm --exclude=arm-none-eabi/newlib \
		  --exclude='*c++*' --exclude=cc1plus --exclude=lto1 --exclude='*lto-dump' --exclude=plugin \
		  $(ls -d bin/arm-none-eabi-* arm-none-eabi lib/arm-none-eabi lib*/gcc/arm-none-eabi 2>/dev/null | grep -v lib64)`, path)
	archive, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return path, fmt.Sprintf("%x", sha256.Sum256(archive))
}

func TestArmToolchainSources(t *testing.T) {
	w := workspace.New(t, fixture(t, "robot", "{OVERRIDE}", localOverride()))
	w.Env = []string{"RHO_ARM_GCC="}
	module := w.Read(t, "MODULE.bazel")
	firmware := []string{"test", "//node:m0_test"}
	archive, sha := packCompiler(t)
	useArchive := func(sha string) {
		w.Write(t, "MODULE.bazel", module+fmt.Sprintf("arm_gcc.archive(urls = [%q], sha256 = %q)\n", "file://"+archive, sha))
	}

	t.Run("fetched only for firmware", func(t *testing.T) {
		useArchive(strings.Repeat("0", 64))
		w.Bazel(t, "test", "//node:host_test")
		w.Fails(t, firmware, "Checksum was "+sha)
	})
	t.Run("variable selects the installed one", func(t *testing.T) {
		w.Bazel(t, append(firmware, "--repo_env=RHO_ARM_GCC="+testenv.Tool(t, "arm-none-eabi-gcc"))...)
	})
	t.Run("archive", func(t *testing.T) {
		useArchive(sha)
		// Bazel itself refuses a header from outside, and the trace shows what the linker read.
		w.Write(t, "node/BUILD.bazel", strings.Replace(w.Read(t, "node/BUILD.bazel"), `name = "image",`, `name = "image", linkopts = ["-Wl,--trace"],`, 1))
		out, err := w.Command(append(firmware, "--repository_cache=", "--modify_execution_info=CppLink=+no-cache")...).CombinedOutput()
		if err != nil || !strings.Contains(string(out), "/libc_nano.a") {
			t.Fatalf("got %v, want a link against libc_nano.a:\n%s", err, out)
		}
		for line := range strings.Lines(string(out)) {
			if strings.HasPrefix(line, "/") && !strings.HasPrefix(line, "//") && !strings.Contains(line, "arm_gcc") {
				t.Errorf("the linker read a file outside the archive: %s", line)
			}
		}
	})
	t.Run("installed", func(t *testing.T) {
		w.Write(t, "MODULE.bazel", module+"arm_gcc.installed(gcc = \"no-such-gcc\")\n")
		w.Fails(t, firmware, "there is no program no-such-gcc")
		w.Write(t, "MODULE.bazel", module+"arm_gcc.installed()\n")
		w.Bazel(t, firmware...)
	})
}
