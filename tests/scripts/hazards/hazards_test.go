// Package hazards_test compiles and runs the output for schemas of the kinds
// that trip generators. Each script in testdata is one kind.
package hazards_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/rho/runtime"
	"github.com/rules-rho/rules_rho/tests/internal/rhotogo"
)

func TestHazards(t *testing.T) {
	for _, tool := range []string{"gcc", "g++", "clang", "clang++", "nm", "gofmt"} {
		testenv.Tool(t, tool)
	}
	rho := testenv.Program(t, "rho/cmd/rho")
	goCache := strings.TrimSpace(testenv.Run(t, "", "go", "env", "GOCACHE"))
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", filepath.Dir(rho)+string(filepath.ListSeparator)+env.Getenv("PATH"))
			env.Setenv("GOCACHE", goCache)
			env.Setenv("GOFLAGS", os.Getenv("GOFLAGS"))
			return os.CopyFS(filepath.Join(env.WorkDir, "runtime"), runtime.Sources)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"generate": generate, "check-c": checkC, "run-c": runC, "check-go": checkGo, "check-rho": checkRho,
			"check-python": checkPython(t), "check-ts": checkTypeScript(t),
		},
	})
}

// generate writes every target into the folder of its name: generate PATH...
func generate(ts *testscript.TestScript, _ bool, args []string) {
	for _, target := range []string{"c", "go", "rho"} {
		run(ts, "rho", []string{"protocol", "generate", "--target", target, "--out", target}, args)
	}
}

func run(ts *testscript.TestScript, program string, args ...[]string) {
	ts.Check(ts.Exec(program, slices.Concat(args...)...))
}

// find returns the files under a folder whose names match. There must be one.
func find(ts *testscript.TestScript, folder, pattern string) (paths []string) {
	ts.Check(filepath.WalkDir(ts.MkAbs(folder), func(path string, _ fs.DirEntry, err error) error {
		if matched, _ := filepath.Match(pattern, filepath.Base(path)); matched {
			paths = append(paths, path)
		}
		return err
	}))
	if len(paths) == 0 {
		ts.Fatalf("there is no %s in %s", pattern, folder)
	}
	return paths
}

var (
	strictC = append(testenv.StrictC(), "-Iruntime/include")
	// usualHeaders come first in many programs, with their macros.
	usualHeaders = strings.Fields("-include errno.h -include stdio.h -include stdlib.h -include string.h -include math.h -include limits.h")
)

// checkC compiles the sources under a folder as C, and the headers as C++: check-c FOLDER
func checkC(ts *testscript.TestScript, _ bool, args []string) {
	sources, headers := find(ts, args[0], "protocol*.c"), find(ts, args[0], "protocol*.h")
	for _, compiler := range []string{"gcc", "clang"} {
		run(ts, compiler, strictC, []string{"-c", "-O2", "-std=c99", "-ffreestanding"}, sources)
		run(ts, compiler, strictC, usualHeaders, []string{"-fsyntax-only", "-std=gnu17"}, sources)
	}
	for _, header := range headers {
		for _, compiler := range []string{"g++", "clang++"} {
			run(ts, compiler, strictC, usualHeaders, []string{"-fsyntax-only", "-std=gnu++11", "-xc++", "-include", header, os.DevNull})
		}
	}
}

// runC builds a program under the sanitizers, and runs it: run-c ARGUMENT...
func runC(ts *testscript.TestScript, _ bool, args []string) {
	run(ts, "gcc", strictC, []string{"-std=c99", "-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-o", "program"}, args)
	run(ts, ts.MkAbs("program"))
}

// checkGo vets the Go under a folder, and runs its tests if it has any: check-go FOLDER
func checkGo(ts *testscript.TestScript, _ bool, args []string) {
	if _, err := os.Stat(ts.MkAbs("go.mod")); err != nil {
		ts.Check(os.WriteFile(ts.MkAbs("go.mod"), []byte("module example.com/hazard\ngo 1.23\n"), 0o666))
	}
	if run(ts, "gofmt", []string{"-d"}, find(ts, args[0], "protocol.go")); ts.ReadFile("stdout") != "" {
		ts.Fatalf("gofmt would change the output")
	}
	run(ts, "go", []string{"vet", "./" + args[0] + "/..."})
	run(ts, "go", []string{"test", "-vet=off", "./" + args[0] + "/..."})
}

// checkRho checks the syntax and types of each Rho module under a folder: check-rho FOLDER
func checkRho(ts *testscript.TestScript, _ bool, args []string) {
	for _, path := range find(ts, args[0], "protocol.rho") {
		_, err := rhotogo.Translate(map[string]string{path: ts.ReadFile(path)}, path)
		ts.Check(err)
	}
}
