package gazelle_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bazelbuild/bazel-gazelle/config"
	"github.com/bazelbuild/bazel-gazelle/label"
	"github.com/bazelbuild/bazel-gazelle/language"
	"github.com/bazelbuild/bazel-gazelle/resolve"
	"github.com/bazelbuild/bazel-gazelle/rule"

	"github.com/rules-rho/rules_rho/gazelle"
	"github.com/rules-rho/rules_rho/internal/gazelletest"
	"github.com/rules-rho/rules_rho/internal/testenv"
)

// TestHeaderLookups asks Gazelle's index as gazelle_cc does: for the language "cc", with a header's path.
func TestHeaderLookups(t *testing.T) {
	extension := gazelle.NewLanguage()
	c := config.New()
	c.RepoRoot, c.RepoName = t.TempDir(), "robot"
	c.ModuleToApparentName = func(module string) string { return map[string]string{"rules_rho": "rho"}[module] }
	file, err := rule.LoadData("BUILD.bazel", "motor", []byte(`
# gazelle:rho_cc_deps true
# gazelle:resolve rho c fix/fix.rho @gnss//fix:c
rho_c_library(name = "c", schemas = [":motor"])`))
	if err != nil {
		t.Fatal(err)
	}
	extension.Configure(c, "", nil)
	extension.Configure(c, "motor", file)
	extension.GenerateRules(language.GenerateArgs{Config: c, Rel: "motor", File: file})
	index := resolve.NewRuleIndex(func(*rule.Rule, string) resolve.Resolver { return extension }, extension)
	index.AddRule(c, file.Rules[0], file)
	index.Finish()

	for header, want := range map[string]string{
		"motor/c/protocol.h":     "//motor:c",
		"motor/c/protocol_bus.h": "//motor:c",
		"fix/c/protocol.h":       "@gnss//fix:c",
		"rho/channel.h":          "@rho//rho/runtime:channel",
		"rho/link.h":             "@rho//rho/runtime:link",
		"robohub/core/event.h":   "@rho//rho:event_bus",
		"app/motor/c/protocol.h": "",
		"motor/c/other.h":        "",
		"protocol.h":             "",
	} {
		var got []string
		for _, found := range index.FindRulesByImportWithConfig(c, resolve.ImportSpec{Lang: "cc", Imp: header}, "cc") {
			from := label.New(c.RepoName, "app", "main")
			got = append(got, found.Label.Rel(from.Repo, from.Pkg).String())
		}
		if got := strings.Join(got, " "); got != want {
			t.Errorf("%s: got %q, want %q", header, got, want)
		}
	}
	extension.(language.LifecycleManager).AfterResolvingDeps(t.Context())
	if text := string(file.Format()); !strings.Contains(text, "bus = True") {
		t.Errorf("looking up protocol_bus.h gave no bus:\n%s", text)
	}
}

// TestMovedGoImport edits the import between its two runs, which the scripts cannot.
func TestMovedGoImport(t *testing.T) {
	program, _ := gazelletest.Programs(t)
	dir := t.TempDir()
	gazelle := func() (reported, rules string) {
		cmd := exec.CommandContext(t.Context(), program, "-external=static")
		cmd.Dir, cmd.Env = dir, append(os.Environ(), gazelletest.Extensions+"=go,rho")
		out, err := cmd.CombinedOutput()
		text, _ := os.ReadFile(filepath.Join(dir, "app/BUILD.bazel"))
		if err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return string(out), string(text)
	}
	importing := func(pkg string) map[string]string {
		return map[string]string{"app/app.go": "package app\n\nimport _ \"example.com/r/" + pkg + "\"\n"}
	}
	testenv.WriteFiles(t, dir, importing("a"))
	testenv.WriteFiles(t, dir, map[string]string{
		"MODULE.bazel": "", "BUILD.bazel": "# gazelle:prefix example.com/r\n# gazelle:rho_checked_in go\n", "a/m.rho": "namespace m.v1\n", "b/README": "",
	})
	gazelle()
	for _, move := range []struct{ from, to, old, now string }{{"a/m.rho", "b/m.rho", "a", "b"}, {"b", "c", "b", "c"}} {
		if err := os.Rename(filepath.Join(dir, move.from), filepath.Join(dir, move.to)); err != nil {
			t.Fatal(err)
		}
		reported, rules := gazelle()
		advice := `app/app.go:3: the schema has moved; change import "example.com/r/` + move.old + `" to "example.com/r/` + move.now + `"`
		if !strings.Contains(reported, advice) || !strings.Contains(rules, `"//`+move.now+`:m_v1_go_rho"`) {
			t.Errorf("after moving %s, got:\n%s\n%s", move.from, reported, rules)
		}
		testenv.WriteFiles(t, dir, importing(move.now))
		if reported, again := gazelle(); reported != "" || again != rules {
			t.Errorf("the next run gave:\n%s\n%s", reported, again)
		}
	}
}
