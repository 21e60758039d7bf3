package cortexm_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/tests/bench/nanopb"
)

// forSize holds the budgets of --c-optimize size, for each of processors.
var forSize = []struct {
	instructions map[string]int
	// pair is the flash for Small and Large, and product that for the product's roots.
	pair, product int
}{
	{map[string]int{"Small": 726, "Large": 3932, "Mixed": 2452, "Path": 11474}, 1224, 4700},
	{map[string]int{"Small": 489, "Large": 1973, "Mixed": 1811, "Path": 7878}, 1340, 4800},
}

// generateC returns the folder of a schema's C. The arguments are from a folder that holds the product's files.
func generateC(t testing.TB, rho string, args ...string) string {
	dir := t.TempDir()
	testenv.WriteFiles(t, dir, nanopb.Product())
	testenv.Run(t, dir, rho, append([]string{"protocol", "generate", "--out", "."}, args...)...)
	return dir
}

func absolute(t testing.TB, path string) string {
	path, err := filepath.Abs(path)
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func TestBudgetsForSize(t *testing.T) {
	rho := testenv.Program(t, "rho/cmd/rho")
	bench := generateC(t, rho, "--c-optimize=size", absolute(t, "../schemas/bench.rho"))
	product := generateC(t, rho, "--c-optimize=size", "product.rho")
	for i, p := range processors {
		t.Run(p.cpu, func(t *testing.T) {
			p.instructions, p.flash = forSize[i].instructions, forSize[i].pair
			p.holdInstructions(t, bench, p.compile(bench, "-fhosted"))
			p.holdFlash(t, p.compile(bench, "-fhosted"))
			flash := codecFlash(t, p.compile(product, "-fhosted"), "product_v1_", nanopb.Roots)
			t.Logf("flash of the product: %d bytes", flash)
			if flash > forSize[i].product {
				t.Errorf("that is over its budget of %d", forSize[i].product)
			}
		})
	}
}

// A table that nothing reached would be dropped, and make the product look smaller than it is.
func TestTheProductsRootsReachOverAHundredMessages(t *testing.T) {
	schema := nanopb.Product()["product.rho"]
	messages := 0
	for line := range strings.Lines(schema) {
		if words := strings.Fields(line); words[0] == "message" {
			messages++
			held := slices.ContainsFunc([]string{"\n", "?", "[", " ="}, func(end string) bool { return strings.Contains(schema, ": "+words[1]+end) })
			if held == slices.Contains(nanopb.Roots, words[1]) {
				t.Errorf("%s must be a root or be held, and not both", words[1])
			}
		}
	}
	t.Logf("%d messages, with %d fields and arms", messages, strings.Count(schema, "    field"))
	if messages <= 100 {
		t.Error("that is too few")
	}
}

func TestUnusedMessagesTakeNoFlashForSize(t *testing.T) {
	rho, m0, schemas := testenv.Program(t, "rho/cmd/rho"), processors[0], t.TempDir()
	const used = "message Used { a: u32  b: string[8]  c: u8[<=4] }\n"
	testenv.WriteFiles(t, schemas, map[string]string{"alone.rho": "namespace product.v1\n" + used, "among.rho": nanopb.Product()["product.rho"] + used})
	flash := func(schema string) int {
		dir := generateC(t, rho, "--c-optimize=size", filepath.Join(schemas, schema))
		return codecFlash(t, m0.compile(dir, "-fhosted"), "product_v1_", []string{"Used"})
	}
	// The others deepen the stack, which may take one more instruction in each of two functions.
	if alone, among := flash("alone.rho"), flash("among.rho"); among > alone+4 {
		t.Errorf("a message takes %d bytes alone, and %d among others", alone, among)
	}
}

func TestLibrariesShareTheWalkerAndTheirTables(t *testing.T) {
	rho, m0, schemas := testenv.Program(t, "rho/cmd/rho"), processors[0], t.TempDir()
	testenv.WriteFiles(t, schemas, nanopb.Product())
	testenv.WriteFiles(t, schemas, map[string]string{"outer.rho": "namespace outer.v1\ninclude \"product.rho\"\nmessage Outer { held: Admin }"})
	dir := generateC(t, rho, "--c-optimize=size", filepath.Join(schemas, "outer.rho"))
	compile := append(m0.flags(dir, "-fhosted"), filepath.Join(dir, "product/v1/protocol.c"), filepath.Join(dir, "outer/v1/protocol.c"))
	one, both := codecFlash(t, compile, "product_v1_", []string{"Admin"}), codecFlash(t, compile, "", []string{"product_v1_Admin", "outer_v1_Outer"})
	t.Logf("a second library adds %d bytes to %d", both-one, one)
	if both-one > 140 {
		t.Error("that is more than its own table and four small functions")
	}
}

func TestTheStackForSizeIsStatic(t *testing.T) {
	const budget = 284
	dir := generateC(t, testenv.Program(t, "rho/cmd/rho"), "--c-optimize=size", "product.rho")
	testenv.Run(t, dir, "arm-none-eabi-gcc", append(processors[0].compile(dir, "-fhosted"), "-c", "-fcallgraph-info=su")...)
	text, err := os.ReadFile(filepath.Join(dir, "protocol.ci"))
	if err != nil {
		t.Fatal(err)
	}
	graph := readCallGraph(string(text))
	for _, function := range []string{"product_v1_ToHost_serialize", "product_v1_ToHost_deserialize"} {
		stack := graph.stack(t, function, nil)
		t.Logf("%s: %d bytes of stack", function, stack)
		if stack > budget {
			t.Errorf("that is over its budget of %d", budget)
		}
	}
}

// callGraph is what -fcallgraph-info wrote. Frames holds only those of a fixed size.
type callGraph struct {
	frames map[string]int
	calls  map[string][]string
}

func readCallGraph(text string) callGraph {
	graph := callGraph{map[string]int{"memcpy": 0, "memset": 0}, map[string][]string{}}
	for _, node := range regexp.MustCompile(`title: "([^"]+)" label: "[^"]*\\n(\d+) bytes \(static\)`).FindAllStringSubmatch(text, -1) {
		graph.frames[node[1]], _ = strconv.Atoi(node[2])
	}
	for _, edge := range regexp.MustCompile(`sourcename: "([^"]+)" targetname: "([^"]+)"`).FindAllStringSubmatch(text, -1) {
		graph.calls[edge[1]] = append(graph.calls[edge[1]], edge[2])
	}
	return graph
}

// stack returns the most that a function takes, apart from the C library.
func (g callGraph) stack(t *testing.T, function string, callers []string) int {
	frame, fixed := g.frames[function]
	if !fixed || slices.Contains(callers, function) {
		t.Fatalf("%s, called from %v, recurses or has no fixed frame", function, callers)
	}
	deepest := 0
	for _, callee := range g.calls[function] {
		deepest = max(deepest, g.stack(t, callee, append(callers, function)))
	}
	return frame + deepest
}
