//go:build reference

// Package command_test runs the command over schemas in real use.
package command_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/internal/testtext"
)

var robohub = filepath.Join(os.Getenv("RHO_REFERENCE_DATA"), "robohub")

// command runs in an empty folder, with nothing but the real schemas on RHOPATH.
type command struct{ program, dir string }

func (c command) run(t *testing.T, input string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), c.program, append([]string{"protocol"}, args...)...)
	cmd.Dir, cmd.Env, cmd.Stdin = c.dir, []string{"RHOPATH=" + robohub}, strings.NewReader(input)
	return testenv.Output(t, cmd)
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestRealSchemas(t *testing.T) {
	rho := command{testenv.Program(t, "rho/cmd/rho"), t.TempDir()}
	t.Run("vectors", rho.testVectors)
	t.Run("format", rho.testFormat)
}

func (c command) testVectors(t *testing.T) {
	type named struct {
		Message string
		Value   any
	}
	var vectors struct {
		Frames   []struct{ Frame, Payload string }
		Messages []struct {
			named
			Bytes string
		}
	}
	if err := json.Unmarshal([]byte(read(t, filepath.Join(robohub, "vectors.json"))), &vectors); err != nil || len(vectors.Messages) == 0 || len(vectors.Frames) == 0 {
		t.Fatalf("there are no vectors: %v", err)
	}
	decode := func(input string, flags ...string) string {
		return c.run(t, input, append([]string{"decode", "--schema", "robohub.v1", "--hex"}, flags...)...)
	}
	for _, known := range vectors.Messages {
		want := named{"robohub.v1." + known.Message, known.Value}
		// Another message may have the same size, and is then shown too.
		if text := decode(known.Bytes); !strings.Contains(text, want.Message+" {device: {area_id: ") {
			t.Errorf("%s is shown as %s", known.Message, text)
		}
		value, _ := json.Marshal(known.Value)
		encode := []string{"encode", "--schema", "robohub.v1", "--hex", "--message", known.Message}
		if got := c.run(t, string(value), encode...); got != known.Bytes+"\n" {
			t.Errorf("%s is encoded as %s", known.Message, got)
		}
		var alone, framed named
		_ = json.Unmarshal([]byte(decode(known.Bytes, "--json", "--message", known.Message)), &alone.Value)
		_ = json.Unmarshal([]byte(decode(c.run(t, string(value), append(encode, "--frame")...), "--json", "--frame")), &framed)
		if diff := testtext.Diff(want.Value, alone.Value) + testtext.Diff(want, framed); diff != "" {
			t.Errorf("%s: %s", known.Message, diff)
		}
	}
	// These frames are sealed, or belong to the handshake, so no schema reads them.
	for _, known := range vectors.Frames {
		if text := decode(known.Frame, "--frame"); !regexp.MustCompile(`(sealed.*|unknown id); payload=` + known.Payload + "\n").MatchString(text) {
			t.Errorf("%s is shown as %s", known.Frame, text)
		}
	}
}

var comment = regexp.MustCompile(`//.*\S|//|(?s:/\*.*?\*/)`)

func (c command) testFormat(t *testing.T) {
	originals, _ := filepath.Glob(filepath.Join(robohub, "*.rho"))
	// The real files are nearly in the canonical layout, so they are also tried without their indentation.
	for _, disturb := range []*regexp.Regexp{regexp.MustCompile(`\A`), regexp.MustCompile(`(?m)^[ \t]+`)} {
		folder := t.TempDir()
		for _, path := range originals {
			testenv.WriteFiles(t, folder, map[string]string{filepath.Base(path): disturb.ReplaceAllString(read(t, path), "")})
		}
		t.Logf("rewritten:\n%s", c.run(t, "", "format", "--write", folder))
		c.run(t, "", "format", "--check", folder)
		for _, path := range originals {
			before, after := comment.FindAllString(read(t, path), -1), comment.FindAllString(read(t, filepath.Join(folder, filepath.Base(path))), -1)
			if len(before) == 0 || !slices.Equal(before, after) {
				t.Errorf("the %d comments of %s changed: %s", len(before), path, testtext.Diff(before, after))
			}
		}
		if diff := testtext.Diff(c.run(t, "", "describe", "--json", robohub), c.run(t, "", "describe", "--json", folder)); diff != "" {
			t.Error(diff)
		}
	}
}
