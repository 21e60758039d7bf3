package testenv

import (
	"io"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"testing"
)

// Capped returns a command that may have 1 GB of data and 30 s of processor time, so that it is stopped if it goes out of control.
func Capped(t testing.TB, name string, args ...string) *exec.Cmd {
	t.Helper()
	return exec.CommandContext(t.Context(), Tool(t, "bash"), append([]string{"-c", `ulimit -t 30 && ulimit -d 1000000 && exec "$@"`, "-", name}, args...)...)
}

// RanCapped runs a top-level test in a [Capped] process of its own, and reports true. In that process it reports false.
// Only Linux holds Go's heap to the cap, so elsewhere the test runs in place.
func RanCapped(t *testing.T) bool {
	t.Helper()
	if runtime.GOOS != "linux" || os.Getenv("RHO_CAPPED") != "" {
		return false
	}
	cmd := Capped(t, os.Args[0], "-test.v", "-test.run=^"+regexp.QuoteMeta(t.Name())+"$")
	// Without these, Bazel's wrapper would report the test a second time.
	cmd.Env = append(cmd.Environ(), "RHO_CAPPED=1", "GO_TEST_WRAP=0", "XML_OUTPUT_FILE=")
	output, err := cmd.CombinedOutput()
	if err != nil || !strings.Contains(string(output), "--- PASS: "+t.Name()+" ") {
		t.Fatalf("under the caps: %v\n%.4000s", err, output)
	}
	return true
}

// Endless returns a reader of first, and then of text again and again.
func Endless(first, text string) io.Reader {
	// A short text would be copied a few bytes at a time.
	return io.MultiReader(strings.NewReader(first), &repeater{text: strings.Repeat(text, 1+4096/len(text))})
}

type repeater struct {
	text string
	at   int
}

func (r *repeater) Read(p []byte) (int, error) {
	for n := 0; n < len(p); {
		copied := copy(p[n:], r.text[r.at:])
		n, r.at = n+copied, (r.at+copied)%len(r.text)
	}
	return len(p), nil
}
