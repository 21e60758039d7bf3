//go:build e2e

package consumer

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/internal/testtext"
	"github.com/rules-rho/rules_rho/tests/consumer/workspace"
)

// sourceFiles returns the text of each file. It follows none of Bazel's links.
func sourceFiles(t *testing.T, w *workspace.Workspace) map[string]string {
	files := map[string]string{}
	if err := fs.WalkDir(os.DirFS(w.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && name != "MODULE.bazel.lock" {
			files[name] = w.Read(t, name)
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
	return files
}

func wantSourceFiles(t *testing.T, w *workspace.Workspace, want map[string]string) {
	t.Helper()
	if diff := testtext.Diff(want, sourceFiles(t, w)); diff != "" {
		t.Fatalf("files differ (-want +got):\n%s", diff)
	}
}

// runGazelle returns what it reported.
func runGazelle(t *testing.T, w *workspace.Workspace) string {
	t.Helper()
	out, err := w.Command("run", "//:gazelle").CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return string(out)
}

var lineToChange = regexp.MustCompile(`(?m)^gazelle: (.*):(\d+): the schema has moved; change \S+ (".*") to (.*")$`)

func testLifeOfASchema(t *testing.T, w *workspace.Workspace) {
	original := sourceFiles(t, w)
	update := []string{"run", "//:rho_update"}
	// wantSettled is the slow part, so a short run has it only once.
	wantSettled := func(pkg string) {
		t.Helper()
		before := sourceFiles(t, w)
		w.Bazel(t, "test", "//:build_files_test", "//meter:all", "//panel:all", "//"+pkg+":all")
		if !testing.Short() {
			runGazelle(t, w)
			w.Bazel(t, update...)
			wantSourceFiles(t, w, before)
			testenv.Run(t, w.Dir, "go", "vet", "./panel")
		}
	}

	testenv.WriteFiles(t, w.Dir, fixture(t, "battery"))
	runGazelle(t, w)
	w.Bazel(t, update...)
	if !testing.Short() {
		wantSettled("shared/battery")
	}

	// It moves, and breaks on the way.
	schema, baseline := w.Read(t, "shared/battery/battery.rho"), w.Read(t, "shared/battery/battery_v1.wire.json")
	testenv.Run(t, w.Dir, "rm", "shared/battery/battery.rho")
	w.Write(t, "power/battery.rho", strings.Replace(schema, "u8", "u16", 1))
	reported := runGazelle(t, w)
	changes := lineToChange.FindAllStringSubmatch(reported, -1)
	if len(changes) != 2 {
		t.Fatalf("want an #include and an import to change:\n%s", reported)
	}
	for _, change := range changes {
		file := filepath.Join(filepath.Base(filepath.Dir(change[1])), filepath.Base(change[1]))
		w.Write(t, file, strings.Replace(w.Read(t, file), change[3], change[4], 1))
	}
	before := sourceFiles(t, w)
	w.Fails(t, update, "power/battery.rho:4:", "bazel run //:rho_update -- --accept-break")
	wantSourceFiles(t, w, before)
	w.Write(t, "power/battery.rho", schema)
	w.Bazel(t, update...)
	wantText(t, w.Read(t, "power/battery_v1.wire.json"), baseline)
	wantSettled("power")

	testenv.Run(t, w.Dir, "rm", "-r", "power/battery.rho", "panel")
	if reported := runGazelle(t, w); !strings.Contains(reported, "meter/meter.c:1: no rho_c_library generates") {
		t.Errorf("the #include was not named:\n%s", reported)
	}
	w.Bazel(t, update...)
	wantText(t, w.Read(t, "meter/BUILD.bazel"), fixture(t, "battery")["meter/BUILD.bazel"])
	testenv.Run(t, w.Dir, "rm", "-r", "meter")
	wantSourceFiles(t, w, original)
}

func testVendoredTree(t *testing.T, w *workspace.Workspace) {
	testenv.WriteFiles(t, w.Dir, fixture(t, "vendored_tree"))
	reported := runGazelle(t, w)
	advice := regexp.MustCompile(`cell.rho: include "base/base.rho": .*?add "(#[^"]+)" to ([^;]+);`).FindStringSubmatch(reported)
	if advice == nil {
		t.Fatalf("got no directive to add:\n%s", reported)
	}
	w.Write(t, advice[2], advice[1]+"\n")
	w.Bazel(t, "run", "//:gazelle", "--", "-strict")
	w.Bazel(t, "build", "//pack:pack_v1_c_rho", "//pack:pack_v1_go_rho")
}

func testSourceTreeMacros(t *testing.T, w *workspace.Workspace) {
	const load = `load("@rho//rho:defs.bzl", "rho_breaking_test", "rho_checked_in", "rho_update")` + "\n"
	w.Write(t, "none/BUILD.bazel", load+strings.ReplaceAll(`
rho_checked_in(name = "copy", library = "//shared/units:units_v1_c_rho", directory = None, size = None, COMMON)
rho_breaking_test(name = "wire", schemas = ["//shared/units:units_v1_rho"], baseline = "wire.json", wire_only = None, size = None, COMMON)
rho_update(name = "both", targets = [":copy", "wire"], COMMON)
rho_update(name = "neither", targets = None)
`, "COMMON", "features = None, tags = None, target_compatible_with = None, testonly = None, visibility = None"))
	w.Write(t, "own/BUILD.bazel", load+`rho_checked_in(name = "copy", library = ":c", path = "gen")`)
	w.Fails(t, []string{"build", "--nobuild", "//own:all"}, "copy: the macro sets `path` itself")
	w.Bazel(t, "build", "--nobuild", "//none:all", "//none:both", "//none:neither")
}
