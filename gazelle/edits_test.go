package gazelle_test

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bazelbuild/bazel-gazelle/label"
	"github.com/bazelbuild/bazel-gazelle/rule"

	"github.com/rules-rho/rules_rho/internal/gazelletest"
	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/internal/testtext"
)

// TestRandomEdits edits a repository at random. After each edit, one run must
// settle the BUILD files, and they must be whole.
func TestRandomEdits(t *testing.T) {
	program, _ := gazelletest.Programs(t)
	seeds := uint64(8)
	if testing.Short() {
		seeds = 2
	}
	for seed := range seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			r := repository{T: t, dir: t.TempDir(), random: rand.New(rand.NewPCG(seed, 0)), schemas: map[string]bool{}, guarded: seed%2 == 1}
			r.write("MODULE.bazel", "")
			r.setMode("namespace")
			for range 25 {
				r.edit()
				first := r.run(program)
				if diff := testtext.Diff(first, r.run(program)); diff != "" {
					t.Fatalf("a second run changed files:\n%s", diff)
				}
				if r.check(first); t.Failed() {
					t.Fatal(first)
				}
			}
		})
	}
}

type repository struct {
	*testing.T
	dir     string
	random  *rand.Rand
	schemas map[string]bool
	// guarded is set if it asks for copies and baselines.
	guarded bool
}

func (r repository) pick(choices ...string) string { return choices[r.random.IntN(len(choices))] }

func (r repository) write(name, text string) {
	r.Logf("write %s: %q", name, text)
	testenv.WriteFiles(r, r.dir, map[string]string{name: text})
}

func (r repository) remove(name string) {
	r.Logf("remove %s", name)
	delete(r.schemas, name)
	if err := os.RemoveAll(filepath.Join(r.dir, name)); err != nil {
		r.Fatal(err)
	}
}

func (r repository) setMode(mode string) {
	directives := "# gazelle:prefix example.com/r\n# gazelle:rho " + mode + "\n"
	if r.guarded {
		directives += "# gazelle:rho_checked_in go,c\n# gazelle:rho_breaking true\n"
	}
	r.write("BUILD.bazel", directives)
}

func (r repository) edit() {
	dir := r.pick("p", "p", "p/q")
	// Some of these names meet in the names of rules.
	file := dir + "/" + r.pick("a", "a_c", "a_v1", "b") + ".rho"
	switch r.pick("schema", "schema", "schema", "remove", "go", "mode") {
	case "schema":
		text := r.pick("namespace a.v1\n", "namespace a.v2\n", "namespace a\n", "")
		if other := r.pick("p/a.rho", "p/b.rho", "p/q/a.rho"); r.schemas[other] && path.Dir(other) != dir {
			text += fmt.Sprintf("include %q\n", other)
		}
		r.write(file, text)
		r.schemas[file] = true
	case "remove":
		if !strings.HasSuffix(file, "/a.rho") && file != "p/b.rho" {
			r.remove(file)
		}
		r.remove(dir + "/" + r.pick("x.go", "x_test.go"))
	case "go":
		r.write(r.pick(dir, "p/a_v1")+"/"+r.pick("x.go", "x_test.go"), "package x\n")
	case "mode":
		r.setMode(r.pick("namespace", "file"))
	}
}

// run returns the text of the BUILD files, by package.
func (r repository) run(program string) map[string]string {
	cmd := exec.CommandContext(r.Context(), program, "-strict", "-external=static")
	cmd.Dir, cmd.Env = r.dir, append(os.Environ(), gazelletest.Extensions+"=go,rho")
	testenv.Output(r, cmd)
	files := map[string]string{}
	root := os.DirFS(r.dir)
	for _, pkg := range []string{"", "p", "p/q", "p/a_v1"} {
		// A package that has no BUILD file has no rules.
		text, _ := fs.ReadFile(root, path.Join(pkg, "BUILD.bazel"))
		files[pkg] = string(text)
	}
	return files
}

// check wants every label to lead to a rule, every file in one schema, and every schema in one library a language.
// Where asked for, each schema has one baseline, each library one copy, and rho_update lists them.
func (r repository) check(files map[string]string) {
	rules := map[label.Label]*rule.Rule{}
	for pkg, text := range files {
		file, err := rule.LoadData(pkg, pkg, []byte(text))
		if err != nil {
			r.Fatal(err)
		}
		for _, each := range file.Rules {
			rules[label.New("", pkg, each.Name())] = each
		}
	}
	got, want := map[string]int{}, map[string]int{}
	for file := range r.schemas {
		want[file] = 1
	}
	for at, each := range rules {
		if each.Kind() == "rho_schema" {
			want["rho_c_library of "+at.String()], want["rho_go_library of "+at.String()] = 1, 1
			for _, src := range each.AttrStrings("srcs") {
				got[path.Join(at.Pkg, src)]++
			}
		}
		if r.guarded {
			switch each.Kind() {
			case "rho_schema":
				want["rho_breaking_test of "+at.String()] = 1
			case "rho_c_library", "rho_go_library":
				want["rho_checked_in of "+at.String()] = 1
			case "rho_checked_in", "rho_breaking_test":
				want["rho_update of "+at.String()] = 1
			}
		}
		if each.Kind() == "rho_go_library" {
			want[each.AttrString("importpath")] = 1
			got[each.AttrString("importpath")]++
		}
		for _, attr := range []string{"schemas", "library", "targets", "deps", "embed"} {
			labels := each.AttrStrings(attr)
			if single := each.AttrString(attr); single != "" {
				labels = []string{single}
			}
			for _, written := range labels {
				to, err := label.Parse(written)
				if to = to.Abs("", at.Pkg); err != nil || rules[to] == nil {
					r.Errorf("%s refers to %s, which is not there", at, written)
				}
				if attr != "deps" && attr != "embed" {
					got[each.Kind()+" of "+to.String()]++
				}
			}
		}
	}
	if diff := testtext.Diff(want, got); diff != "" {
		r.Error(diff)
	}
}
