// Package python_test runs the pytest suite beside it, and the manual's examples, on generated Python.
package python_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/tests/internal/pycheck"
)

func generate(t *testing.T, rho, dir, out string, schemas ...string) {
	testenv.Run(t, dir, rho, append([]string{"protocol", "generate", "--target", "python", "--out", out}, schemas...)...)
}

func TestMessages(t *testing.T) {
	dir, rho := t.TempDir(), testenv.Program(t, "rho/cmd/rho")
	deep := "namespace deep\nmessage Level0 { value: u8 }\n"
	for level := 1; level <= 60; level++ {
		deep += fmt.Sprintf("message Level%d { inner: Level%d }\n", level, level-1)
	}
	files := map[string]string{"deep.rho": deep}
	for _, path := range []string{"test_messages.py", "testdata/rig.rho", "testdata/geometry.rho"} {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		files[filepath.Base(path)] = string(text)
	}
	testenv.WriteFiles(t, dir, files)
	generate(t, rho, dir, "gen", "rig.rho", "deep.rho")
	for _, python := range testenv.Pythons {
		t.Run(string(python), func(t *testing.T) {
			t.Log(testenv.Output(t, python.Command(t, dir, "-m", "pytest", "--quiet", "-W", "error", "test_messages.py")))
		})
	}
}

func TestMessagesFuzzTarget(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	generate(t, testenv.Program(t, "rho/cmd/rho"), dir, "gen", "rig.rho")
	testenv.FuzzRounds(t, func(seed uint64) int {
		const inputs = 6000
		testenv.Output(t, testenv.Pythons[seed%2].Command(t, dir, "-W", "error", "-m", "fuzz", fmt.Sprint(seed), fmt.Sprint(inputs)))
		return inputs
	})
}

func TestMessagesOfOneLongFieldAreFormattedAtAnyWidth(t *testing.T) {
	dir, schema := t.TempDir(), ""
	for length := 1; length < 60; length += 3 {
		name := strings.Repeat("f", length)
		schema += fmt.Sprintf("message A%d { %s: u64? @range(0, 9223372036854775808) }\nmessage B%[1]d { %[2]s: u8 }\n", length, name)
	}
	testenv.WriteFiles(t, dir, map[string]string{"long.rho": schema})
	generate(t, testenv.Program(t, "rho/cmd/rho"), dir, "gen", "long.rho")
	pycheck.Package(t, dir, "gen")
}

func TestTheManualsExamples(t *testing.T) {
	const page = "../../docs/python.md"
	dir := t.TempDir()
	testenv.WriteFiles(t, dir, map[string]string{
		"rover.rho":  strings.Join(testenv.CodeBlocks(t, page, "rho"), "\n"),
		"example.py": strings.Join(testenv.CodeBlocks(t, page, "python"), "\n"),
	})
	generate(t, testenv.Program(t, "rho/cmd/rho"), dir, "rover", "rover.rho")
	for _, python := range testenv.Pythons {
		// Without site, only the standard library can be imported.
		testenv.Output(t, python.Command(t, dir, "-S", "-W", "error", "example.py"))
	}

	// What the examples do is well typed, and these mistakes are not.
	mistakes := []string{`Path(name=1)`, `Path(next=Point())`, `Path.from_json({}).nmae`, `Path.from_bytes(b"").points[0].x + ""`, `Path().inlet + 1`}
	testenv.WriteFiles(t, dir, map[string]string{"mistakes.py": "from rover.protocol import Path, Point\n" + strings.Join(mistakes, "\n")})
	// It fails, as its report must show.
	report, _ := testenv.OldestPython.Command(t, dir, "-m", "mypy", "--strict", "--cache-dir", os.DevNull, "example.py", "mistakes.py").CombinedOutput()
	if want := fmt.Sprintf("Found %d errors in 1 file", len(mistakes)); !strings.Contains(string(report), want) || strings.Contains(string(report), "example.py") {
		t.Errorf("mypy says\n%swant %q, in mistakes.py", report, want)
	}
}
