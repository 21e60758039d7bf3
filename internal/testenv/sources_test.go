package testenv_test

import (
	"crypto/rand"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

// sample is a module whose tests reach its other files through programs alone.
var sample = map[string]string{
	"go.mod":           "module github.com/rules-rho/rules_rho\n\ngo 1.24\n",
	"cmd/tool/main.go": "package main\n\nimport _ \"github.com/rules-rho/rules_rho/library\"\n\nfunc main() {}\n",
	"library/a.go":     "package library\n",
	"c/main.c":         "#include \"../include/deep/a.h\"\n",
	"include/deep/a.h": "int a;\n",
	"tests/sample_test.go": `package tests

import (
	"os/exec"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

func TestProgram(t *testing.T) { testenv.Program(t, "cmd/tool") }

func TestOutput(t *testing.T) { testenv.Output(t, exec.Command("gcc", "-fsyntax-only", "../c/main.c")) }

func TestTool(t *testing.T) {
	if out, err := exec.Command(testenv.Tool(t, "gcc"), "-fsyntax-only", "../c/main.c").CombinedOutput(); err != nil {
		t.Fatalf("%s", out)
	}
}
`,
}

func TestACachedResultEndsWhenAProgramsSourceBreaks(t *testing.T) {
	testenv.Tool(t, "gcc")
	dir := t.TempDir()
	testenv.WriteFiles(t, dir, sample)
	if err := os.CopyFS(filepath.Join(dir, "internal/testenv"), os.DirFS(".")); err != nil {
		t.Fatal(err)
	}
	// Go caches no result that rests on a file of the last seconds.
	age := func() {
		err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
			return os.Chtimes(path, time.Time{}, time.Unix(1e9, 0))
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	// With -trimpath, two runs of this test at once would share Go's record of what was read, unless their flags differ.
	noTest := rand.Text()
	goTest := func(name string) string {
		cmd := exec.CommandContext(t.Context(), testenv.Tool(t, "go"), "test", "-vet=off", "-ldflags=-s", "-run", name, "-skip", noTest, "./tests")
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "TEST_SRCDIR=")
		out, _ := cmd.CombinedOutput()
		return string(out)
	}
	for test, source := range map[string]string{"TestProgram": "library/a.go", "TestOutput": "include/deep/a.h", "TestTool": "c/main.c"} {
		age()
		goTest(test)
		if out := goTest(test); !strings.Contains(out, "(cached)") {
			t.Fatalf("%s was not cached, though nothing changed:\n%s", test, out)
		}
		testenv.WriteFiles(t, dir, map[string]string{source: "broken"})
		age()
		if out := goTest(test); !strings.Contains(out, "--- FAIL: "+test) {
			t.Errorf("%s did not fail with %s broken:\n%s", test, source, out)
		}
		testenv.WriteFiles(t, dir, sample)
	}
}
