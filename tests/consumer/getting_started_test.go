//go:build e2e

package consumer

import (
	"bufio"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/tests/consumer/workspace"
)

// block matches a fenced block, and the name of a file if the text before it ends in "`NAME`:".
var block = regexp.MustCompile("(?s)(?:`([^`\n]+)`:\n\n)?```(\\w+)\n(.*?)```\n")

// TestGettingStarted follows the page: it writes the named blocks, runs those
// marked sh, and looks for those marked text in the output of the commands before.
// One marked console is a command that stays up, and the address that it prints.
// rules_rho comes from a local git URL.
func TestGettingStarted(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(workspace.Root(), "docs/getting-started.md"))
	if err != nil {
		t.Fatal(err)
	}
	source, commit := snapshot(t)
	local := strings.NewReplacer("https://github.com/rules-rho/rules_rho.git", "file://"+source, `"COMMIT"`, `"`+commit+`"`)
	w := workspace.New(t, nil)
	w.Env = []string{"BROWSER=true", "PYTHON=" + testenv.OldestPython.Tool(t, "python3")}
	const python = `python3() { "$PYTHON" "$@"; }` + "\n"
	var output, address string
	outputs := 0
	for _, match := range block.FindAllStringSubmatch(string(page), -1) {
		switch file, language, text := match[1], match[2], match[3]; {
		case language == "sh":
			output = testenv.Output(t, w.Shell(python+text))
		case language == "console":
			command, promised, _ := strings.Cut(strings.TrimPrefix(text, "$ "), "\n")
			address = leaveRunning(t, w.Shell(command))
			begins, ends, _ := strings.Cut(strings.TrimSpace(promised), "…")
			if !strings.HasPrefix(address, begins) || !strings.HasSuffix(address, ends) {
				t.Fatalf("the page promises\n%sbut the command printed\n%s", promised, address)
			}
		case language == "text":
			outputs++
			if !strings.Contains(output, text) {
				t.Errorf("the page promises\n%sbut the commands printed\n%s", text, output)
			}
		case file != "":
			w.Write(t, file, local.Replace(text))
		default:
			t.Fatalf("this block is no file, command or output:\n%s", text)
		}
	}
	if outputs == 0 {
		t.Error("the page shows no output, so nothing was checked")
	}
	awaitInConsole(t, address, "pump.v1.Tank")
}

// leaveRunning starts a command as in a terminal of its own, and returns its first line. It gets Ctrl-C when the test ends.
func leaveRunning(t *testing.T, cmd *exec.Cmd) string {
	var stderr strings.Builder
	cmd.Stderr, cmd.SysProcAttr = &stderr, &syscall.SysProcAttr{Setpgid: true}
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGINT) // It may have ended.
		_ = cmd.Wait()
		if t.Failed() {
			t.Logf("%s:\n%s", cmd, &stderr)
		}
	})
	line, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		t.Fatalf("%s printed %q: %v", cmd, line, err)
	}
	return strings.TrimSpace(line)
}

// awaitInConsole waits until the console has heard a message, whose name it can only have from the node.
func awaitInConsole(t *testing.T, address, message string) {
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(100 * time.Millisecond) {
		response, err := http.Get(address + "api/state")
		if err != nil {
			t.Fatal(err)
		}
		state, err := io.ReadAll(response.Body)
		response.Body.Close()
		if strings.Contains(string(state), `"name":"`+message+`"`) {
			return
		}
		if err != nil || time.Now().After(deadline) {
			t.Fatalf("the console has not heard %s: %v\n%s", message, err, state)
		}
	}
}
