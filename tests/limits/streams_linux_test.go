package limits_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

// beyondTheCap is more bytes than a capped program could keep.
const beyondTheCap = 1100 << 20

// hugeFile takes no room on the disk.
func hugeFile(t *testing.T) string {
	const name = "huge.rho"
	dir := t.TempDir()
	testenv.WriteFiles(t, dir, files{name: "message M {}"})
	if err := os.Truncate(filepath.Join(dir, name), 8<<30); err != nil {
		t.Fatal(err)
	}
	return filepath.Join(dir, name)
}

func TestEndlessInput(t *testing.T) {
	rho, schema := testenv.Program(t, "rho/cmd/rho"), single("rpc Run { request { text: string[8]  list: u8[<=4] } }")
	const encode, jsonLimit = "protocol encode --schema 0.rho --message RunRequest", "which is the limit for one RunRequest"
	huge := hugeFile(t)
	for name, c := range map[string]struct {
		args    string
		stdin   io.Reader
		refusal string
	}{
		"a file to check":     {"protocol check " + huge, nil, "limit of 16 MiB"},
		"a file to format":    {"protocol format " + huge, nil, "limit of 16 MiB"},
		"text to format":      {"protocol format -", testenv.Endless("", "message M {}\n"), "limit of 16 MiB"},
		"a JSON string":       {encode, testenv.Endless(`{"text": "`, "x"), jsonLimit},
		"a JSON array":        {encode, testenv.Endless(`{"list": [`, "1,"), jsonLimit},
		"a JSON number":       {encode, testenv.Endless(`{"list": [`, "1"), jsonLimit},
		"JSON for a call":     {"protocol call --schema 0.rho no-such-port Run -", testenv.Endless("{", " "), jsonLimit},
		"one unknown message": {"protocol decode --schema 0.rho", testenv.Endless("", "\x01"), "longer than"},
		"a frame":             {"protocol decode --schema 0.rho --frame", io.LimitReader(testenv.Endless("\x00", "\x07"), beyondTheCap), fmt.Sprint(beyondTheCap - 1)},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			capped(t, schema, c.stdin, rho, strings.Fields(c.args)...).want(t, 1, c.refusal)
		})
	}
}

func TestAHugeMessageToTheLanguageServer(t *testing.T) {
	t.Parallel()
	const next = `{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {}}`
	stdin := io.MultiReader(
		strings.NewReader(fmt.Sprintf("Content-Length: %d\r\n\r\n", beyondTheCap)), io.LimitReader(testenv.Endless("", " "), beyondTheCap),
		strings.NewReader(fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(next), next)))
	result := capped(t, nil, stdin, testenv.Program(t, "rho/cmd/rho"), "lsp")
	if !strings.Contains(result.output, "limit of 64 MiB") || !strings.Contains(result.output, `"capabilities"`) {
		t.Errorf("it must refuse that one and answer the next: %.500s", result.output)
	}
}
