// Package link_test runs the pytest suites beside it on rho_link, generated clients and real C nodes.
package link_test

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/cnode"
	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/tests/internal/pycheck"
)

// versions are the edits that make other schemas of pump.rho. Each becomes a Python package of that name.
var versions = map[string][]string{
	"pump": nil,
	"swapped": {
		"count: u32  rpm: i16  amps: i16", "count: u32  amps: i16  rpm: i16",
		"rpm: i16 @range(0, 3000)  amps: i16", "amps: i16  rpm: i16 @range(0, 3000)",
	},
	"grown": {
		"@range(0, 3000)  amps: i16", "@range(0, 3000)  amps: i16  extensions { rate: u8 = 50 }",
		"response { token: u32  rpm: i16  amps: i16", "response { token: u32  speed: i16  amps: i16  extensions { kpa: i16? }",
	},
	"later": {
		"@range(0, 3000)  amps: i16", "@range(0, 3000)  ramp: u8 = 5  amps: i32",
		"error { limit: i16 }", "error { hint: u8?  most: i32 @was(\"limit\") }",
		"count: u32  rpm: i16  amps: i16", "amps: i64  count: u8",
		"response { unix_ms: u64 }", "response { zone: i8 = 0  unix_ms: u32 }",
		"Tick { ms: u32 }", "Tick { ms: u64 }",
	},
}

func read(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func schema(t *testing.T, version string) string {
	return strings.NewReplacer(versions[version]...).Replace(read(t, "testdata/pump.rho"))
}

// project returns a folder with what a user would write there: rho_link, and each version's protocol.py.
func project(t *testing.T) string {
	dir, rho := t.TempDir(), testenv.Program(t, "rho/cmd/rho")
	testenv.Run(t, dir, rho, "protocol", "runtime", "--target", "python", "--out", ".")
	for version := range versions {
		testenv.WriteFiles(t, dir, map[string]string{version + ".rho": schema(t, version)})
		testenv.Run(t, dir, rho, "protocol", "generate", "--target", "python", "--out", version, version+".rho")
	}
	return dir
}

func TestAgainstCNodes(t *testing.T) {
	dir, main := project(t), read(t, "testdata/pump.c")
	suites, _ := filepath.Glob("*.py")
	for _, suite := range suites {
		testenv.WriteFiles(t, dir, map[string]string{suite: read(t, suite)})
	}
	const page = "../../../docs/python-link.md"
	testenv.WriteFiles(t, dir, map[string]string{
		"manual.rho": strings.Join(testenv.CodeBlocks(t, page, "rho"), "\n"),
		"manual.py":  strings.Join(testenv.CodeBlocks(t, page, "python"), "\n"),
	})
	testenv.Run(t, dir, testenv.Program(t, "rho/cmd/rho"), "protocol", "generate", "--target", "python", "--out", ".", "manual.rho")
	pump := cnode.New(t, map[string]string{"node.rho": schema(t, "pump"), "main.c": main, "plain.c": read(t, "testdata/plain.c")})
	env := []string{
		"NODE_full=" + string(pump.Build(t, "main.c")),
		"NODE_table=" + string(pump.Build(t, "main.c", "-DRHO_CHANNEL_NO_SCHEMA")),
		"NODE_plain=" + string(pump.Build(t, "plain.c", "rho/src/link.c", "rho/src/frame.c")),
		"NODE_swapped=" + string(cnode.Build(t, schema(t, "swapped"), main, "-DREPORTS_FROM_BOOT")),
	}
	if !testing.Short() {
		env = append(env, "EFFORT="+cmp.Or(os.Getenv("EFFORT"), "10"))
	}
	for _, python := range testenv.Pythons {
		t.Run(string(python), func(t *testing.T) {
			cmd := python.Command(t, dir, "-m", "pytest", "--quiet", "-W", "error", "-o", "faulthandler_timeout=300")
			if testing.Short() && python == testenv.NewestPython {
				// The core has no I/O, and so nothing that differs between Pythons.
				cmd.Args = append(cmd.Args, "test_faces.py")
			}
			cmd.Env = append(cmd.Env, env...)
			t.Log(testenv.Output(t, cmd))
		})
	}
}

// What the manual shows is well typed against the real rho_link, and these mistakes are not.
func TestClientsAreTyped(t *testing.T) {
	dir := project(t)
	usage := read(t, "testdata/usage.py")
	testenv.WriteFiles(t, dir, map[string]string{"typed/__init__.py": usage, "typed/protocol.py": read(t, filepath.Join(dir, "grown/protocol.py"))})
	commands := pycheck.Commands(t, "typed")
	if testing.Short() {
		// That leaves out mypy's second run.
		commands = commands[:len(commands)-1]
	}
	for _, command := range commands {
		testenv.Run(t, dir, command[0], command[1:]...)
	}
}

func TestTheWheelRunsOutsideTheCheckout(t *testing.T) {
	source, elsewhere, python := project(t), t.TempDir(), testenv.OldestPython
	testenv.Output(t, python.Command(t, source, "-m", "build", "--wheel", "--no-isolation", "--outdir", elsewhere))
	wheels, _ := filepath.Glob(filepath.Join(elsewhere, "rho_link-*-py3-none-any.whl"))
	if len(wheels) != 1 {
		t.Fatalf("the wheels are %q", wheels)
	}
	testenv.WriteFiles(t, elsewhere, map[string]string{
		"protocol.py":  read(t, filepath.Join(source, "pump/protocol.py")),
		"installed.py": read(t, "testdata/installed.py"),
	})
	if err := os.RemoveAll(source); err != nil {
		t.Fatal(err)
	}
	// The environment has nothing else in it, so this also shows that a socket needs no pyserial.
	testenv.Output(t, python.Command(t, elsewhere, "-m", "venv", "--without-pip", "env"))
	inside := filepath.Join(elsewhere, "env/bin/python")
	testenv.Output(t, python.Command(t, elsewhere, "-m", "pip", "--python", inside, "install", "--no-index", "--no-deps", wheels[0]))
	node := cnode.Build(t, schema(t, "pump"), read(t, "testdata/pump.c"))
	if got := testenv.Run(t, elsewhere, inside, "-E", "installed.py", string(node)); got != "pump 1.0 3000\n" {
		t.Errorf("it printed %q", got)
	}
}
