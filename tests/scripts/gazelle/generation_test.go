package gazelle_test

import (
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/rules-rho/rules_rho/internal/gazelletest"
	"github.com/rules-rho/rules_rho/internal/testtext"
)

var refresh = flag.Bool("update", false, "rewrite the expected output in testdata")

// TestGeneration runs the scripts in testdata, each in a module of its own.
// Their commands are:
//
//	gazelle ARGS        runs Gazelle with its usual extensions and ours
//	alone ARGS          runs Gazelle with ours alone
//	save-on-windows F   gives a file a byte order mark and CRLF line ends
//	append F G          adds the text of G to F
//
// The first two print what Gazelle reported and each BUILD file that it
// changed, and fail if a second run changes anything.
func TestGeneration(t *testing.T) {
	usual, alone := gazelletest.Programs(t)
	testscript.Run(t, testscript.Params{
		Dir:           "testdata",
		UpdateScripts: *refresh,
		Setup:         addDefaultFiles,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// A Go import that is not found must not be looked up on the network.
			"gazelle":         runTwice(usual, "visibility,proto,go,rho", "-external=static"),
			"alone":           runTwice(alone, "rho"),
			"save-on-windows": saveOnWindows,
			"append":          appendFile,
		},
	})
}

func addDefaultFiles(env *testscript.Env) error {
	for name, text := range map[string]string{
		"MODULE.bazel": "module(name = \"robot\")\nbazel_dep(name = \"rules_go\")\nbazel_dep(name = \"rules_rho\")\n",
		"BUILD.bazel":  "# gazelle:prefix example.com/robot\n",
	} {
		file := filepath.Join(env.WorkDir, name)
		if _, err := os.Stat(file); err == nil {
			continue
		}
		if err := os.WriteFile(file, []byte(text), 0o666); err != nil {
			return err
		}
	}
	return nil
}

func runTwice(program, extensions string, flags ...string) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, mustFail bool, args []string) {
		ts.Setenv(gazelletest.Extensions, extensions)
		run := func() {
			if err := ts.Exec(program, slices.Concat(flags, args)...); (err != nil) != mustFail {
				ts.Fatalf("Gazelle ended with the error %v", err)
			}
		}
		_, before := buildFiles(ts)
		run()
		reported := strings.ReplaceAll(ts.ReadFile("stderr"), ts.Getenv("WORK")+string(filepath.Separator), "")
		names, first := buildFiles(ts)
		run()
		if _, second := buildFiles(ts); !maps.Equal(first, second) {
			ts.Fatalf("a second run changed files:\n%s", testtext.Diff(first, second))
		}
		fmt.Fprint(ts.Stdout(), reported)
		for _, name := range names {
			if first[name] != before[name] {
				fmt.Fprintf(ts.Stdout(), "==> %s\n%s", name, first[name])
			}
		}
	}
}

func buildFiles(ts *testscript.TestScript) (names []string, text map[string]string) {
	text = map[string]string{}
	ts.Check(fs.WalkDir(os.DirFS(ts.Getenv("WORK")), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == "BUILD.bazel" {
			names, text[name] = append(names, name), ts.ReadFile(name)
		}
		return err
	}))
	return names, text
}

func saveOnWindows(ts *testscript.TestScript, _ bool, args []string) {
	text := "\uFEFF" + strings.ReplaceAll(ts.ReadFile(args[0]), "\n", "\r\n")
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o666))
}

func appendFile(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(ts.ReadFile(args[0])+ts.ReadFile(args[1])), 0o666))
}
