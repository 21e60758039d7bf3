package channel_test

import (
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

func TestTheManualsDefinitionsCompile(t *testing.T) {
	t.Parallel()
	p, compiled := newProject(t, "../../examples/motor/motorv1/motor.rho"), 0
	for _, block := range testenv.CodeBlocks(t, "../../docs/channel-c.md", "c") {
		// The other blocks mix declarations with statements.
		if !strings.Contains(block, "RHO_CHANNEL_DEFINE_WITH") {
			continue
		}
		compiled++
		testenv.WriteFiles(t, p.Dir, map[string]string{"manual.c": "#include \"manual.h\"\n" + block})
		if output, err := compile(t, p, "gcc", "-std=c99", "-Wno-unused-parameter", "-fsyntax-only", "manual.c"); err != nil {
			t.Errorf("%v\n%s", err, output)
		}
	}
	if compiled < 3 {
		t.Errorf("only %d blocks were found", compiled)
	}
}
