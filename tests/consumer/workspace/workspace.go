// Package workspace lets tests use rules_rho from a Bazel module of their own.
//
// Workspaces take turns at one folder and one server, since starting a server and fetching
// its modules costs more than most tests. Tests that use them do not run in parallel.
package workspace

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

// scratch is in the user's cache, as Bazel's sandbox hides the temporary folder.
var scratch string

// shared is the workspace that New last returned.
var shared *Workspace

// Main is the TestMain of a package that uses workspaces.
func Main(m *testing.M) {
	cache, err := os.UserCacheDir()
	if err == nil {
		scratch, err = os.MkdirTemp(cache, "rules_rho-test-")
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	status := m.Run()
	if shared != nil {
		if out, err := shared.Command("shutdown").CombinedOutput(); err != nil {
			fmt.Fprintf(os.Stderr, "stopping Bazel: %v\n%s", err, out)
		}
	}
	// Bazel leaves its outputs read-only.
	if out, err := exec.Command("sh", "-c", `chmod -R u+w "$0" && rm -rf "$0"`, scratch).CombinedOutput(); err != nil {
		fmt.Fprintf(os.Stderr, "removing %s: %v\n%s", scratch, err, out)
	}
	os.Exit(status)
}

// Root returns the folder of this repository.
func Root() string { return testenv.Root() }

// NewDir returns an empty folder that lasts until all tests have run.
func NewDir(t testing.TB) string {
	t.Helper()
	dir, err := os.MkdirTemp(scratch, "")
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// Workspace is a Bazel module.
type Workspace struct {
	Dir string
	// Version is Bazel's; by default this repository's.
	Version string
	// Env is added to Bazel's environment.
	Env []string

	outputBase string
}

// New writes a module, at a path with a space, in place of the last one.
func New(t *testing.T, files map[string]string) *Workspace {
	t.Helper()
	shared = at(t, filepath.Join(scratch, "my module"), "shared")
	// The folder itself stays, as the server runs in it.
	testenv.Run(t, "", "sh", "-c", `mkdir -p "$0" && find "$0" -mindepth 1 -delete`, shared.Dir)
	testenv.WriteFiles(t, shared.Dir, files)
	return shared
}

// Open returns a module that exists, with an output base and a server of its own until the test ends.
func Open(t *testing.T, dir string) *Workspace {
	w := at(t, dir, filepath.Base(NewDir(t)))
	t.Cleanup(func() { w.Bazel(t, "shutdown") })
	return w
}

func at(t *testing.T, dir, outputBase string) *Workspace {
	testenv.WatchSources(t)
	version := (&Workspace{Dir: Root()}).Read(t, ".bazelversion")
	return &Workspace{Dir: dir, Version: strings.TrimSpace(version), outputBase: outputBase}
}

// launcher returns the words that stand for `bazel`.
func (w *Workspace) launcher() []string {
	return []string{filepath.Join(Root(), "bazelw"), "--output_base=" + filepath.Join(scratch, w.outputBase+"-"+w.Version)}
}

func (w *Workspace) command(words []string) *exec.Cmd {
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir = w.Dir
	cmd.Env = append(append(cmd.Environ(), w.Env...), "USE_BAZEL_VERSION="+w.Version)
	if os.Getenv("RHO_BAZEL_KIT") != "" {
		cmd.Env = append(cmd.Env, "RHO_BAZEL_KIT="+w.Version)
	}
	return cmd
}

// Command returns a Bazel command.
func (w *Workspace) Command(args ...string) *exec.Cmd {
	return w.command(append(w.launcher(), args...))
}

// Shell returns a bash script in which `bazel` is this workspace's.
func (w *Workspace) Shell(script string) *exec.Cmd {
	const prelude = `launcher=("$@"); bazel() { "${launcher[@]}" "$@"; }` + "\n"
	return w.command(append([]string{"bash", "-euc", prelude + script, "bash"}, w.launcher()...))
}

// Bazel runs a command that must succeed, and returns its standard output.
func (w *Workspace) Bazel(t *testing.T, args ...string) string {
	t.Helper()
	return testenv.Output(t, w.Command(args...))
}

// Fails runs a command that must fail, and print each of the wanted texts.
func (w *Workspace) Fails(t *testing.T, args []string, wanted ...string) {
	t.Helper()
	out, err := w.Command(args...).CombinedOutput()
	if err == nil {
		t.Fatalf("bazel %q succeeded:\n%s", args, out)
	}
	var missing []string
	for _, want := range wanted {
		if !bytes.Contains(out, []byte(want)) {
			missing = append(missing, want)
		}
	}
	if missing != nil {
		t.Fatalf("bazel %q did not print %q:\n%s", args, missing, out)
	}
}

// Write writes one file.
func (w *Workspace) Write(t *testing.T, name, text string) {
	t.Helper()
	testenv.WriteFiles(t, w.Dir, map[string]string{name: text})
}

// Read returns the text of one file.
func (w *Workspace) Read(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(w.Dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
