package promises_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

// TestJSONFuzzTarget runs the tests of jsondiff, which compare a release's generated Go with today's. With RHO_FUZZ_SECONDS it also fuzzes.
func TestJSONFuzzTarget(t *testing.T) {
	rho := testenv.Program(t, "rho/cmd/rho")
	eachRelease(t, func(t *testing.T, r release) {
		p := newProject(t, r, root)
		copyTree(t, p.path("generated/go"), r.path("recorded/generated/go"))
		testenv.Run(t, string(p), rho, "protocol", "generate", "--target", "go", "--out", "today", "schema/rover.rho")
		testenv.Run(t, string(p), rho, "protocol", "generate", "--target", "go", "--go-strings", "native", "--out", "today/legacy", "schema/legacy.rho")
		testenv.WriteFiles(t, string(p), map[string]string{"json_test.go": read(t, filepath.Join(root, "tests/promises/jsondiff/json_test.go.txt"))})
		args := []string{"test", "-vet=off", "-count=1", "-v"}
		if seconds := os.Getenv("RHO_FUZZ_SECONDS"); seconds != "" {
			args = append(args, "-run=NONE", "-fuzz=FuzzJSON", "-fuzzminimizetime=10x", "-parallel=1", "-fuzztime="+seconds+"s")
		}
		t.Log(testenv.Run(t, string(p), "go", args...))
	})
}
