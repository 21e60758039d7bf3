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
	{"cortex-m0", "microbit", map[string]int{"Small": 50, "Large": 1000, "Mixed": 150, "Path": 1000}, 690},
	{"cortex-m4", "mps2-an386", map[string]int{"Small": 25, "Large": 400, "Mixed": 75, "Path": 500}, 670},
}

func TestBudgets(t *testing.T) {
	dir := t.TempDir()
	testenv.Run(t, ".", testenv.Program(t, "rho/cmd/rho"), "protocol", "generate", "--out", dir, "../schemas/bench.rho")
	for _, p := range processors {
		for _, environment := range []string{"-fhosted", "-ffreestanding"} {
			t.Run(p.cpu+environment, func(t *testing.T) {
				compile := p.compile(dir, environment)
				p.holdInstructions(t, dir, compile)
				p.holdFlash(t, dir, compile)
			})
		}
	}
}

// compile returns the compiler's arguments for the codec in a folder.
func (p processor) compile(dir, environment string) []string {
	return slices.Concat(testenv.StrictC(), []string{
		"-std=c99", "-Os", "-mthumb", "-mcpu=" + p.cpu, environment, "-ffunction-sections", "-fdata-sections",
		"-Wl,--gc-sections", "-nostartfiles", "--specs=nano.specs", "-I" + dir, filepath.Join(dir, "protocol.c"),
	})
}

// trace builds and runs a program, and returns the length of each call that it makes, by function.
func (p processor) trace(t *testing.T, dir string, compile []string) map[string][]int {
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
	return countCalls(string(trace))
}

func (p processor) holdInstructions(t *testing.T, dir string, compile []string) {
	counts := p.trace(t, dir, append(compile, "testdata/measure.c"))
	for _, message := range []string{"Small", "Large", "Mixed", "Path"} {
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

// countCalls returns the length of each call that measure makes. A trace has a
// line for each instruction, which ends with the name of its function.
func countCalls(trace string) map[string][]int {
	counts, callee := map[string][]int{}, ""
	for line := range strings.Lines(trace) {
		if !strings.HasPrefix(line, "Trace") {
			continue
		}
		function := strings.TrimSpace(line[strings.LastIndexByte(line, ']')+1:])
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

func (p processor) holdFlash(t *testing.T, dir string, compile []string) {
	testenv.Run(t, dir, "arm-none-eabi-gcc", append(compile, "-o", "codec.elf", "-Wl,-e,bench_v1_Small_serialize",
		"-Wl,-u,bench_v1_Small_deserialize,-u,bench_v1_Large_serialize,-u,bench_v1_Large_deserialize")...)
	_, row, _ := strings.Cut(testenv.Run(t, dir, "arm-none-eabi-size", "codec.elf"), "\n")
	var text, data int
	if _, err := fmt.Sscan(row, &text, &data); err != nil {
		t.Fatal(err)
	}
	t.Logf("flash: %d bytes", text+data)
	if text > p.flash || data > 0 {
		t.Errorf("the codec takes %d bytes of code, with a budget of %d, and %d of data", text, p.flash, data)
	}
}
