// Package harness builds host programs over the C runtime, for tests.
package harness

import (
	"bytes"
	"embed"
	"errors"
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

//go:embed c
var framerSources embed.FS

// A Framer runs the C framer in both directions.
type Framer struct{ program string }

// NewFramer builds a Framer of format 1.
func NewFramer(t testing.TB) Framer {
	t.Helper()
	return newFramer(t, "c/framer.c", "src/frame.c")
}

// NewFramer2 builds a Framer of format 2.
func NewFramer2(t testing.TB) Framer {
	t.Helper()
	return newFramer(t, "c/framer2.c", "src/frame2.c", "src/crc32.c")
}

func newFramer(t testing.TB, sources ...string) Framer {
	t.Helper()
	dir := t.TempDir()
	if err := errors.Join(os.CopyFS(dir, runtime.Sources), os.CopyFS(dir, framerSources)); err != nil {
		t.Fatal(err)
	}
	return Framer{Build(t, dir, "gcc", slices.Concat([]string{"-O1"}, sources, Sanitize)...)}
}

// Run feeds the stream in blocks of the given size. It returns a [FramerLine]
// for each frame that was accepted, and then "dropped N\n". In format 2, each
// other frame has a line in its place: "damaged" or "newer".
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
