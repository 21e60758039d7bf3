package ci_test

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// The linters are pinned, and cannot read a Go that is newer than they are.
func TestWorkflowsPinOneGo(t *testing.T) {
	workflows, _ := filepath.Glob("../../.github/workflows/*.yml")
	versions := map[string]bool{}
	for _, workflow := range workflows {
		text := read(t, workflow)
		pins := regexp.MustCompile(`go-version: "(\d+\.\d+\.\d+)"`).FindAllStringSubmatch(text, -1)
		if len(pins) != strings.Count(text, "actions/setup-go") {
			t.Errorf("%s sets up a Go that is not pinned", workflow)
		}
		for _, pin := range pins {
			versions[pin[1]] = true
		}
	}
	if len(versions) != 1 {
		t.Errorf("the workflows use the versions %v", versions)
	}
}
