package evolution_test

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

func TestTheRuleAgreesWithTheCommand(t *testing.T) {
	l, generator := newLab(t), testenv.Program(t, "rho/internal/cmd/generator")
	for _, e := range edits {
		for seed, valid := *firstSeed, false; !valid; seed++ {
			h := newHistory(seed, e.name)
			if !h.apply(e) {
				continue
			}
			var findings string
			if findings, valid = l.judge(t, h); valid && passesTheRule(t, generator, h) != (findings == "") {
				t.Errorf("%s: rho_breaking_test differs from the command, which found:\n%s", h, findings)
			}
		}
	}
}

// passesTheRule runs the program that rho_breaking_test runs.
func passesTheRule(t *testing.T, generator string, h *history) bool {
	var sources []map[string]string
	for _, file := range h.after.Files {
		sources = append(sources, map[string]string{"name": file.Path, "path": filepath.Join(h.after.dir, file.Path), "root": "."})
	}
	target, err := json.Marshal(map[string]any{"label": "//:schema", "srcs": sources})
	if err != nil {
		t.Fatal(err)
	}
	output, err := exec.CommandContext(t.Context(), generator, "test-baseline", "--wire-only", "--label", "//:test",
		"--own", "//:schema", "--schema", string(target), "--path", filepath.Join(h.before.dir, "wire.json")).CombinedOutput()
	if err != nil && !strings.Contains(string(output), "--accept-break") {
		t.Fatalf("%s: %v\n%s", h, err, output)
	}
	return err == nil
}
