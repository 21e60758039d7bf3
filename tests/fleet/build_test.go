package fleet_test

import (
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/cnode"
	"github.com/rules-rho/rules_rho/internal/randfleet"
	"github.com/rules-rho/rules_rho/internal/testenv"
)

var (
	//go:embed testdata/control.rho
	controlSchema string
	//go:embed testdata/node.c
	nodeSource string
	//go:embed testdata/host.go.txt
	hostSource string
)

const module = "github.com/rules-rho/rules_rho"

const kindCount = 6

// kindOf names a subject's macro in node.c, and its case in the host.
func kindOf(s randfleet.Subject) string {
	switch {
	case s.RPC == nil:
		return strings.ToUpper(serviceOf(s)) + "_EVENT"
	case s.RPC.Transfer != "":
		return strings.ToUpper(s.RPC.Transfer)
	}
	return strings.ToUpper(serviceOf(s)) + "_CALL"
}

func (b *batch) schemas(version int) map[string]string {
	return map[string]string{"fleet.rho": source(b.sides(version)), "control.rho": controlSchema}
}

// buildNodes returns a version's firmware with its schema in flash, and that with a table.
func (b *batch) buildNodes(version int) (nodes [2]cnode.Program) {
	var list strings.Builder
	for i, s := range b.sides(version) {
		hasError := s.RPC != nil && s.RPC.Error != nil
		fmt.Fprintf(&list, " \\\nEACH(%s, %d, %s, %s)", kindOf(s), i, b.subjects[i].name, map[bool]string{true: "WITH", false: "WITHOUT"}[hasError])
	}
	files := b.schemas(version)
	files["main.c"], files["subjects.h"] = nodeSource, "#define SUBJECTS(EACH)"+list.String()+"\n"
	project := cnode.New(b.t, files)
	flags := []string{"-std=c99", "-D_POSIX_C_SOURCE=200809L", fmt.Sprint("-DRHO_BUS_MAX_SUBSCRIPTIONS=", 4*len(b.subjects)+8)}
	if !testing.Short() {
		flags = append(flags, cnode.Sanitize()...)
	}
	var objects []string
	for _, arg := range project.Sources(b.t) {
		if strings.HasPrefix(arg, "-") {
			flags = append(flags, arg)
			continue
		}
		testenv.Run(b.t, project.Dir, "gcc", append(flags, "-c", "-o", arg+".o", arg)...)
		objects = append(objects, arg+".o")
	}
	for i, macro := range []string{"-URHO_CHANNEL_NO_SCHEMA", "-DRHO_CHANNEL_NO_SCHEMA"} {
		nodes[i] = cnode.Program(filepath.Join(project.Dir, fmt.Sprint("node", i)))
		testenv.Run(b.t, project.Dir, "gcc", slices.Concat(flags, []string{macro, "-o", string(nodes[i]), "main.c"}, objects)...)
	}
	return nodes
}

// buildHost returns a program with the generated Go of both versions.
func (b *batch) buildHost() string {
	dir, tables := b.t.TempDir(), ""
	for version, name := range versionNames {
		testenv.WriteFiles(b.t, filepath.Join(dir, name), b.schemas(version))
		testenv.Run(b.t, dir, b.rho, "protocol", "generate", "--target", "go", "--package", name, "--out", name, name)
		testenv.WriteFiles(b.t, dir, map[string]string{name + "/subjects.go": b.goSubjects(version)})
		tables += fmt.Sprintf("import %q\n", module+"/"+name)
	}
	tables += `var versions = map[string]func(*link.Conn, *link.Mux, serveFunc) map[string][2]any{
		"before": func(c *link.Conn, m *link.Mux, f serveFunc) map[string][2]any { return before.Subjects(c, m, f) },
		"after": func(c *link.Conn, m *link.Mux, f serveFunc) map[string][2]any { return after.Subjects(c, m, f) }}`
	testenv.WriteFiles(b.t, dir, map[string]string{
		"go.mod":    "module " + module + "\n\ngo 1.24\n",
		"main.go":   hostSource,
		"tables.go": fmt.Sprintf("package main\nimport %q\n%s", module+"/rho/link", tables),
	})
	// The link needs the standard library alone, so its sources are all that the program needs of this module.
	root, underBazel := testenv.Built(b.t, "link")
	if root = filepath.Join(root, "src", module); !underBazel {
		root = testenv.Root()
	}
	if err := os.Symlink(filepath.Join(root, "rho"), filepath.Join(dir, "rho")); err != nil {
		b.t.Fatal(err)
	}
	// Without optimisation, the compiler takes half the time.
	const quickly = "=-N -l -dwarf=false"
	testenv.Run(b.t, dir, "go", "build", "-gcflags="+module+"/before"+quickly, "-gcflags="+module+"/after"+quickly, "-ldflags=-s -w", "-o", "host", ".")
	return filepath.Join(dir, "host")
}

// goSubjects serves the edge's rpcs, and gives for each other subject the function that uses it, and any error block.
func (b *batch) goSubjects(version int) string {
	var methods, table strings.Builder
	for i, s := range b.sides(version) {
		name, failure := b.subjects[i].name, "nil"
		if s.RPC != nil && s.RPC.Error != nil {
			failure = "new(" + name + "Error)"
		}
		switch kindOf(s) {
		case "EDGE_CALL":
			fmt.Fprintf(&methods, "func (e edge) %[1]s(_ context.Context, in %[1]sRequest) (out %[1]sResponse, err error) { err = e(&in, &out, %s); return }\n", name, failure)
		case "EDGE_EVENT":
			fmt.Fprintf(&methods, "func (e edge) %[1]s(context.Context) iter.Seq2[%[1]s, error] { return func(func(%[1]s, error) bool) {} }\n", name)
			fmt.Fprintf(&table, "%q: {Publish%[1]s},\n", name)
		default:
			fmt.Fprintf(&table, "%q: {client.%[1]s, %s},\n", name, failure)
		}
	}
	return fmt.Sprintf(`package %s
import ("context"; "iter")
var _ iter.Seq[context.Context]
type edge func(in, out, failure any) error
%s
func Subjects(link LinkCaller, mux LinkMux, serve func(in, out, failure any) error) map[string][2]any {
	ServeEdge(mux, edge(serve))
	client := NewNodeLinkClient(link)
	return map[string][2]any{%s}
}`, versionNames[version], &methods, "\n"+table.String())
}
