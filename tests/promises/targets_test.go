//go:build e2e

package promises_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

// TestPublicTargets asks this checkout's Bazel, and leaves its server running.
func TestPublicTargets(t *testing.T) {
	answer := testenv.Run(t, root, filepath.Join(root, "bazelw"), "query", "--output=streamed_jsonproto",
		`attr(visibility, "//visibility:public", //rho/... + //gazelle/...) + kind("source file", //rho/...:*)`)
	var today []string
	for _, line := range lines(answer) {
		var target struct {
			Rule struct {
				Name, RuleClass string
				Attribute       []map[string]any
			}
			SourceFile struct {
				Name            string
				VisibilityLabel []string
			}
		}
		if err := json.Unmarshal([]byte(line), &target); err != nil {
			t.Fatal(err)
		}
		name := target.Rule.Name
		if file := target.SourceFile; strings.HasSuffix(file.Name, ".bzl") && slices.Contains(file.VisibilityLabel, "//visibility:public") {
			name = file.Name
		}
		if name == "" || strings.Contains(name, "/private") || strings.Contains(name, "/internal") {
			continue
		}
		today = append(today, name)
		for _, attribute := range target.Rule.Attribute {
			if attribute["name"] == "build_setting_default" {
				today = append(today, fmt.Sprintf("%s is a %s that defaults to %v", name, target.Rule.RuleClass, attribute["stringValue"]))
			}
		}
	}
	eachRelease(t, func(t *testing.T, r release) { r.stillOffers(t, "targets.txt", today) })
}
