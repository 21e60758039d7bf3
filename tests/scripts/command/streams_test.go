//go:build unix

package command_test

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

const (
	statusJSON  = `{"mode":1,"rpm":1200}` + "\n"
	statusFrame = "\x03\x01\x02\x01\x02\x07\x03\x01\x01\x01\x01\x05\xb0\x04\xc0\xd6\x00"
)

// running is the command at work on a stream that has no end.
type running struct {
	t      *testing.T
	cmd    *exec.Cmd
	stdin  io.Writer
	stdout io.Closer
	lines  *bufio.Reader
	stderr strings.Builder
}

func start(t *testing.T, args ...string) *running {
	t.Helper()
	return startWith(t, func(*exec.Cmd) {}, args...)
}

func startWith(t *testing.T, adjust func(*exec.Cmd), args ...string) *running {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	r := &running{t: t, cmd: exec.CommandContext(ctx, program(t), append([]string{"protocol", "--schema=testdata/schemas"}, args...)...)}
	r.cmd.Stderr = &r.stderr
	r.stdin, _ = r.cmd.StdinPipe()
	stdout, _ := r.cmd.StdoutPipe()
	r.stdout, r.lines = stdout, bufio.NewReader(stdout)
	adjust(r.cmd)
	if err := r.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	return r
}

func (r *running) expectLine(want string) {
	r.t.Helper()
	if line, err := r.lines.ReadString('\n'); err != nil || !strings.Contains(line, want) {
		r.t.Fatalf("got %q, %v; want %q", line, err, want)
	}
}

// interrupt returns what was written after the last line that was read.
func (r *running) interrupt() string {
	_ = r.cmd.Process.Signal(os.Interrupt)
	rest, _ := io.ReadAll(r.lines)
	return string(rest)
}

// expectEnd returns what went to standard error.
func (r *running) expectEnd(status int) string {
	r.t.Helper()
	if err := r.cmd.Wait(); r.cmd.ProcessState.ExitCode() != status {
		r.t.Errorf("it ended with %v, want the status %d:\n%s", err, status, &r.stderr)
	}
	return r.stderr.String()
}

func repeat(out io.Writer, text string) {
	for err := error(nil); err == nil; {
		_, err = io.WriteString(out, text)
	}
}

func peer(t *testing.T, serve func(net.Conn)) string {
	t.Helper()
	address, err := listen(t.Cleanup, serve)
	if err != nil {
		t.Fatal(err)
	}
	return address
}

func TestFiltersStreamAndEndCleanly(t *testing.T) {
	for name, c := range map[string]struct{ args, record, line string }{
		"encode":          {"encode --message Status --hex", statusJSON, "0101000000b004"},
		"decode messages": {"decode --message Status --hex --json", "0101000000b004\n", statusJSON},
		"decode frames":   {"decode --frame", statusFrame, "{mode: RUN, rpm: 1200}"},
	} {
		t.Run(name+" at Ctrl-C", func(t *testing.T) {
			r := start(t, strings.Fields(c.args)...)
			_, _ = io.WriteString(r.stdin, c.record+c.record[:5])
			r.expectLine(c.line)
			if rest := r.interrupt() + r.expectEnd(130); rest != "" {
				t.Errorf("half a record gave %q", rest)
			}
		})
		t.Run(name+" at a closed pipe", func(t *testing.T) {
			r := start(t, strings.Fields(c.args)...)
			go repeat(r.stdin, c.record)
			r.expectLine(c.line)
			_ = r.stdout.Close()
			if stderr := r.expectEnd(0); stderr != "" {
				t.Error(stderr)
			}
		})
	}
}

func TestMonitorEndsAtAClosedPipe(t *testing.T) {
	r := start(t, "monitor", peer(t, func(conn net.Conn) { repeat(conn, statusFrame) }))
	r.expectLine("bench.v1.Status")
	_ = r.stdout.Close()
	if stderr := r.expectEnd(0); !strings.Contains(stderr, " decoded, ") || strings.Contains(stderr, "rho:") {
		t.Error(stderr)
	}
}

// A board that only logs, or is heard at the wrong baud rate, may never send a delimiter.
func TestMonitorShowsWhatIsLeftAtCtrlC(t *testing.T) {
	r := start(t, "monitor", peer(t, func(conn net.Conn) {
		_, _ = io.WriteString(conn, statusFrame+"panic!\r\n")
		_, _ = io.Copy(io.Discard, conn)
	}))
	r.expectLine("bench.v1.Status")
	rest, stderr := r.interrupt(), r.expectEnd(0)
	if !strings.HasSuffix(rest, `"panic!\r\n"`+"\n") || !strings.HasSuffix(stderr, ": 1 decoded, 0 unknown or sealed, 0 not decodable, 1 dropped (8 bytes)\n") {
		t.Errorf("got %q and %q", rest, stderr)
	}
}

