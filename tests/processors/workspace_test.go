// Package processors_test runs the same known answers on processors that differ
// in byte order, the width of int and enums, and what they make of an odd address.
package processors_test

import (
	"context"
	"embed"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

//go:embed testdata
var testdata embed.FS

// A workspace is a copy of testdata.
type workspace struct{ dir, rho string }

func newWorkspace(t *testing.T) workspace {
	t.Helper()
	w := workspace{t.TempDir(), testenv.Program(t, "rho/cmd/rho")}
	files, err := fs.Sub(testdata, "testdata")
	if err := errors.Join(err, os.CopyFS(w.dir, files)); err != nil {
		t.Fatal(err)
	}
	return w
}

func (w workspace) generate(t *testing.T, args ...string) {
	t.Helper()
	testenv.Run(t, w.dir, w.rho, append([]string{"protocol", "generate"}, args...)...)
}

// try returns all that a command prints. Its deadline ends firmware that hangs.
func (w workspace) try(t *testing.T, command ...string) (string, error) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, testenv.Tool(t, command[0]), command[1:]...)
	cmd.Dir = w.dir
	output, err := cmd.CombinedOutput()
	return string(output), err
}

// run is try for a command that must succeed.
func (w workspace) run(t *testing.T, command ...string) string {
	t.Helper()
	output, err := w.try(t, command...)
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, output)
	}
	return output
}

// knownAnswers reads answers.txt.
func knownAnswers(t *testing.T) map[string][]byte {
	t.Helper()
	text, err := testdata.ReadFile("testdata/answers.txt")
	if err != nil {
		t.Fatal(err)
	}
	answers, name := map[string][]byte{}, ""
	for line := range strings.Lines(string(text)) {
		line, _, _ = strings.Cut(line, "#")
		for _, word := range strings.Fields(line) {
			if label, isLabel := strings.CutSuffix(word, ":"); isLabel {
				name = label
				continue
			}
			first, firstErr := strconv.ParseUint(word[:2], 16, 8)
			last, lastErr := strconv.ParseUint(word[len(word)-2:], 16, 8)
			if err := errors.Join(firstErr, lastErr); err != nil {
				t.Fatal(err)
			}
			for value := first; value <= last; value++ {
				answers[name] = append(answers[name], byte(value))
			}
		}
	}
	return answers
}
