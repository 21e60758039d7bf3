package crosslang_test

import (
	"bytes"
	"flag"
	"go/format"
	"io/fs"
	"os"
	"os/exec"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

var lint = flag.Bool("lint", false, "vet all the generated Go, not the first schemas' alone, and run the golangci-lint on PATH")

// alwaysVetted is how many schemas go vet sees without -lint. It costs as much as the compiler.
const alwaysVetted = 4

func (b *batch) testGoLint(t *testing.T) {
	files := os.DirFS(b.dir)
	err := fs.WalkDir(files, "go", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		code, err := fs.ReadFile(files, path)
		if formatted, _ := format.Source(code); !bytes.Equal(formatted, code) {
			t.Errorf("gofmt would change %s", path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	var packages []string
	for _, s := range b.samples {
		if *lint || s.seed < *firstSeed+alwaysVetted {
			packages = append(packages, "./"+s.folder("go")+"/...")
		}
	}
	if len(packages) > 0 {
		testenv.Run(t, b.dir, "go", append([]string{"vet"}, packages...)...)
	}
	if *lint {
		b.copyDriver(t, ".", "golangci.yml")
		cmd := exec.CommandContext(t.Context(), testenv.Tool(t, "golangci-lint"),
			"run", "--allow-parallel-runners", "--config", "golangci.yml", "./go/...")
		cmd.Dir = b.dir
		// A shared cache would give findings under an earlier run's paths.
		cmd.Env = append(cmd.Environ(), "GOLANGCI_LINT_CACHE="+t.TempDir())
		testenv.Output(t, cmd)
	}
}
