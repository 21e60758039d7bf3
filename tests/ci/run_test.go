// Package ci_test runs .ci/run over programs that only say what a real one would.
package ci_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

// standIn logs its command. If that holds $WHEN, it prints $SAY and exits with $STATUS. Otherwise one test passes.
const standIn = `#!/usr/bin/env bash
command="${0##*/} $*"
echo "$command, seed $RHO_SEED, experiment $GOEXPERIMENT" >>commands
[[ $command != *"${WHEN:-no command}"* ]] || { printf '%b\n' "$SAY"; exit "${STATUS:-0}"; }
case $command in
  "go env"*) ;;
  "go list"*) echo ./listed ;;
  linters* | nodejs*) echo "$PATH" ;;
  bazelw*) echo "//c:test    PASSED in 0.1s" ;;
  *) echo "--- PASS: TestOne (0.00s)" ;;
esac
`

type checkout string

func newCheckout(t *testing.T) checkout {
	dir := filepath.Join(t.TempDir(), "checkout")
	testenv.WriteFiles(t, dir, map[string]string{
		".ci/run":                            read(t, "../../.ci/run"),
		".ci/steps.sh":                       read(t, "../../.ci/steps.sh"),
		"bazel-testlogs/go/two/test.log":     "\x16--- PASS: TestA/part (0.00s)\n\x16--- PASS: TestA (0.00s)\n\x16--- PASS: TestB (0.00s)\n",
		"bazel-testlogs/go/mixed/test.log":   "--- PASS: TestA (0.00s)\n--- FAIL: TestB (0.00s)\n--- FAIL: TestC (0.00s)\n",
		"bazel-testlogs/go/empty/test.log":   "testing: warning: no tests to run\nPASS\n",
		"bazel-testlogs/go/skipped/test.log": "--- SKIP: TestA (0.00s)\nPASS\n",
	})
	for _, name := range strings.Fields("bin/go bazelw tests/bench/run tools/lint tools/setup/go-sdk tools/setup/host-tools tools/setup/linters tools/setup/nodejs") {
		testenv.WriteFiles(t, dir, map[string]string{name: standIn})
		if err := os.Chmod(filepath.Join(dir, name), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	return checkout(dir)
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

var lastLine = regexp.MustCompile(`\n(\d+) passed, (\d+) failed\n$`)

// run returns the output and the counts of its last line, which must agree with the status.
func (c checkout) run(t *testing.T, env []string, args ...string) (output string, passed, failed int) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), testenv.Tool(t, "bash"), append([]string{".ci/run"}, args...)...)
	cmd.Dir, cmd.Env = string(c), append(env, "PATH="+string(c)+"/bin:"+os.Getenv("PATH"))
	out, err := cmd.Output()
	counts := lastLine.FindStringSubmatch(string(out))
	if counts == nil || (err == nil) != (counts[2] == "0") {
		t.Fatalf("it ended with %v after:\n%s", err, out)
	}
	passed, _ = strconv.Atoi(counts[1])
	failed, _ = strconv.Atoi(counts[2])
	return string(out), passed, failed
}

func TestCounts(t *testing.T) {
	c := newCheckout(t)
	_, usual, _ := c.run(t, nil)
	const goStep, bazelStep = "-race", "test --keep_going //..."
	for name, step := range map[string]struct {
		when, say, status string
		passed, failed    int
	}{
		"two tests":                   {goStep, `--- PASS: TestA\n    --- PASS: TestA/part\n--- PASS: TestB`, "0", 2, 0},
		"a failure":                   {goStep, `--- PASS: TestA\n--- FAIL: TestB`, "1", 1, 1},
		"a crash":                     {goStep, `--- PASS: TestA\npanic: oh`, "2", 1, 1},
		"no tests to run":             {goStep, `ok  \tlink\t0.1s [no tests to run]`, "0", 0, 1},
		"none in one package":         {goStep, `--- PASS: TestA\nok  \tlink\t0.1s [no tests to run]`, "0", 1, 1},
		"no test files":               {goStep, `?   \tlink\t[no test files]`, "0", 0, 1},
		"only skips":                  {goStep, `--- SKIP: TestA`, "0", 0, 1},
		"no benchmark":                {"run check", "", "0", 0, 1},
		"a failed build":              {"go build", "oh", "1", 0, 1},
		"targets":                     {bazelStep, `//go:two  (cached) PASSED in 1s\n//c:test  PASSED in 1s`, "0", 3, 0},
		"a failed target, with a log": {bazelStep, `--- FAIL: TestB\n//go:mixed  FAILED in 1s\n//c:test  TIMEOUT in 60s`, "3", 1, 3},
		"a stale log":                 {bazelStep, `//go:two  FAILED TO BUILD\n//go:mixed  NO STATUS`, "1", 0, 2},
		"a target with no tests":      {bazelStep, `//go:empty  PASSED in 1s\n//c:test  PASSED in 1s`, "0", 1, 1},
		"a target that only skips":    {bazelStep, `//go:skipped  PASSED in 1s`, "0", 0, 1},
		"no target":                   {bazelStep, "", "0", 0, 1},
	} {
		output, passed, failed := c.run(t, []string{"WHEN=" + step.when, "SAY=" + step.say, "STATUS=" + step.status})
		// The step usually has one pass.
		if passed -= usual - 1; passed != step.passed || failed != step.failed {
			t.Errorf("%s: counted %d passes and %d failures, want %d and %d:\n%s", name, passed, failed, step.passed, step.failed, output)
		}
	}
}

func TestTheSeedComesFromTheCommit(t *testing.T) {
	c := newCheckout(t)
	if output, _, _ := c.run(t, nil); !strings.HasPrefix(output, "RHO_SEED=0\n") {
		t.Errorf("without git:\n%s", output)
	}
	testenv.Run(t, string(c), "git", "init", "--quiet")
	testenv.Run(t, string(c), "git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgSign=false",
		"commit", "--quiet", "--no-verify", "--allow-empty", "--message=Empty")
	number, _ := strconv.ParseUint(testenv.Run(t, string(c), "git", "rev-parse", "HEAD")[:7], 16, 64)
	seed := strconv.FormatUint(number, 10)
	if output, _, _ := c.run(t, nil); !strings.HasPrefix(output, "RHO_SEED="+seed+"\n") {
		t.Errorf("want the seed %s:\n%s", seed, output)
	}
	if commands := read(t, string(c)+"/commands"); !strings.Contains(commands, "bazelw test --keep_going //..., seed "+seed+",") {
		t.Errorf("Bazel did not get the seed %s:\n%s", seed, commands)
	}
}

func TestAFullRunHasTheSweeps(t *testing.T) {
	c := newCheckout(t)
	if output, _, failed := c.run(t, nil, "full"); failed > 0 {
		t.Fatal(output)
	}
	commands := read(t, string(c)+"/commands")
	for _, want := range []string{
		`bazelw test --keep_going //\.\.\.`, `crosslang.* -schemas 200`, `crosslang.* -cross -lint`,
		`tests/codec.*experiment jsonv2`, `-short=false .*tests/consumer`, `-race .*tests/link`,
	} {
		if !regexp.MustCompile(want).MatchString(commands) {
			t.Errorf("no command matches %s:\n%s", want, commands)
		}
	}
}
