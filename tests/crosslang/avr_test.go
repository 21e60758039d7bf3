package crosslang_test

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	rs "github.com/rules-rho/rules_rho/internal/randschema"
	"github.com/rules-rho/rules_rho/internal/testenv"
)

const (
	// avrLargestMessage leaves the driver's copies room in 16 KiB of RAM.
	avrLargestMessage = 1024
	// avrRequestBytes is how much of the flash one program has for its requests.
	avrRequestBytes = 48 << 10
)

// fitsAVR is false for a schema with f64, which AVR's double cannot hold.
func (s *sample) fitsAVR() bool {
	var types []*rs.Type
	for _, t := range s.Types(rs.Message, rs.Union) {
		types = append(types, t)
		for _, member := range t.Members {
			types = append(types, member.Type.Innermost())
		}
	}
	for _, file := range s.Files {
		for _, constant := range file.Constants {
			types = append(types, constant.Type)
		}
	}
	return !slices.ContainsFunc(types, func(t *rs.Type) bool { return t.Kind == rs.Float && t.Length == 8 || t.Size() > avrLargestMessage })
}

// splitForAVR returns the trials of each program. They are dealt out in turn, so that each program has some of every message.
func splitForAVR(trials []trial) [][]trial {
	for count := 1; ; count++ {
		programs, sizes := make([][]trial, count), make([]int, count)
		for i, trial := range trials {
			programs[i%count] = append(programs[i%count], trial)
			sizes[i%count] += len(trial.request())
		}
		if slices.Max(sizes) <= avrRequestBytes {
			return programs
		}
	}
}

// uartPiece matches what simavr shows of the UART. It breaks long lines, and has a dot for the end of one.
var uartPiece = regexp.MustCompile("\x1b\\[32m(.*)\n")

// runOnAVR compiles a sample once, and links it with each program's requests.
func (b *batch) runOnAVR(t *testing.T, s *sample, programs [][]trial) {
	command := slices.Concat([]string{"avr-gcc", "-mmcu=atmega1284p", "-Os", "-std=gnu99", "-Ic"}, testenv.StrictC())
	b.eachBlend(t, command, []*sample{s}, func(t *testing.T, objects []string) {
		b.askAVR(t, slices.Concat(command, []string{"c/avr.c"}, objects), programs)
	})
}

func (b *batch) askAVR(t *testing.T, link []string, programs [][]trial) {
	program := filepath.Join(t.TempDir(), "driver.elf")
	for _, trials := range programs {
		testenv.WriteFiles(t, b.dir, map[string]string{"c/requests.txt": requests(trials)})
		testenv.Run(t, b.dir, link[0], slices.Concat(link[1:], []string{"-o", program})...)
		cmd := exec.CommandContext(t.Context(), testenv.Tool(t, "simavr"), "--mcu", "atmega1284p", "--freq", "16000000", program)
		shown, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%v\n%.2000s", err, shown)
		}
		var output strings.Builder
		for _, piece := range uartPiece.FindAllStringSubmatch(string(shown), -1) {
			output.WriteString(piece[1])
		}
		text := output.String()
		// A failed check is the only text with a colon, and comes last.
		answers := strings.Split(text, ".")
		if len(answers) != len(trials)+1 || strings.Contains(text, ":") {
			t.Fatalf("the driver gave %d answers to %d requests, and ended with %s", len(answers)-1, len(trials), text[max(0, len(text)-200):])
		}
		check(t, trials, answers, namesTheField)
	}
}
