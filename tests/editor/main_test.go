// Package editor_test uses the rho command as editors and other tools do.
package editor_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

var program struct {
	sync.Mutex
	folder, path string
}

func TestMain(m *testing.M) {
	var err error
	if program.folder, err = os.MkdirTemp("", "editor"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(program.folder)
	m.Run()
}

// rho returns the path of the command, which is built once, and is alone in its folder.
func rho(t testing.TB) string {
	program.Lock()
	defer program.Unlock()
	if program.path == "" {
		path := filepath.Join(program.folder, "rho")
		testenv.Run(t, "", "cp", testenv.Program(t, "rho/cmd/rho"), path)
		program.path = path
	}
	return program.path
}

// runOn runs the command with some input.
func runOn(t testing.TB, input string, args ...string) string {
	cmd := exec.CommandContext(t.Context(), rho(t), args...)
	cmd.Stdin = strings.NewReader(input)
	return testenv.Output(t, cmd)
}

func read(t testing.TB, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func plain(text string) string { return text }

// asOnWindows gives text a byte order mark and CRLF.
func asOnWindows(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") }
