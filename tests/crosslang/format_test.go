package crosslang_test

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

// testFormat formats a copy of each schema, which must keep its descriptor and then need no more formatting.
func (b *batch) testFormat(t *testing.T) {
	for _, s := range b.samples {
		dir := t.TempDir()
		testenv.WriteFiles(t, dir, s.Sources())
		before := b.descriptor(t, filepath.Join(dir, s.Root().Path))
		testenv.Run(t, dir, b.rho, "protocol", "format", "--write", ".")
		testenv.Run(t, dir, b.rho, "protocol", "format", "--check", ".")
		if after := b.descriptor(t, filepath.Join(dir, s.Root().Path)); after != before {
			t.Errorf("-seed %d: formatting changed the descriptor from\n%s\nto\n%s", s.seed, before, after)
		}
		var descriptor struct{ Format int }
		if err := json.Unmarshal([]byte(before), &descriptor); err != nil || s.Plain && descriptor.Format != 1 {
			t.Errorf("-seed %d: the descriptor has format %d: %v", s.seed, descriptor.Format, err)
		}
	}
}

// descriptor leaves out the warnings, whose places formatting moves.
func (b *batch) descriptor(t *testing.T, path string) string {
	text, err := exec.CommandContext(t.Context(), b.rho, "protocol", "describe", "--json", path).Output()
	if err != nil {
		t.Fatalf("describing %s: %v", path, err)
	}
	return string(text)
}
