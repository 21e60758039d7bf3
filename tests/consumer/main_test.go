//go:build e2e

// Package consumer tests rules_rho as other modules use it, under a real Bazel.
package consumer

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/internal/testtext"
	"github.com/rules-rho/rules_rho/tests/consumer/workspace"
)

func TestMain(m *testing.M) { workspace.Main(m) }

var snapshotDir string

// snapshot returns a git repository whose one commit is the working tree, uncommitted changes included.
func snapshot(t *testing.T) (dir, commit string) {
	t.Helper()
	if snapshotDir == "" {
		dir := workspace.NewDir(t)
		testenv.Run(t, dir, "git", "init", "--quiet")
		testenv.Run(t, dir, "git", "--work-tree", workspace.Root(), "add", "--all")
		testenv.Run(t, dir, "git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgSign=false",
			"commit", "--quiet", "--no-verify", "--message=Snapshot")
		testenv.Run(t, dir, "git", "reset", "--quiet", "--hard")
		snapshotDir = dir
	}
	return snapshotDir, strings.TrimSpace(testenv.Run(t, snapshotDir, "git", "rev-parse", "HEAD"))
}

// fixture returns the files of an archive in testdata, with placeholders replaced.
func fixture(t *testing.T, name string, replacements ...string) map[string]string {
	t.Helper()
	archive, err := testtext.ReadArchive(filepath.Join("testdata", name+".txtar"))
	if err != nil {
		t.Fatal(err)
	}
	replacer := strings.NewReplacer(replacements...)
	files := map[string]string{}
	for _, file := range archive.Files {
		files[file.Name] = replacer.Replace(string(file.Data))
	}
	return files
}

// unseen returns a comment that makes a schema new to every cache.
func unseen() string { return "\n// " + rand.Text() + "\n" }

// wantSpawns builds, and compares the generator's actions that Bazel did not
// already hold as up to date. Each reads "MNEMONIC LABEL ran" or "... cached".
func wantSpawns(t *testing.T, w *workspace.Workspace, args []string, want ...string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "spawns.json")
	w.Bazel(t, append([]string{"build", "--execution_log_json_file=" + path}, args...)...)
	log, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()

	var got []string
	for decoder := json.NewDecoder(log); ; {
		var spawn struct {
			Mnemonic, TargetLabel, Runner string
			CacheHit                      bool
		}
		if err := decoder.Decode(&spawn); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		if spawn.Mnemonic == "RhoCheck" || spawn.Mnemonic == "RhoGenerate" {
			outcome := "ran"
			// A deduplicated action waited for an equal one, and took its result.
			if spawn.CacheHit || spawn.Runner == "deduplicated" {
				outcome = "cached"
			}
			got = append(got, spawn.Mnemonic+" "+spawn.TargetLabel+" "+outcome)
		}
	}
	slices.Sort(got)
	if diff := testtext.Diff(slices.Sorted(slices.Values(want)), got); diff != "" {
		t.Errorf("bazel build %q ran other actions (-want +got):\n%s", args, diff)
	}
}
