package link_test

import (
	"embed"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/tests/link/harness"
)

var (
	//go:embed testdata
	testdata embed.FS
	//go:embed nodev1/node.rho nodev2/node.rho
	nodeSchemas embed.FS
)

var runtimeSources = []string{"src/bus.c", "src/frame.c", "src/link.c"}

// A workspace is a build without Bazel: a folder with the runtime as the
// command writes it, the files of testdata and the node's schemas.
type workspace struct {
	t        *testing.T
	dir, rho string
}

func newWorkspace(t *testing.T) workspace {
	t.Helper()
	w := workspace{t, t.TempDir(), harness.Program(t, "rho/cmd/rho")}
	files, err := fs.Sub(testdata, "testdata")
	if err := errors.Join(err, os.CopyFS(w.dir, files), os.CopyFS(w.dir, nodeSchemas)); err != nil {
		t.Fatal(err)
	}
	testenv.Run(t, w.dir, w.rho, "protocol", "runtime", "--out", ".")
	return w
}

// generate writes C into a folder, and returns the files to compile.
func (w workspace) generate(folder string, args ...string) []string {
	w.t.Helper()
	testenv.Run(w.t, w.dir, w.rho, append([]string{"protocol", "generate", "--out", folder}, args...)...)
	return []string{folder + "/protocol.c", folder + "/protocol_bus.c"}
}

func run(t *testing.T, program string, args ...string) {
	t.Helper()
	testenv.Output(t, exec.CommandContext(patient(t), program, args...))
}