func TestMonitorRedials(t *testing.T) {
	r := start(t, "monitor", "--redial", peer(t, func(conn net.Conn) { _, _ = io.WriteString(conn, statusFrame) }))
	r.expectLine("bench.v1.Status")
	r.expectLine("bench.v1.Status")
	r.interrupt()
	if stderr := r.expectEnd(0); !strings.Contains(stderr, "the peer hung up; trying again") {
		t.Error(stderr)
	}
}

func TestAnInterruptedCallSaysThatItMayRun(t *testing.T) {
	sent := make(chan struct{})
	r := start(t, "call", "--timeout=1m", peer(t, func(conn net.Conn) {
		_, _ = conn.Read(make([]byte, 1))
		close(sent)
		_, _ = io.Copy(io.Discard, conn)
	}), "Sleep")
	select {
	case <-sent:
	case <-time.After(time.Minute):
	}
	r.interrupt()
	if stderr := r.expectEnd(1); !strings.Contains(stderr, "may still carry it out") {
		t.Error(stderr)
	}
}

// jam writes until the reader has stopped taking any more.
func jam(out interface {
	io.Writer
	SetWriteDeadline(time.Time) error
}, text string) {
	for begun, data := false, []byte(strings.Repeat(text, 4096)); ; begun = true {
		_ = out.SetWriteDeadline(time.Now().Add(300 * time.Millisecond))
		if n, err := out.Write(data); begun && n == 0 || err != nil && !errors.Is(err, os.ErrDeadlineExceeded) {
			return
		}
	}
}

// fullPipe returns an output that has no room, and that nobody reads.
func fullPipe(t *testing.T) *os.File {
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = r.Close(), w.Close() })
	jam(w, "x")
	return w
}

func TestCtrlCEndsACommandWhoseOutputIsBlocked(t *testing.T) {
	t.Parallel()
	var cases sync.WaitGroup
	defer cases.Wait()
	// The cases only wait, so they all run at once, however few the cores.
	run := func(name string, status int, begin func(t *testing.T) *running) {
		cases.Add(1)
		go func() {
			defer cases.Done()
			t.Run(name, func(t *testing.T) {
				r := begin(t)
				_ = r.cmd.Process.Signal(os.Interrupt)
				r.expectEnd(status)
			})
		}()
	}
	for args, record := range map[string]string{"encode --message Status --hex": statusJSON, "decode --frame": statusFrame} {
		run(args, 130, func(t *testing.T) *running {
			in, feed, err := os.Pipe()
			if err != nil {
				t.Fatal(err)
			}
			t.Cleanup(func() { _, _ = in.Close(), feed.Close() })
			r := startWith(t, func(cmd *exec.Cmd) { cmd.Stdin = in }, strings.Fields(args)...)
			_, _ = io.WriteString(feed, record)
			r.expectLine("")
			jam(feed, record)
			return r
		})
	}
	// flood returns once the monitor has stopped reading from its peer.
	flood := func(t *testing.T, adjust func(*exec.Cmd), args ...string) *running {
		jammed := make(chan struct{})
		r := startWith(t, adjust, append(args, "monitor", peer(t, func(conn net.Conn) {
			jam(conn, statusFrame)
			close(jammed)
			<-t.Context().Done()
		}))...)
		<-jammed
		return r
	}
	run("monitor", 0, func(t *testing.T) *running { return flood(t, func(*exec.Cmd) {}) })
	run("monitor, with standard error", 0, func(t *testing.T) *running {
		return flood(t, func(cmd *exec.Cmd) { cmd.Stderr = cmd.Stdout })
	})
	run("monitor, with its record", 0, func(t *testing.T) *running {
		fifo := filepath.Join(t.TempDir(), "record")
		if err := syscall.Mkfifo(fifo, 0o600); err != nil {
			t.Fatal(err)
		}
		unread, err := os.OpenFile(fifo, os.O_RDONLY|syscall.O_NONBLOCK, 0)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = unread.Close() })
		return flood(t, func(cmd *exec.Cmd) { cmd.Stdout = io.Discard }, "--record="+fifo)
	})
	run("call, with its last error", 130, func(t *testing.T) *running {
		sent, stderr := make(chan struct{}), fullPipe(t)
		r := startWith(t, func(cmd *exec.Cmd) { cmd.Stderr = stderr }, "call", "--timeout=1m", peer(t, func(conn net.Conn) {
			_, _ = conn.Read(make([]byte, 1))
			close(sent)
			<-t.Context().Done()
		}), "Sleep")
		<-sent
		return r
	})
}

func TestEndlessJSONIsRefusedAtALimit(t *testing.T) {
	for _, args := range []string{"encode --message MoveRequest --hex", "call no-such-port Move -"} {
		r := start(t, strings.Fields(args)...)
		go func() {
			_, _ = io.WriteString(r.stdin, `{"steps": "`)
			_, _ = io.WriteString(r.stdin, strings.Repeat("x", 8<<20))
		}()
		if stderr := r.expectEnd(1); !strings.Contains(stderr, "bytes, which is the limit for one bench.v1.MoveRequest") {
			t.Errorf("%s: %.200s", args, stderr)
		}
	}
}
