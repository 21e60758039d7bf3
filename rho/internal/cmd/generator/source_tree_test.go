package main

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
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

func TestBaselinesThatAreOnlyRead(t *testing.T) {
	s := newSourceTree(t)
	t.Chdir(s.dir)
	with := func(fields string) string { return "namespace a.v1\nservice S { event E { " + fields + " } }\n" }
	s.passes("", s.guard("one.json", with("x: u8")), s.guard("two.json", with("y: u8 = 1  x: u8")))
	before := s.files()
	run := func(command, fields string, flags ...string) error {
		// What guard gives begins with a command and a path.
		_, err := newBuild(t).run(slices.Concat([]string{command, "--label", "//:test"}, flags, s.guard("", with(fields))[3:])...)
		return err
	}
	both := []string{"--adapt", "--against", "two.json", "--against", "one.json"}
	if err := run("test-baseline", "x: u16  y: u8 = 1", both...); err != nil {
		t.Error(err)
	}
	wantError(t, run("test-baseline", "x: u16  y: u8 = 1", both[1:]...), "moved from offset")
	wantError(t, run("test-baseline", "x: u16  y: u8", both...), "with a node of one.json", "give it a default", "out of the baselines of //:test")
	wantError(t, run("test-baseline", "x: u16  y: u8", "--adapt", "--against", "two.json", "--path", "one.json"), "with a node of one.json", "--accept-break")
	wantError(t, run("update-baseline", "x: u8", both...), "no baseline to write")
	s.passes("", append([]string{"update-baseline"}, both...))
	if !maps.Equal(before, s.files()) {
		t.Error("a baseline was written")
	}
}
