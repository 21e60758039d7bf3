package typescript_test

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/tests/internal/tscheck"
)

const manual = "../../docs/typescript.md"

func TestAGeneratedGateway(t *testing.T) {
	dir, rho := newProject(t)
	examples := strings.Join(testenv.CodeBlocks(t, manual, "ts"), "\n")
	testenv.WriteFiles(t, dir, map[string]string{
		"manual.rho":        testenv.CodeBlocks(t, manual, "rho")[0],
		"manual/example.ts": examples,
	})
	testenv.Run(t, dir, rho, "protocol", "generate", "--target", "ts", "--out", "manual", "manual.rho")
	tscheck.Native.Compile(t, dir, nil)
	url := startGateway(t, dir, rho)

	t.Run("Node", func(t *testing.T) { runTests(t, dir, "gateway.test.mjs", url) })
	t.Run("Chromium", func(t *testing.T) { runTests(t, dir, "gateway.test.mjs", url, testenv.Tool(t, "chromium")) })
	t.Run("manual", func(t *testing.T) {
		want := ""
		for _, match := range regexp.MustCompile(`console\.log\(.*\); // (.*\n)`).FindAllStringSubmatch(examples, -1) {
			want += match[1]
		}
		const script = `const { drive } = await import("./manual/example.js"); await drive(process.argv[1], AbortSignal.timeout(120000));`
		if got := testenv.Run(t, dir, "node", "--input-type=module", "--eval", script, url+"/manual-motor"); got != want || got == "" {
			t.Errorf("the examples printed\n%s\nand their comments say\n%s", got, want)
		}
	})
}

// startGateway builds and runs testdata/gateway.go.txt, and returns its URL.
func startGateway(t *testing.T, dir, rho string) string {
	testenv.WriteFiles(t, dir, map[string]string{"go/go.mod": "module gateway\ngo 1.24\n"})
	if err := os.Rename(filepath.Join(dir, "gateway.go.txt"), filepath.Join(dir, "go", "gateway.go")); err != nil {
		t.Fatal(err)
	}
	testenv.Run(t, dir, rho, "protocol", "generate", "--target", "go", "--out", "go/gen", "motor.rho")
	testenv.Run(t, dir, rho, "protocol", "generate", "--target", "go", "--out", "go/manual", "manual.rho")
	testenv.Run(t, filepath.Join(dir, "go"), "go", "build", "-o", "gateway", ".")

	gateway := exec.CommandContext(t.Context(), filepath.Join(dir, "go", "gateway"))
	gateway.Dir, gateway.Stderr = dir, os.Stderr
	output, err := gateway.StdoutPipe()
	if err == nil {
		err = gateway.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	// The end of the test's context has killed it.
	t.Cleanup(func() { _ = gateway.Wait() })
	url, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(url)
}
