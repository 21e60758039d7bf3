package cnode

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"os/exec"
	"sync"
	"testing"
)

// A Program is the path of a node whose UART is its standard input and output.
type Program string

// Start boots the node, and returns its line. Closing that, or the end of the test, cuts the node's power.
// The test fails if the node exits with a failure.
func (p Program) Start(t testing.TB, args ...string) io.ReadWriteCloser {
	t.Helper()
	ours, theirs := net.Pipe()
	var running sync.WaitGroup
	running.Add(1)
	go func() {
		defer running.Done()
		p.run(t, theirs, args)
	}()
	t.Cleanup(running.Wait)
	return ours
}

// Listen returns an address, tcp://127.0.0.1:port, at which each connection boots a node of its own, as Start does.
func (p Program) Listen(t testing.TB, args ...string) string {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	var running sync.WaitGroup
	running.Add(1)
	go func() {
		defer running.Done()
		for {
			line, err := listener.Accept()
			if err != nil {
				return
			}
			running.Add(1)
			go func() {
				defer running.Done()
				p.run(t, line, args)
			}()
		}
	}()
	t.Cleanup(func() {
		_ = listener.Close()
		running.Wait()
	})
	return "tcp://" + listener.Addr().String()
}

func (p Program) run(t testing.TB, line net.Conn, args []string) {
	ctx, powerOff := context.WithCancel(t.Context())
	defer powerOff()
	context.AfterFunc(ctx, func() { _ = line.Close() })
	var complaints bytes.Buffer
	cmd := exec.CommandContext(ctx, string(p), args...)
	cmd.Stdout, cmd.Stderr = line, &complaints
	input, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		if ctx.Err() == nil {
			t.Error(err)
		}
		return
	}
	go func() {
		// A write fails once the node has exited, which Wait reports.
		if _, err := io.Copy(input, line); err == nil || errors.As(err, new(*net.OpError)) {
			powerOff()
		}
	}()
	// A node whose power was cut ends by a signal, and says nothing. A failed assertion or a sanitizer does.
	if err := cmd.Wait(); err != nil && (complaints.Len() > 0 || cmd.ProcessState.ExitCode() > 0) {
		t.Errorf("the node ended with %v\n%s", err, &complaints)
	}
}
