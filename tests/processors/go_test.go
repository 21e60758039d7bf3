package processors_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

func TestGo(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	answers := "package main\n\nvar answers = map[string]string{\n"
	for name, bytes := range knownAnswers(t) {
		answers += fmt.Sprintf("%q: %q,\n", name, bytes)
	}
	testenv.WriteFiles(t, w.dir, map[string]string{"go/go.mod": "module known.test\n\ngo 1.24\n", "go/answers.go": answers + "}\n"})
	for _, name := range []string{"go/main.go", "go/pump.go"} {
		if err := os.Rename(filepath.Join(w.dir, name+".txt"), filepath.Join(w.dir, name)); err != nil {
			t.Fatal(err)
		}
	}
	w.generate(t, "--target=go", "--out=go", "schema/known.rho", "schema/wide.rho", "schema/pump.rho")

	// The program describes its processor, and then prints only what is wrong.
	descriptions := map[string]string{"s390x": "64 bits, first byte 0\n", "arm": "32 bits, first byte 1\n"}
	// Each processor compiles Go's standard library again.
	if testing.Short() {
		delete(descriptions, "arm")
	}
	for arch, want := range descriptions {
		t.Run(arch, func(t *testing.T) {
			t.Parallel()
			emulator := testenv.Tool(t, "qemu-"+arch)
			build := exec.CommandContext(t.Context(), testenv.Tool(t, "go"), "build", "-gcflags=all=-dwarf=false", "-o", arch)
			build.Dir, build.Env = filepath.Join(w.dir, "go"), append(os.Environ(), "GOOS=linux", "GOARCH="+arch, "CGO_ENABLED=0")
			testenv.Output(t, build)
			if got := w.run(t, emulator, "go/"+arch); got != want {
				t.Errorf("got\n%swant\n%s", got, want)
			}
		})
	}
}
