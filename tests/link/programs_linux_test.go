package link_test

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"regexp"
	"syscall"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

// A process is a running program, with its two outputs on one pipe.
type process struct {
	t *testing.T
	*exec.Cmd
	output *bufio.Reader
}

func start(t *testing.T, program string, args ...string) process {
	t.Helper()
	output, input, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer input.Close()
	ctx := patient(t)
	deadline, _ := ctx.Deadline()
	_ = output.SetReadDeadline(deadline)
	t.Cleanup(func() { _ = output.Close() })
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stdout, cmd.Stderr = input, input
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	return process{t, cmd, bufio.NewReader(output)}
}

// expect reads up to a line that matches, and returns its submatches.
func (p process) expect(pattern string) []string {
	p.t.Helper()
	var passed string
	for expression := regexp.MustCompile(pattern); ; {
		line, err := p.output.ReadString('\n')
		if match := expression.FindStringSubmatch(line); match != nil {
			return match
		}
		if passed += line; err != nil {
			p.t.Fatalf("%v before %q, after:\n%s", err, pattern, passed)
		}
	}
}

// wait returns how the program ended. An emulator inherits the pipe, so its
// end shows that none was left behind.
func (p process) wait() error {
	p.t.Helper()
	if rest, err := io.ReadAll(p.output); err != nil {
		p.t.Fatalf("something still runs: %v, after:\n%s", err, rest)
	}
	return p.Wait()
}

func (p process) interrupt() {
	p.t.Helper()
	_ = p.Process.Signal(os.Interrupt)
	if err := p.wait(); err != nil {
		p.t.Errorf("after Ctrl-C: %v", err)
	}
}

func TestDemo(t *testing.T) {
	t.Parallel()
	program, firmware := testenv.Program(t, "examples/motor/demo"), "--firmware="+m0.firmware(t)

	t.Run("tour", func(t *testing.T) {
		t.Parallel()
		demo := start(t, program, firmware)
		for _, line := range []string{`0 of +0 rpm  STOPPED`, `^422 .*6000`, `^200 OK`, `3000 of +3000 rpm  STEADY`} {
			demo.expect(line)
		}
		if err := demo.wait(); err != nil {
			t.Error(err)
		}
	})
	t.Run("serve", func(t *testing.T) {
		t.Parallel()
		demo := start(t, program, firmware, "--serve")
		curl := demo.expect(`curl -d '(.*)' (http://127\.0\.0\.1:\S+)`)
		expectPost(t, curl[2], curl[1], nil, `200 {"previous_rpm":3000}`)
		demo.expect(`-500 of +-500 rpm`)
		demo.interrupt()
	})
	t.Run("killed", func(t *testing.T) {
		t.Parallel()
		demo := start(t, program, firmware, "--serve")
		demo.expect(`rpm`)
		_ = demo.Process.Signal(syscall.SIGKILL)
		_ = demo.wait()
	})
}

func TestEdgeProgram(t *testing.T) {
	t.Parallel()
	edge := start(t, testenv.Program(t, "examples/motor/edge"), "--node", m4.boot(t), "--listen", "127.0.0.1:0")
	expectPost(t, edge.expect(`Serving (\S+)`)[1]+"/SetSpeed", `{"rpm": 100}`, nil, "200 ")
	edge.expect(`100 of +100 rpm  STEADY`)
	edge.interrupt()
}
