package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

// build is a few rho_schema targets and their files, which are not where their names say.
type build struct {
	t       *testing.T
	dir     string
	schemas []string
}

func newBuild(t *testing.T) *build { return &build{t: t, dir: t.TempDir()} }

func (b *build) json(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		b.t.Fatal(err)
	}
	return string(text)
}

// schema adds a target with one file.
func (b *build) schema(label, name, text string, deps ...string) *build {
	testenv.WriteFiles(b.t, filepath.Join(b.dir, "generated"), map[string]string{name: text})
	src := source{Name: name, Path: filepath.Join(b.dir, "generated", name), Root: "."}
	if strings.HasPrefix(name, "external/") {
		src.Root = strings.Join(strings.Split(name, "/")[:2], "/")
	}
	b.schemas = append(b.schemas, "--schema", b.json(schemaTarget{Label: label, Srcs: []source{src}, Deps: deps}))
	return b
}

// run passes the arguments in a file, as Bazel does with many, and returns what was printed.
func (b *build) run(args ...string) (string, error) {
	params := filepath.Join(b.dir, "params")
	testenv.WriteFiles(b.t, b.dir, map[string]string{"params": strings.Join(append(args, b.schemas...), "\n") + "\n"})
	var log strings.Builder
	err := run([]string{"@" + params}, &log)
	return log.String(), err
}

func (b *build) check(label string) (string, error) {
	return b.run("check", "--label", label, "--own", label, "--out", filepath.Join(b.dir, "checked"))
}

// generate returns the library's file of that name.
func (b *build) generate(file string, own library, deps ...library) (string, error) {
	out := filepath.Join(b.dir, file)
	args := []string{"generate", "--label", own.Label, "--library", b.json(own), "--out", out}
	for _, label := range own.Schemas {
		args = append(args, "--own", label)
	}
	for _, dep := range deps {
		args = append(args, "--dep", b.json(dep))
	}
	if _, err := b.run(args...); err != nil {
		return "", err
	}
	text, err := os.ReadFile(out)
	return string(text), err
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got the error %v, want one with %q", err, part)
		}
	}
}

const (
	vector = "namespace a.v1\nmessage Vector { x: i16 }\n"
	pose   = "namespace b.v1\ninclude \"a/a.rho\"\nmessage Pose { at: Vector }\n"
)

func chain(t *testing.T) *build {
	return newBuild(t).schema("//a", "a/a.rho", vector).schema("//b", "b/b.rho", pose, "//a")
}

func TestBaselineVerdicts(t *testing.T) {
	const erase = "message Erase {} enum MessageId { ERASE = 1 }"
	workspace := t.TempDir()
	t.Chdir(workspace)
	t.Setenv("BUILD_WORKSPACE_DIRECTORY", workspace)
	run := func(command, text string) (string, error) {
		return newBuild(t).schema("//a", "a/a.rho", text).run(command, "--own", "//a", "--path", "wire.json", "--wire-only")
	}
	if _, err := run("update-baseline", erase); err != nil {
		t.Fatal(err)
	}
	for _, command := range []string{"test-baseline", "update-baseline"} {
		_, err := run(command, "message Erase {} message Ping {} enum MessageId { ERASE = 1 PING = 1 }")
		wantError(t, err, "Ping takes the id 1")
	}
	if log, err := run("test-baseline", "message Ping {} enum MessageId { PING = 1 }"); err != nil || !strings.Contains(log, "passes as a rename") {
		t.Errorf("a rename gave %v and %q", err, log)
	}
	if err := os.Chmod("wire.json", 0o444); err != nil {
		t.Fatal(err)
	}
	_, err := run("update-baseline", erase+" message New {}")
	wantError(t, err, "wire.json: it is read-only")
}

func TestTwinsAreShownWhereTheyMeet(t *testing.T) {
	b := newBuild(t).schema("//z", "z/z.rho", "namespace z.v1\nmessage Z {} enum MessageId { Z = 1 }").
		schema("//a", "a/a.rho", "namespace a.v1\ninclude \"z/z.rho\"\nmessage A {} enum MessageId { A = 1 }", "//z").
		schema("//top", "top/top.rho", "namespace top.v1\ninclude \"a/a.rho\"\n", "//a")
	for label, want := range map[string]bool{"//a": true, "//top": false} {
		if log, err := b.check(label); err != nil || strings.Contains(log, "the same id, version and size") != want {
			t.Errorf("%s gave %v and %q", label, err, log)
		}
	}
}
