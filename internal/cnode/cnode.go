// Package cnode builds firmware for the host from a schema and the C runtime, and runs it, for tests.
//
// Under Bazel, a test needs //rho/cmd/rho in its data, and BUILT_rho set to that target's $(rlocationpath).
package cnode

import (
	_ "embed"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

//go:embed c/host.h
var hostHeader string

// Sanitize returns the compiler flags under which a memory fault ends a node.
func Sanitize() []string {
	return []string{"-fsanitize=address,undefined", "-fno-sanitize-recover=all"}
}

// A Project is a folder with the runtime in rho/, generated C in protocol/, host.h, and the files that it was given.
type Project struct{ Dir string }

// New writes files, keyed by slash-separated path, and generates C for those at the top that end in .rho.
func New(t testing.TB, files map[string]string, generateFlags ...string) Project {
	t.Helper()
	p, rho := Project{t.TempDir()}, testenv.Program(t, "rho/cmd/rho")
	testenv.WriteFiles(t, p.Dir, map[string]string{"host.h": hostHeader})
	testenv.WriteFiles(t, p.Dir, files)
	schemas := slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool {
		return filepath.Ext(name) != ".rho" || strings.Contains(name, "/")
	})
	testenv.Run(t, p.Dir, rho, "protocol", "runtime", "--out", "rho")
	testenv.Run(t, p.Dir, rho, slices.Concat([]string{"protocol", "generate", "--out", "protocol"}, generateFlags, schemas)...)
	return p
}

// Sources returns the include flags and the C files of the generated code, the bus and the channel, relative to Dir.
func (p Project) Sources(t testing.TB) []string {
	t.Helper()
	args := []string{"-I.", "-Iprotocol", "-Irho/include"}
	for _, folder := range []string{"protocol", "rho/src"} {
		err := fs.WalkDir(os.DirFS(p.Dir), folder, func(name string, _ fs.DirEntry, err error) error {
			if filepath.Ext(name) == ".c" && name != "rho/src/link.c" && name != "rho/src/frame.c" {
				args = append(args, name)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return args
}

// Build compiles the Sources with GCC. The arguments name the firmware's own C files, and any flags.
func (p Project) Build(t testing.TB, args ...string) Program {
	t.Helper()
	program := filepath.Join(t.TempDir(), "node")
	flags := []string{"-std=c99", "-D_POSIX_C_SOURCE=200809L", "-g", "-o", program}
	testenv.Run(t, p.Dir, "gcc", slices.Concat(flags, testenv.StrictC(), p.Sources(t), args)...)
	return Program(program)
}

// Build makes a node of one schema and one C file, which may include "protocol_bus.h" and then "host.h".
func Build(t testing.TB, schema, main string, flags ...string) Program {
	t.Helper()
	return New(t, map[string]string{"node.rho": schema, "main.c": main}).Build(t, append([]string{"main.c"}, flags...)...)
}
