package promises_test

import (
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/rho/link"
)

// A project is a copy of a release's schemas and programs, in a Go module that uses some tree of rules_rho.
type project string

func newProject(t *testing.T, r release, tree string) project {
	dir := t.TempDir()
	for _, folder := range []string{"schema", "node", "edge"} {
		copyTree(t, filepath.Join(dir, folder), r.path(folder))
	}
	const module = "github.com/rules-rho/rules_rho"
	testenv.WriteFiles(t, dir, map[string]string{
		"go.mod": strings.Replace(read(t, filepath.Join(tree, "go.mod")), module, "promises.test", 1) +
			"require " + module + " v0.0.0\nreplace " + module + " => " + strconv.Quote(tree) + "\n",
		"go.sum": read(t, filepath.Join(tree, "go.sum")),
	})
	return project(dir)
}

func (p project) generate(t *testing.T, r release, rho string) {
	for _, command := range lines(read(t, r.path("generate.txt"))) {
		testenv.Run(t, string(p), rho, append([]string{"protocol"}, strings.Fields(command)...)...)
	}
}

func (p project) path(name string) string { return filepath.Join(string(p), name) }

// build makes the node and the edge, with today's runtime and whatever code is in "generated".
func (p project) build(t *testing.T, rho string) {
	testenv.Run(t, string(p), rho, "protocol", "runtime", "--out", "runtime")
	flags := strings.Fields("-std=c99 -fsanitize=address,undefined -fno-sanitize-recover=all -Igenerated/c -Iruntime/include -o node.exe")
	testenv.Run(t, string(p), "gcc", slices.Concat(testenv.StrictC(), flags, filesUnder(t, string(p), "*.c"))...)
	testenv.Run(t, string(p), "go", "build", "-ldflags=-s", "-o", "edge.exe", "./edge")
}

// call runs the edge against a project's node. Both check themselves. It returns what the node sent.
func (p project) call(t *testing.T, node project) string {
	return testenv.Run(t, string(p), p.path("edge.exe"), node.path("node.exe"), "schema/rover.rho")
}

func TestPrograms(t *testing.T) {
	rho := testenv.Program(t, "rho/cmd/rho")
	eachRelease(t, func(t *testing.T, r release) {
		released, today := newProject(t, r, root), newProject(t, r, root)
		today.generate(t, r, rho)
		if r.recording() {
			for _, name := range filesUnder(t, string(today), "protocol*.[chg]*") {
				r.recorded(t, name, func() string { return read(t, today.path(name)) })
			}
		}
		copyTree(t, released.path("generated"), r.path("recorded/generated"))

		t.Run("generated names", func(t *testing.T) {
			r.stillOffers(t, "names.txt", append(today.names(t, "protocol*.h", cName), today.names(t, "protocol.rho", rhoName)...))
			checkImports(t, released, today)
			testenv.WriteFiles(t, string(released), map[string]string{"api.txt": goapi(t, string(released), "./generated/...")})
			goapi(t, string(today), "-against", released.path("api.txt"), "./generated/...")
		})

		projects := map[string]project{"released": released, "today's": today}
		for name, p := range projects {
			if !t.Run("build with "+name+" generated code", func(t *testing.T) { p.build(t, rho) }) {
				return
			}
		}
		t.Run("each host with each node", func(t *testing.T) { checkSentBytes(t, r, rho, projects) })
		t.Run("each edge with a channel", func(t *testing.T) {
			node := today.withChannel(t)
			for _, edge := range projects {
				frames := link.NewReader(strings.NewReader(strings.TrimPrefix(edge.call(t, node), "booted\r\n")))
				if _, err := frames.Next(); err != nil || frames.Format() != 2 {
					t.Errorf("the node spoke format %d: %v", frames.Format(), err)
				}
			}
		})
		r.recorded(t, "capture.bin", func() string { return today.call(t, today) })
	})
}

var (
	// cName finds macros, enum values and types. A function's name is a macro.
	cName = regexp.MustCompile(`(?m)^(?:#define |} |typedef \w+ \(\*)(\w+)|^ +(\w+) = `)
	// rhoName finds declarations.
	rhoName = regexp.MustCompile(`(?m)^(?:const|struct|fn) (\w+)`)
	// unpromised has include guards, our own macros, and the helpers of a namespace's Rho.
	unpromised = regexp.MustCompile(`_H$|^RHO_ENUM$|_DEFINED$|^rho_|^[a-z]+_v\d+_[a-z]|Builder$`)
)

// names lists what some generated files declare.
func (p project) names(t *testing.T, files string, declaration *regexp.Regexp) (names []string) {
	for _, file := range filesUnder(t, p.path("generated"), files) {
		for _, match := range declaration.FindAllStringSubmatch(read(t, p.path("generated/"+file)), -1) {
			if name := strings.Join(match[1:], ""); !unpromised.MatchString(name) {
				names = append(names, file+" "+name)
			}
		}
	}
	return names
}
