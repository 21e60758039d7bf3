// Package typescript_test runs generated TypeScript as its users do: through tsc, esbuild, Node and Chromium.
// tests/crosslang holds its bytes and JSON to those of the other targets.
package typescript_test

import (
	"embed"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/tests/internal/tscheck"
)

//go:embed testdata
var testdata embed.FS

// newProject returns a folder with the files of testdata, and the TypeScript of its schemas under gen.
func newProject(t *testing.T, options ...string) (dir, rho string) {
	t.Parallel()
	dir, rho = t.TempDir(), testenv.Program(t, "rho/cmd/rho")
	files, err := fs.Sub(testdata, "testdata")
	if err == nil {
		err = os.CopyFS(dir, files)
	}
	if err != nil {
		t.Fatal(err)
	}
	testenv.Run(t, dir, rho, append([]string{"protocol", "generate", "--target", "ts", "--out", "gen", "motor.rho"}, options...)...)
	return dir, rho
}

var passes = regexp.MustCompile(`(?m)^# pass [1-9].*\n# fail 0\n# cancelled 0\n# skipped 0$`)

// runTests runs a file of Node's tests.
func runTests(t *testing.T, dir, file string, args ...string) {
	report := testenv.Run(t, dir, "node", append([]string{"--test-reporter=tap", file}, args...)...)
	if !passes.MatchString(report) {
		t.Fatal(report)
	}
	t.Log(strings.Join(regexp.MustCompile(`(?m)^ *ok .*`).FindAllString(report, -1), "\n"))
}

func TestValuesAndRefusals(t *testing.T) {
	dir, _ := newProject(t)
	tscheck.Native.Compile(t, dir, nil)
	runTests(t, dir, "codec.test.mjs")
}

func TestClientsOfAServerThatMisbehaves(t *testing.T) {
	dir, _ := newProject(t)
	tscheck.Native.Compile(t, dir, nil)
	runTests(t, dir, "client.test.mjs")
}

// The other tests have the newest compiler and a browser's types. Each also compiles usage.ts.
func TestItIsCleanForNodeAndAnOlderCompiler(t *testing.T) {
	dir, _ := newProject(t)
	tscheck.Classic.Compile(t, dir, tscheck.Options{"lib": []string{"ES2023"}, "target": "ES2023", "types": []string{"node"}, "noEmit": true})
	tscheck.Lint(t, dir, "gen")
}

func TestMessagesAloneNeedTheTypesOfNoPlatform(t *testing.T) {
	t.Parallel()
	dir, rho := t.TempDir(), testenv.Program(t, "rho/cmd/rho")
	for name, schema := range map[string]string{
		"empty": "", "constant": "const A: u8 = 1", "flags": "flags F: u64 { A = 1 }", "union": "union U { a: bool = 1 }",
		"message": "message M { text: string[4]  bytes: u8[<=2] }",
	} {
		testenv.WriteFiles(t, dir, map[string]string{name + ".rho": "namespace a.v1\n" + schema + "\n"})
		testenv.Run(t, dir, rho, "protocol", "generate", "--target", "ts", "--out", name, name+".rho")
	}
	tscheck.Native.Compile(t, dir, tscheck.Options{"lib": []string{"ES2020"}})
}

func TestImportsEndAsTheOptionSays(t *testing.T) {
	for extension, options := range map[string]tscheck.Options{
		"ts":   {"allowImportingTsExtensions": true, "noEmit": true},
		"none": {"module": "Preserve", "noEmit": true},
	} {
		t.Run(extension, func(t *testing.T) {
			dir, _ := newProject(t, "--ts-import-extension", extension)
			code, err := os.ReadFile(filepath.Join(dir, "gen/motor/v1/protocol.ts"))
			if want := `"../../geometry/v2/protocol` + strings.TrimSuffix("."+extension, ".none") + `";`; !strings.Contains(string(code), want) {
				t.Errorf("there is no import of %s %v", want, err)
			}
			tscheck.Native.Compile(t, dir, options)
		})
	}
}

func TestABundlerDropsWhatIsNotUsed(t *testing.T) {
	dir, _ := newProject(t)
	tscheck.Native.Compile(t, dir, nil)
	runTests(t, dir, "bundle.test.mjs")
}
