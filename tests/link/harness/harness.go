// Package harness builds host programs over the C runtime, for tests.
package harness

import (
	"bytes"
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/rho/runtime"
)

// Sanitize is the compiler flags under which a memory fault ends a program.
var Sanitize = []string{"-fsanitize=address,undefined", "-fno-sanitize-recover=all"}

// Build compiles and links C99 in dir, which holds the runtime's include/, and
// returns the program's path.
func Build(t testing.TB, dir, compiler string, args ...string) string {
	t.Helper()
	program := filepath.Join(t.TempDir(), "program")
	testenv.Run(t, dir, compiler, slices.Concat([]string{"-std=c99", "-g", "-Iinclude", "-o", program}, testenv.StrictC(), args)...)
	return program
}

//go:embed c/framer.c
var framerSource string

// A Framer runs the C framer in both directions.
type Framer struct{ program string }

// NewFramer builds a Framer.
func NewFramer(t testing.TB) Framer {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, runtime.Sources); err != nil {
		t.Fatal(err)
	}
	testenv.WriteFiles(t, dir, map[string]string{"framer.c": framerSource})
	return Framer{Build(t, dir, "gcc", append([]string{"-O1", "framer.c", "src/frame.c"}, Sanitize...)...)}
}

// Run feeds the stream in blocks of the given size. It returns a [FramerLine]
// for each frame that was accepted, and then "dropped N\n".
func (f Framer) Run(t testing.TB, stream []byte, maxPayload, blockSize int) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), f.program, strconv.Itoa(maxPayload), strconv.Itoa(blockSize))
	cmd.Stdin = bytes.NewReader(stream)
	return testenv.Output(t, cmd)
}

// FramerLine describes a decoded frame, and what it encodes to.
func FramerLine(msgID, txID uint16, payload, encoded []byte) string {
	return fmt.Sprintf("%d %d %x %x\n", msgID, txID, payload, encoded)
}
