//go:build e2e

package consumer

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/tests/consumer/workspace"
)

func localOverride() string {
	return fmt.Sprintf(`local_path_override(module_name = "rules_rho", path = %q)`, workspace.Root())
}

// releasedRobot returns a module that installs rules_rho from a release archive.
func releasedRobot(t *testing.T) map[string]string {
	files := fixture(t, "robot", "{OVERRIDE}", archiveOverride(t))
	maps.Copy(files, fixture(t, "neighbours"))
	return files
}

type rulesPart struct {
	name string
	test func(*testing.T, *workspace.Workspace)
}

// TestRules has parts that share one server, and run in order.
func TestRules(t *testing.T) {
	w := workspace.New(t, releasedRobot(t))
	for _, part := range []rulesPart{
		{"schemas of another module", testOtherModule},
		{"odd tree from Gazelle", testOddTree},
		{"mistakes", testMistakes},
		{"checked in", testCheckedIn},
		{"breaking", testBreaking},
		{"command", testCommand},
		{"other rules", testOtherRules},
		{"refusals", testRefusals},
		{"warnings", testWarnings},
		{"attributes", testAttributes},
		{"editor", testEditor},
		{"no Go for C", testNoGoForC},
		{"incremental", testIncremental},
		// Each of the rest changes a flag, which costs a new analysis.
		{"one generator", testOneGenerator},
		{"path mapping", testPathMapping},
		{"microcontroller as platform", testMicrocontrollerAsPlatform},
		{"own toolchain", testOwnToolchain},
		{"unknown host", testUnknownHost},
		{"wrong checksum", testWrongChecksum},
		{"layering", testLayering},
	} {
		t.Run(part.name, func(t *testing.T) { part.test(t, w) })
	}
	if !testing.Short() {
		t.Run("oldest Bazel", testOldestBazel)
	}
}

// testOldestBazel repeats the parts that lean on what differs between Bazel's releases.
func testOldestBazel(t *testing.T) {
	w := workspace.Open(t, workspace.NewDir(t))
	w.Version = oldestBazel
	testenv.WriteFiles(t, w.Dir, releasedRobot(t))
	for _, part := range []rulesPart{
		{"no Go for C", testNoGoForC},
		{"refusals", testRefusals},
		{"microcontroller as platform", testMicrocontrollerAsPlatform},
		{"own toolchain", testOwnToolchain},
		{"layering", testLayering},
		{"unknown host", testUnknownHost},
		{"attributes", testAttributes},
		{"warnings", testWarnings},
		{"other rules", testOtherRules},
		{"wrong checksum", testWrongChecksum},
	} {
		t.Run(part.name, func(t *testing.T) { part.test(t, w) })
	}
}

