// Package command_test runs the rho command as its users do.
package command_test

import (
	"encoding/hex"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

func program(t *testing.T) string {
	t.Helper()
	return testenv.Program(t, "rho/cmd/rho")
}

func TestScripts(t *testing.T) { testscript.Run(t, scripts(t, "testdata/script")) }

// scripts gives those in a folder the command, and any variables, each NAME=VALUE.
func scripts(t *testing.T, folder string, variables ...string) testscript.Params {
	bin := filepath.Dir(program(t))
	return testscript.Params{
		Dir: folder,
		Setup: func(env *testscript.Env) error {
			schemas, err := filepath.Abs("testdata/schemas")
			env.Setenv("PATH", bin+string(filepath.ListSeparator)+env.Getenv("PATH"))
			env.Setenv("RHOPATH", schemas)
			env.Vars = append(env.Vars, variables...)
			return err
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits":   exits,
			"age":     age,
			"aged":    aged,
			"unhex":   unhex,
			"windows": windows,
			"chomp":   chomp,
			"sender":  sender,
			"node":    node,
		},
	}
}

// unhex turns a file of hexadecimal into one of bytes.
func unhex(ts *testscript.TestScript, _ bool, args []string) {
	data, err := hex.DecodeString(regexp.MustCompile(`0x|[\s:,]`).ReplaceAllString(ts.ReadFile(args[0]), ""))
	ts.Check(errors.Join(err, os.WriteFile(ts.MkAbs(args[1]), data, 0o666)))
}

// windows gives a file a byte order mark and CRLF.
func windows(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte("\uFEFF"+strings.ReplaceAll(ts.ReadFile(args[0]), "\n", "\r\n")), 0o666))
}

// chomp takes a file's last line end away.
func chomp(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.TrimRight(ts.ReadFile(args[0]), "\r\n")), 0o666))
}

// exits runs a program, and checks its exit status: exits 2 rho protocol.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	var exit *exec.ExitError
	if err := ts.Exec(args[1], args[2:]...); errors.As(err, &exit) {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

var longAgo = time.Date(2001, 1, 1, 0, 0, 0, 0, time.UTC)

// age sets a file's time far back, and aged checks that it still is.
func age(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.Chtimes(ts.MkAbs(args[0]), longAgo, longAgo))
}

func aged(ts *testscript.TestScript, negated bool, args []string) {
	info, err := os.Stat(ts.MkAbs(args[0]))
	ts.Check(err)
	if info.ModTime().Equal(longAgo) == negated {
		ts.Fatalf("%s has the time %v", args[0], info.ModTime())
	}
}
