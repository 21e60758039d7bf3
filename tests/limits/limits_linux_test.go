// Package limits_test takes the command and rho_link past the limits on their input, under caps on memory and processor time.
package limits_test

import (
	"errors"
	"io"
	"os/exec"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

type files = map[string]string

type outcome struct {
	status int
	output string
}

// capped runs a program in a folder of files.
func capped(t *testing.T, folder files, stdin io.Reader, program string, args ...string) outcome {
	t.Helper()
	cmd := testenv.Capped(t, program, args...)
	cmd.Dir, cmd.Stdin = t.TempDir(), stdin
	testenv.WriteFiles(t, cmd.Dir, folder)
	text, err := cmd.CombinedOutput()
	if err != nil && !errors.As(err, new(*exec.ExitError)) {
		t.Fatal(err)
	}
	state := cmd.ProcessState
	t.Logf("%.2f s of processor", (state.UserTime() + state.SystemTime()).Seconds())
	return outcome{state.ExitCode(), string(text)}
}

// want checks the status, and that a short output has the text.
func (o outcome) want(t *testing.T, status int, text string) {
	t.Helper()
	if o.status != status || !strings.Contains(o.output, text) || len(o.output) > 20_000 {
		t.Errorf("want the status %d and %q; got %d and %d bytes: %.500s", status, text, o.status, len(o.output), o.output)
	}
}
