//go:build e2e

package consumer

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/tests/consumer/workspace"
)

// testEditor is a part of TestRules. The module has no copy of any generated package.
func testEditor(t *testing.T, w *workspace.Workspace) {
	w.Bazel(t, "build", "--nobuild", "--aspects=@rules_go//go/tools/gopackagesdriver:aspect.bzl%go_pkg_info_aspect",
		"//node:edge", "//attrs:all", "//status:all")
	if testing.Short() {
		return
	}

	// The driver is the manual's. It and the script each call `bazel`, which must be this workspace's.
	// That gets the PATH of before, or bazelw would call it in turn.
	bin, launch := t.TempDir(), w.Command()
	scripts := map[string]string{
		"bazel":  "#!/bin/sh\nPATH='" + os.Getenv("PATH") + "' exec '" + strings.Join(launch.Args, "' '") + "' \"$@\"\n",
		"driver": testenv.CodeBlocks(t, filepath.Join(workspace.Root(), "docs/bazel.md"), "bash")[0],
	}
	for name, text := range scripts {
		if err := os.WriteFile(filepath.Join(bin, name), []byte(text), 0o777); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", bin+":"+strings.TrimSpace(testenv.Run(t, "", filepath.Join(workspace.Root(), "tools/setup/gopls"))))
	gopls := func(args ...string) string {
		cmd := exec.Command(testenv.Tool(t, "gopls"), args...)
		cmd.Dir = w.Dir
		cmd.Env = append(launch.Env, "PATH="+os.Getenv("PATH"),
			"GOPACKAGESDRIVER="+filepath.Join(bin, "driver"), "GOPACKAGESDRIVER_BAZEL="+filepath.Join(bin, "bazel"))
		return testenv.Output(t, cmd)
	}
	// These are the places of Report, and of Vector from another module.
	for place, want := range map[string]string{"11:25": "/node/go/protocol.go:", "11:41": "/a/go/protocol.go:"} {
		if got := gopls("definition", "node/main.go:"+place); !strings.Contains(got, want) {
			t.Errorf("the definition at %s is not in %s:\n%s", place, want, got)
		}
	}
	wantText(t, gopls("check", "node/main.go"), "")
}
