package evolution_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

const page = "../../docs/evolving.md"

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// A walk is a project that follows the page.
type walk struct {
	*testing.T
	dir, rho string
}

func TestTheWalkInTheManual(t *testing.T) {
	t.Parallel()
	w := walk{t, t.TempDir(), testenv.Program(t, "rho/cmd/rho")}
	schemas, c, goCode, commands := w.blocks("rho"), w.blocks("c"), w.blocks("go"), w.blocks("sh")
	oldHandler, rx, newHandler, record, check := c[0], c[1], c[2], commands[0], commands[1]
	const module = "github.com/rules-rho/rules_rho"
	testenv.WriteFiles(t, w.dir, map[string]string{
		"go.mod": strings.Replace(read(t, "../../go.mod"), module, "walk.test", 1) +
			"require " + module + " v0.0.0\nreplace " + module + " => " + strconv.Quote(testenv.Root()) + "\n",
		"go.sum": read(t, "../../go.sum"),
	})
	testenv.Run(t, w.dir, w.rho, "protocol", "runtime", "--out", "runtime")

	w.mustPass(schemas[0], record)
	w.buildNode("Old", rx+oldHandler)
	w.buildNode("Cramped", strings.Replace(rx, " + 32", "", 1)+oldHandler)
	w.buildEdge("Old", goCode[0])

	careless := strings.Replace(schemas[0], `@unit("ml") }`, `@unit("ml") rate: u8 = 50 }`, 1)
	if output, err := w.shell(careless, check); err == nil || !strings.HasPrefix(output, w.blocks("text")[0]) {
		t.Errorf("the careless change gave %v and:\n%s", err, output)
	}

	w.mustPass(schemas[1], check)
	w.buildNode("New", rx+newHandler)
	w.buildEdge("New", goCode[1])
	w.mustPass(schemas[1], record+check)

	rows := regexp.MustCompile("(?m)^\\| (Old|New) \\| (Old|New) \\| `(.*)` \\| `(.*)` \\|$").FindAllStringSubmatch(read(t, page), -1)
	if len(rows) != 4 {
		t.Fatalf("the page has %d pairs of an edge and a board, want 4", len(rows))
	}
	for _, row := range rows {
		if got, want := w.call(row[1], row[2], "5m"), row[3]+"\n"+row[4]+"\n"; got != want {
			t.Errorf("the %s edge and the %s board gave %q, want %q", row[1], row[2], got, want)
		}
	}
	if got := w.call("Old", "Cramped", "5m"); !strings.HasSuffix(got, "20 ml\n") {
		t.Errorf("a board with no room to grow gave the old edge %q", got)
	}
	if got := w.call("New", "Cramped", "200ms"); strings.Contains(got, "run_pump") || !strings.Contains(got, "deadline exceeded") {
		t.Errorf("a board with no room to grow gave the new edge %q", got)
	}
}

func TestTheTranslationInTheManual(t *testing.T) {
	t.Parallel()
	w := walk{t, t.TempDir(), testenv.Program(t, "rho/cmd/rho")}
	first, next, check := w.blocks("rho")[0], w.blocks("rho")[2], w.blocks("sh")[2]
	w.mustPass(first, "rho protocol describe --json pump.rho > firmware-1.json")
	if output, err := w.shell(next, check); err != nil || !strings.HasPrefix(output, w.blocks("text")[1]) || strings.Count(output, "warning") != 1 {
		t.Errorf("it gave %v and:\n%s", err, output)
	}
	if output, err := w.shell(strings.Replace(next, " = 50", "", 1), check); err == nil || !strings.Contains(output, "give it a default") {
		t.Errorf("with no default it gave %v and:\n%s", err, output)
	}
}

func (w walk) blocks(language string) []string { return testenv.CodeBlocks(w, page, language) }

// shell saves a schema, and runs commands of the page beside it.
func (w walk) shell(schema, commands string) (string, error) {
	testenv.WriteFiles(w, w.dir, map[string]string{"pump.rho": schema})
	cmd := exec.CommandContext(w.Context(), testenv.Tool(w, "sh"), "-ec", commands)
	cmd.Dir, cmd.Env = w.dir, append(os.Environ(), "PATH="+filepath.Dir(w.rho)+string(os.PathListSeparator)+os.Getenv("PATH"))
	output, err := cmd.CombinedOutput()
	return string(output), err
}

func (w walk) mustPass(schema, commands string) {
	w.Helper()
	if output, err := w.shell(schema, commands); err != nil || output != "" {
		w.Fatalf("%s gave %v and:\n%s", commands, err, output)
	}
}

func (w walk) buildNode(age, code string) {
	folder := "node" + age
	testenv.Run(w, w.dir, w.rho, "protocol", "generate", "--out", folder, "pump.rho")
	testenv.WriteFiles(w, w.dir, map[string]string{folder + "/node.c": read(w.T, "testdata/node.c"), folder + "/page.h": code})
	sources, _ := filepath.Glob(filepath.Join(w.dir, folder, "*.c"))
	runtime, _ := filepath.Glob(filepath.Join(w.dir, "runtime/src/*.c"))
	testenv.Run(w, w.dir, "gcc", slices.Concat(testenv.StrictC(), []string{"-std=c99", "-Iruntime/include", "-o", folder + "/node"}, sources, runtime)...)
}

func (w walk) buildEdge(age, code string) {
	folder := "edge" + age
	testenv.Run(w, w.dir, w.rho, "protocol", "generate", "--target", "go", "--package", "pumpv1", "--out", folder+"/pumpv1", "pump.rho")
	testenv.WriteFiles(w, w.dir, map[string]string{folder + "/main.go": strings.Replace(read(w.T, "testdata/edge.go.txt"), "FOLDER", folder, 1) + code})
	testenv.Run(w, w.dir, "go", "build", "-ldflags=-s -w", "-o", folder+"/edge", "./"+folder)
}

// call returns what the board printed, and then what the edge did.
func (w walk) call(edge, board, deadline string) string {
	return testenv.Run(w, w.dir, filepath.Join(w.dir, "edge"+edge, "edge"), "node"+board+"/node", deadline)
}
