package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

func TestCopyMayHaveCRLF(t *testing.T) {
	b := newBuild(t)
	t.Chdir(b.dir)
	args := []string{"test-copy", "--label", "//p:copy", "--path", "p", "--generated", "out/protocol.go"}
	testenv.WriteFiles(t, b.dir, map[string]string{"out/protocol.go": "a\nb\n", "p/protocol.go": "a\r\nb\r\n"})
	if _, err := b.run(args...); err != nil {
		t.Error(err)
	}
	testenv.WriteFiles(t, b.dir, map[string]string{"p/protocol.go": "a\r\nc\r\n"})
	_, err := b.run(args...)
	wantError(t, err, "p/protocol.go is out of date", "bazel run //p:copy.update")
}

func TestUpdateWritesOnlyUnderBazelRun(t *testing.T) {
	b := chain(t)
	t.Chdir(b.dir)
	args := []string{"update-baseline", "--own", "//b", "--path", "b/wire.json"}
	t.Setenv("BUILD_WORKSPACE_DIRECTORY", "")
	_, err := b.run(args...)
	wantError(t, err, "start it with bazel run")

	workspace := t.TempDir()
	t.Setenv("BUILD_WORKSPACE_DIRECTORY", workspace)
	_, err = b.run(append(args, "accept-break")...)
	wantError(t, err, `unexpected argument "accept-break"`)
	if _, err := b.run(args...); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(filepath.Join(workspace, "b/wire.json")); err != nil {
		t.Error(err)
	}
}
