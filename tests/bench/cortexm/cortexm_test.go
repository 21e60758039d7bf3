// Package cortexm_test counts the instructions and the flash that the C codec
// takes. Both are exact, so a test holds them to budgets; -v prints them.
package cortexm_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

type processor struct {
	cpu, machine string
	// instructions is the most for one call, by message.
	instructions map[string]int
	// flash is the most for the four functions of Small and Large, with all that they call.
	flash int
}

var processors = []processor{
	{"cortex-m0", "microbit", map[string]int{"Small": 50, "Large": 700, "Mixed": 127, "Path": 978}, 590},
	{"cortex-m4", "mps2-an386", map[string]int{"Small": 25, "Large": 400, "Mixed": 75, "Path": 500}, 670},
}

var benchMessages = []string{"Small", "Large", "Mixed", "Path"}

func TestBudgets(t *testing.T) {
	dir := t.TempDir()
	testenv.Run(t, ".", testenv.Program(t, "rho/cmd/rho"), "protocol", "generate", "--out", dir, "../schemas/bench.rho")
	for _, p := range processors {
		for _, environment := range []string{"-fhosted", "-ffreestanding"} {
			t.Run(p.cpu+environment, func(t *testing.T) {
				compile := p.compile(dir, environment)
				p.holdInstructions(t, dir, compile)
				p.holdFlash(t, compile)
			})
		}
	}
}

// compile returns the compiler's arguments for the codec in a folder.
func (p processor) compile(dir, environment string) []string {
	return slices.Concat(testenv.StrictC(), p.flags(dir, environment), []string{filepath.Join(dir, "protocol.c")})
}

func (p processor) flags(dir, environment string) []string {
	return []string{
		"-std=c99", "-Os", "-mthumb", "-mcpu=" + p.cpu, environment, "-ffunction-sections", "-fdata-sections",
		"-Wl,--gc-sections", "-nostartfiles", "--specs=nano.specs", "-I" + dir,
	}
}

// trace builds and runs a program, and returns the length of each call that it makes, by function.
func (p processor) trace(t testing.TB, dir string, compile []string) map[string][]int {
	return countCalls(p.run(t, dir, compile))
}

// run builds dir/measure.elf and runs it. It returns the name of the function of each instruction, in order.
func (p processor) run(t testing.TB, dir string, compile []string) (functions []string) {
	image := filepath.Join(dir, "measure.elf")
	testenv.Run(t, ".", "arm-none-eabi-gcc", append(compile, "-Ttestdata/measure.ld", "-o", image)...)
	oneAtATime := []string{"-accel", "tcg,one-insn-per-tb=on"}
	if strings.Contains(testenv.Run(t, dir, "qemu-system-arm", "-help"), "-singlestep") {
		oneAtATime = []string{"-singlestep"}
	}
	testenv.Run(t, dir, "qemu-system-arm", append(oneAtATime, "-M", p.machine, "-display", "none", "-monitor", "none", "-nic", "none",
		"-semihosting-config", "enable=on,target=native", "-d", "exec,nochain", "-D", "trace", "-kernel", image)...)
	trace, err := os.ReadFile(filepath.Join(dir, "trace"))
	if err != nil {
		t.Fatal(err)
	}
	// A trace has a line for each instruction, which ends with the name of its function.
	for line := range strings.Lines(string(trace)) {
		if strings.HasPrefix(line, "Trace") {
			functions = append(functions, strings.TrimSpace(line[strings.LastIndexByte(line, ']')+1:]))
		}
	}
	return functions
}

func (p processor) holdInstructions(t *testing.T, dir string, compile []string) {
	counts := p.trace(t, dir, append(compile, "testdata/measure.c"))
	for _, message := range benchMessages {
		write, read := counts["bench_v1_"+message+"_serialize"], counts["bench_v1_"+message+"_deserialize"]
		if len(write) != 2 || len(read) != 2 {
			t.Fatalf("%s was not called twice each way: %v", message, counts)
		}
		t.Logf("%s: %d/%d instructions, and %d/%d at an odd address", message, write[0], read[0], write[1], read[1])
		if most := slices.Max(append(write, read...)); most > p.instructions[message] {
			t.Errorf("%s takes %d instructions, over its budget of %d", message, most, p.instructions[message])
		}
	}
}

// countCalls returns the length of each call that measure makes.
func countCalls(functions []string) map[string][]int {
	counts, callee := map[string][]int{}, ""
	for _, function := range functions {
		if function == "measure" {
			callee = ""
			continue
		}
		if callee == "" {
			callee = function
			counts[callee] = append(counts[callee], 0)
		}
		counts[callee][len(counts[callee])-1]++
	}
	return counts
}

func (p processor) holdFlash(t *testing.T, compile []string) {
	flash := codecFlash(t, compile, "bench_v1_", benchMessages[:2])
	t.Logf("flash: %d bytes", flash)
	if flash > p.flash {
		t.Errorf("the codec takes %d bytes, with a budget of %d", flash, p.flash)
	}
}

// codecFlash returns the size of an image that reads and writes some messages, and may have no variables.
func codecFlash(t testing.TB, compile []string, prefix string, messages []string) int {
	image := filepath.Join(t.TempDir(), "codec.elf")
	link := []string{"-o", image, "-Wl,-e," + prefix + messages[0] + "_serialize"}
	for _, message := range messages {
		link = append(link, fmt.Sprintf("-Wl,--require-defined=%[1]s_serialize,--require-defined=%[1]s_deserialize", prefix+message))
	}
	testenv.Run(t, ".", "arm-none-eabi-gcc", slices.Concat(compile, link)...)
	_, row, _ := strings.Cut(testenv.Run(t, ".", "arm-none-eabi-size", image), "\n")
	var text, data int
	if _, err := fmt.Sscan(row, &text, &data); err != nil {
		t.Fatal(err)
	}
	if data > 0 {
		t.Errorf("the codec has %d bytes of data", data)
	}
	return text
}
