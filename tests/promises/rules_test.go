package promises_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bazelbuild/buildtools/build"

	"github.com/rules-rho/rules_rho/internal/gazelletest"
	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/internal/testtext"
)

// TestRulesAndAttributes reads the reference, which tests/docs holds to the rules' source.
func TestRulesAndAttributes(t *testing.T) {
	var today []string
	var file, rule string
	required := map[string][]string{}
	for _, line := range lines(strings.ReplaceAll(read(t, filepath.Join(root, "docs/rules.md")), "`", "")) {
		cells := strings.Split(line, " | ")
		switch {
		case strings.HasPrefix(line, "## "):
			file = line[len("## "):]
		case strings.HasPrefix(line, "### "):
			rule = file + " " + line[len("### "):]
			required[rule] = nil
		case len(cells) < 3 || cells[0] == "| Attribute":
		case cells[1] == "required":
			required[rule] = append(required[rule], cells[0][len("| "):])
		default:
			today = append(today, fmt.Sprintf("%s: %s = %s", rule, cells[0][len("| "):], cells[1]))
		}
	}
	// One line has them all, since one more would break a program too.
	for rule, attributes := range required {
		today = append(today, fmt.Sprintf("%s requires %s", rule, attributes))
	}
	eachRelease(t, func(t *testing.T, r release) {
		offered := slices.Clone(today)
		if !r.recording() {
			offered = append(offered, stricterThan(required, lines(read(t, r.path("recorded/rules.txt"))))...)
		}
		r.stillOffers(t, "rules.txt", offered)
	})
}

// stricterThan returns the recorded lines that require all that a rule does today, and perhaps more. That breaks no program.
func stricterThan(required map[string][]string, recorded []string) (stricter []string) {
	for _, line := range recorded {
		rule, list, found := strings.Cut(line, " requires ")
		then := strings.Fields(strings.Trim(list, "[]"))
		if now, exists := required[rule]; found && exists && !slices.ContainsFunc(now, func(name string) bool { return !slices.Contains(then, name) }) {
			stricter = append(stricter, line)
		}
	}
	return stricter
}

// TestGazelleDirectives wants the same rules, by name and attribute, for the release's tree.
func TestGazelleDirectives(t *testing.T) {
	gazelle := gazelletest.Build(t)
	eachRelease(t, func(t *testing.T, r release) {
		dir := t.TempDir()
		tree, err := testtext.ReadArchive(r.path("gazelle.txtar"))
		if err == nil {
			err = os.CopyFS(dir, tree.FS())
		}
		if err != nil {
			t.Fatal(err)
		}
		cmd := exec.CommandContext(t.Context(), gazelle, "-strict", "-external=static")
		cmd.Dir, cmd.Env = dir, append(os.Environ(), gazelletest.Extensions+"=go,rho")
		testenv.Output(t, cmd)

		var today strings.Builder
		for _, name := range filesUnder(t, dir, "BUILD.bazel") {
			file, err := build.ParseBuild(name, []byte(read(t, filepath.Join(dir, name))))
			if err != nil {
				t.Fatal(err)
			}
			for _, rule := range file.Rules("") {
				fmt.Fprintf(&today, "%s: %s\n", filepath.Dir(name), strings.Join(strings.Fields(build.FormatString(rule.Call)), " "))
			}
		}
		if diff := testtext.Diff(lines(read(t, r.recorded(t, "gazelle.txt", today.String))), lines(today.String())); diff != "" {
			t.Errorf("Gazelle writes other rules (-release +today):\n%s", diff)
		}
	})
}
