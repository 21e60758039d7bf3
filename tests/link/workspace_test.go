package link_test

import (
	"embed"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

//go:embed testdata
var testdata embed.FS

var (
	runtimeSources = []string{"src/bus.c", "src/frame.c", "src/link.c"}
	linkSources    = runtimeSources[1:]
	// otherBus stands in for RoboHub's, and ownBus for one that a user wrote to our interface.
	otherBus = []string{"otherbus/bus.c", "-iquote", "otherbus"}
	ownBus   = []string{"ownbus/bus.c", "-iquote", "ownbus"}
)

// A workspace is a build without Bazel: a folder with the runtime as the
// command writes it, and the files of testdata.
type workspace struct {
	t        *testing.T
	dir, rho string
}

func newWorkspace(t *testing.T) workspace {
	t.Helper()
	w := workspace{t, t.TempDir(), testenv.Program(t, "rho/cmd/rho")}
	files, err := fs.Sub(testdata, "testdata")
	if err := errors.Join(err, os.CopyFS(w.dir, files)); err != nil {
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

func absolute(t *testing.T, path string) string {
	t.Helper()
	path, err := filepath.Abs(path)
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func run(t *testing.T, program string, args ...string) {
	t.Helper()
	testenv.Output(t, exec.CommandContext(patient(t), program, args...))
}