func wantText(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func testOtherModule(t *testing.T, w *workspace.Workspace) {
	// Only an output that is asked for is copied out of a cache.
	w.Bazel(t, "test", "//node:all", "@lib//b:c", "//node:c/protocol.h", "@lib//b:c/protocol.h")
	wantText(t, w.Bazel(t, "run", "//node:edge"), "030201000001ffff <nil>\n")
	external, err := filepath.Glob(filepath.Join(w.Dir, "bazel-bin/external/lib*/b/c/protocol.h"))
	if err != nil || len(external) != 1 {
		t.Fatalf("found the headers %q, %v", external, err)
	}
	for header, include := range map[string]string{
		"bazel-bin/node/c/protocol.h":          `#include "b/c/protocol.h"`,
		strings.TrimPrefix(external[0], w.Dir): `#include "a/c/protocol.h"`,
	} {
		if text := w.Read(t, header); !strings.Contains(text, include) || strings.Contains(text, "external/") {
			t.Errorf("%s must have %s and no external path:\n%s", header, include, text)
		}
	}
}

func testOddTree(t *testing.T, w *workspace.Workspace) {
	const savedOnWindows = "odd/3d-printer/v1.rho"
	w.Write(t, savedOnWindows, "\uFEFF"+strings.ReplaceAll(w.Read(t, savedOnWindows), "\n", "\r\n"))
	w.Bazel(t, "run", "//:gazelle", "--", "-strict", "odd")
	w.Bazel(t, "build", "//odd/...")
	wantText(t, w.Bazel(t, "run", "//odd/main"), "01"+"02"+"010100"+"01fe <nil> true\n")
}

func testMistakes(t *testing.T, w *workspace.Workspace) {
	w.Fails(t, []string{"build", "--keep_going", "//wrong:all"},
		"wrong/typo.rho:2:12: ", "f32", "    level: float\n           ^\n",
		`//a:a" to the deps of //wrong:indirect`,
		"add that file to the srcs of //wrong:undeclared, or its rho_schema to the deps",
		"//wrong:no_c_dep: no dependency generates external/lib", "add the rho_c_library of @@lib",
		"//wrong:no_go_dep: no dependency generates", "add the rho_go_library of @@lib",
		`//wrong:layout: its layout is "aligned", but that of its dependency`,
		`//wrong:prefix: prefix "my-" cannot begin a C name`,
		"//wrong:no_library: //wrong:pose generates nothing")
}

const statusSchema = "status/état du nœud.rho"

func testCheckedIn(t *testing.T, w *workspace.Workspace) {
	both := []string{"test", "//status:go_copy", "//status:c_copy"}
	w.Fails(t, both, "status/protocol.go is missing", "status/for ide/protocol.h is missing", "bazel run //status:go_copy.update")

	const handWritten = "package status\n"
	w.Write(t, "status/protocol.go", handWritten)
	w.Fails(t, []string{"run", "//status:go_copy.update"}, "status/protocol.go was not generated")
	wantText(t, w.Read(t, "status/protocol.go"), handWritten)
	if err := os.Remove(filepath.Join(w.Dir, "status/protocol.go")); err != nil {
		t.Fatal(err)
	}

	w.Bazel(t, "run", "//status:go_copy.update")
	w.Bazel(t, "run", "//status:c_copy.update")
	w.Bazel(t, both...)
	wantText(t, testenv.Run(t, w.Dir, "go", "run", "./show"), "01070201 <nil>\n")
	testenv.Run(t, w.Dir, "gcc", "-fsyntax-only", "status/for ide/protocol.c")

	// A bad schema leaves the copy as it was, and a changed one makes it stale.
	schema, copied := w.Read(t, statusSchema), w.Read(t, "status/protocol.go")
	w.Write(t, statusSchema, schema+"message {")
	w.Fails(t, []string{"run", "//status:go_copy.update"}, statusSchema+":3:9: ")
	wantText(t, w.Read(t, "status/protocol.go"), copied)
	w.Write(t, statusSchema, schema+"message Added {}\n")
	w.Fails(t, both, "status/protocol.go is out of date", "status/for ide/protocol.c is out of date")
	w.Bazel(t, "run", "//status:go_copy.update")
	w.Bazel(t, "test", "//status:go_copy")
}

func testBreaking(t *testing.T, w *workspace.Workspace) {
	test, update := []string{"test", "//status:wire"}, []string{"run", "//status:wire.update"}
	schema := w.Read(t, statusSchema)
	w.Fails(t, test, "status/wire.json is missing", "bazel run //status:wire.update")
	w.Bazel(t, update...)
	baseline := w.Read(t, "status/wire.json")
	w.Write(t, statusSchema, schema+"message Safe {}\n")
	w.Bazel(t, test...)

	w.Write(t, statusSchema, strings.Replace(schema, "load:", "usage:", 1))
	w.Fails(t, test, "breaks source and JSON only")
	w.Bazel(t, "test", "//status:wire_only")

	w.Write(t, statusSchema, strings.Replace(schema, "code: u8  load: u16", "load: u16  code: u8", 1))
	w.Fails(t, []string{"test", "//status:wire_only"}, statusSchema+":2:", "status.v2", "-- --accept-break")
	w.Fails(t, update, statusSchema+":2:")
	wantText(t, w.Read(t, "status/wire.json"), baseline)
	w.Bazel(t, append(update, "--", "--accept-break")...)
	w.Bazel(t, test...)
}

func testCommand(t *testing.T, w *workspace.Workspace) {
	cmd := w.Command("run", "@other//rho", "--", "protocol", "generate", "--out", "by hand", "a.rho")
	cmd.Dir = filepath.Join(w.Dir, "elsewhere")
	w.Write(t, "elsewhere/a.rho", "message Here {}\n")
	testenv.Output(t, cmd)
	if header := w.Read(t, "elsewhere/by hand/protocol.h"); !strings.Contains(header, "Here_serialize") {
		t.Errorf("the header has no Here_serialize:\n%s", header)
	}
}

func testOneGenerator(t *testing.T, w *workspace.Workspace) {
	actions := func(mnemonic, targets string) string {
		return w.Bazel(t, "aquery", fromSource, "--noinclude_artifacts", fmt.Sprintf("mnemonic(%q, deps(%s))", mnemonic, targets))
	}
	const all = "//node:m0 + //node:m4 + //node:host_test + //node:edge + //node:pure_edge"
	generators := map[string]bool{}
	runs := regexp.MustCompile(`Command Line: \(exec (\S+)`).FindAllStringSubmatch(actions("RhoGenerate", all), -1)
	for _, run := range runs {
		generators[run[1]] = true
	}
	// Three libraries, each for three C platforms and two Go configurations.
	if len(runs) < 15 || len(generators) != 1 {
		t.Errorf("%d actions use the generators %v; want at least 15 and one generator", len(runs), generators)
	}

	// An ordinary SDK compiles the library once for each of these. The kit's has it compiled already.
	if builds := strings.Count(actions("GoStdlibList", "//node:m0 + //node:edge + //:gazelle"), "Mnemonic: GoStdlibList\n"); builds != 2 {
		t.Errorf("Go's standard library has %d configurations; want one for tools and one for the host", builds)
	}

	configurations := regexp.MustCompile(`(?m)^  Configuration: (\S+)`).FindAllStringSubmatch(actions("Go.*", "//node:m0 + //node:m4"), -1)
	if len(configurations) == 0 {
		t.Error("found no Go action, though the generator is one")
	}
	for _, configuration := range configurations {
		if !strings.Contains(configuration[1], "-exec") {
			t.Fatalf("firmware has a Go action in the configuration %s", configuration[1])
		}
	}
}

func testIncremental(t *testing.T, w *workspace.Workspace) {
	targets := []string{"//node", "//node:c", "//node:go", "//node:loose_c", "//status:c", "@lib//a", "@lib//b"}
	w.Bazel(t, append([]string{"build"}, targets...)...)
	wantSpawns(t, w, targets)
	w.Write(t, "lib/b/b.rho", w.Read(t, "lib/b/b.rho")+unseen())
	wantSpawns(t, w, targets,
		"RhoCheck @@lib+//b:b ran", "RhoGenerate @@lib+//b:c.sources ran", "RhoGenerate @@lib+//b:go.sources ran",
		"RhoCheck //node:node ran", "RhoGenerate //node:c.sources ran", "RhoGenerate //node:go.sources ran")
}

func testPathMapping(t *testing.T, w *workspace.Workspace) {
	args := []string{
		"--experimental_output_paths=strip",
		// Mapping the paths of Go's actions too would compile its standard library again.
		"--modify_execution_info=Go.*=-supports-path-mapping",
		// Otherwise an action may look in the cache before an equal one's result has reached it.
		"--noremote_cache_async",
		"//node:host_test", "//node:m0", "//node:m4",
	}
	w.Bazel(t, append([]string{"build"}, args...)...)
	w.Write(t, "node/node.rho", w.Read(t, "node/node.rho")+unseen())
	const check, generate = "RhoCheck //node:node ", "RhoGenerate //node:c.sources "
	wantSpawns(t, w, args, check+"ran", check+"cached", check+"cached", generate+"ran", generate+"cached", generate+"cached")
}
