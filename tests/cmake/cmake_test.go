// Package cmake_test builds with real CMake, Ninja and make.
package cmake_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/rules-rho/rules_rho/examples/motor/emulator"
	"github.com/rules-rho/rules_rho/internal/testenv"
)

// A project is a folder whose name needs escaping, with the command on its PATH.
type project struct {
	t        *testing.T
	dir, rho string
}

func newProject(t *testing.T, rho string) project {
	dir := filepath.Join(t.TempDir(), "my wörk")
	if err := os.Mkdir(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	return project{t, dir, rho}
}

func (p project) command(name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(p.t.Context(), testenv.Tool(p.t, name), args...)
	cmd.Dir, cmd.Env = p.dir, append(os.Environ(), "PATH="+filepath.Dir(p.rho)+string(os.PathListSeparator)+os.Getenv("PATH"))
	return cmd
}

func (p project) run(name string, args ...string) string {
	p.t.Helper()
	return testenv.Output(p.t, p.command(name, args...))
}

// write waits a moment, as a file's time may be a tick behind the clock.
func (p project) write(name, text string) {
	time.Sleep(20 * time.Millisecond)
	testenv.WriteFiles(p.t, p.dir, map[string]string{name: text})
}

func (p project) copy(from, to string) {
	err := filepath.WalkDir(from, func(path string, entry os.DirEntry, err error) error {
		if err == nil && entry.Name() == "build" {
			return filepath.SkipDir
		} else if err != nil || entry.IsDir() {
			return err
		}
		text, err := os.ReadFile(path)
		testenv.WriteFiles(p.t, p.dir, map[string]string{to + strings.TrimPrefix(path, from): string(text)})
		return err
	})
	if err != nil {
		p.t.Fatal(err)
	}
}

var work = regexp.MustCompile(`Building|Linking|Configuring|Generating`)

func (p project) expectIdleBuild() {
	p.t.Helper()
	if output := p.run("cmake", "--build", "build"); work.MatchString(output) {
		p.t.Errorf("a build with nothing to do printed:\n%s", output)
	}
}

func (p project) expectOpening(want string) {
	p.t.Helper()
	testenv.Tool(p.t, "qemu-system-arm")
	board, err := emulator.Boot(p.t.Context(), "microbit", filepath.Join(p.dir, "build", "node.elf"))
	if err != nil {
		p.t.Fatal(err)
	}
	defer board.PowerOff()
	if got := testenv.Run(p.t, p.dir, p.rho, "protocol", "call", "--timeout=1m", board.Address, "Open", `{"percent": 100}`); got != `{"percent":`+want+"}\n" {
		p.t.Errorf("got %s, want %s", got, want)
	}
}

func TestTheExampleRunsAndFollowsItsIncludes(t *testing.T) {
	rho := testenv.Program(t, "rho/cmd/rho")
	testenv.Tool(t, "arm-none-eabi-gcc")
	for generator, tool := range map[string]string{"Ninja": "ninja", "Unix Makefiles": "make"} {
		t.Run(tool, func(t *testing.T) {
			t.Parallel()
			testenv.Tool(t, tool)
			p := newProject(t, rho)
			p.copy("../../examples/cmake", "examples/cmake")
			p.copy("../../examples/motor/board", "examples/motor/board")
			p.dir = filepath.Join(p.dir, "examples", "cmake")
			p.run("cmake", "-G", generator, "-B", "build", "-DCMAKE_TOOLCHAIN_FILE=cortex_m0.cmake")
			p.run("cmake", "--build", "build")
			p.expectOpening("80")
			p.expectIdleBuild()

			// A mistake fails every build until it is mended.
			p.write("schema/limits.rho", "namespace valve.v1\nconst WIDEST: u8 = 800\n")
			for range 2 {
				if output, err := p.command("cmake", "--build", "build").CombinedOutput(); err == nil || !strings.Contains(string(output), "limits.rho:2:") {
					t.Fatalf("got %v after:\n%s", err, output)
				}
			}
			const mended = "namespace valve.v1\nconst WIDEST: u8 = 55\n"
			p.write("schema/limits.rho", mended)
			p.run("cmake", "--build", "build")
			p.expectOpening("55")
			p.expectIdleBuild()

			p.write("schema/limits.rho", mended)
			if output := p.run("cmake", "--build", "build"); strings.Contains(output, "Building") {
				t.Errorf("a schema that was only touched had this compiled:\n%s", output)
			}
			p.expectIdleBuild()
		})
	}
}

func TestALibraryGainsANamespaceInOneBuild(t *testing.T) {
	t.Parallel()
	p := newProject(t, testenv.Program(t, "rho/cmd/rho"))
	testenv.WriteFiles(t, p.dir, map[string]string{
		"CMakeLists.txt": `cmake_minimum_required(VERSION 3.16)
project(sizes C)
include(rho/rho.cmake)
rho_generate(protocol SCHEMAS schema IMPORT_DIRS "#shared" OPTIONS --c-prefix app.v1=app_)
add_executable(main main.c)
target_link_libraries(main PRIVATE protocol)
`,
		"schema/app.rho":    "namespace app.v1\ninclude \"units.rho\"\nmessage Pose { at: units.v1.Point }\n",
		"#shared/units.rho": "namespace units.v1\nmessage Point { x: u8 }\n",
		"main.c": `#include <stdio.h>
#include "app/v1/protocol.h"
int main(void) {
    static const app_Pose pose;
    uint8_t bytes[64];
    printf("%d", (int)app_Pose_serialize(&pose, bytes, sizeof bytes));
}
`,
	})
	testenv.Run(t, p.dir, p.rho, "protocol", "runtime", "--out", "rho")
	p.run("cmake", "-G", "Ninja", "-B", "build")
	expectSize := func(want string) {
		t.Helper()
		p.run("cmake", "--build", "build")
		if got := testenv.Run(t, p.dir, filepath.Join(p.dir, "build", "main")); got != want {
			t.Errorf("a Pose has %s bytes, want %s", got, want)
		}
	}
	// Each message has a version byte.
	expectSize("3")
	p.write("#shared/time.rho", "namespace time.v1\nmessage Stamp { ms: u32 }\n")
	p.write("#shared/units.rho", "namespace units.v1\ninclude \"time.rho\"\nmessage Point { x: u8  when: time.v1.Stamp }\n")
	expectSize("8")
}

func TestTheManualsMakefileFollowsIncludes(t *testing.T) {
	t.Parallel()
	p := newProject(t, testenv.Program(t, "rho/cmd/rho"))
	const included = "in $clude#/the limits.rho"
	testenv.WriteFiles(t, p.dir, map[string]string{
		"Makefile":  testenv.CodeBlocks(t, "../../docs/cmake.md", "make")[0],
		"valve.rho": "namespace valve.v1\ninclude \"" + included + "\"\nmessage Open { percent: u8 = WIDEST }\n",
	})
	for _, widest := range []string{"80", "55", "55"} {
		p.write(included, "namespace valve.v1\nconst WIDEST: u8 = "+widest+"\n")
		if output := p.run("make"); !strings.Contains(output, "generate") {
			t.Fatalf("make printed:\n%s", output)
		}
		if header, err := os.ReadFile(filepath.Join(p.dir, "build", "protocol.h")); !regexp.MustCompile(`WIDEST.*` + widest).Match(header) {
			t.Errorf("the header lacks %s: %v", widest, err)
		}
		p.run("make", "--question")
	}
	p.write("valve.rho", "namespace valve.v1\nmessage Open { percent: u8 }\n")
	if err := os.Remove(filepath.Join(p.dir, included)); err != nil {
		t.Fatal(err)
	}
	p.run("make")
}
