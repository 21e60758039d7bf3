package emulate

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
)

// Test runs the board with its UART on in and out. The UART must show the texts, in order. If exits
// is set the firmware must also exit with status 0, and otherwise the last text ends the run.
func (b Board) Test(ctx context.Context, texts []string, exits bool, in io.Reader, out io.Writer) error {
	running, stop := context.WithCancel(ctx)
	defer stop()
	cmd, err := b.command(running, "-serial", "stdio")
	if err != nil {
		return err
	}
	uart := &watcher{awaited: texts, done: func() {}}
	if !exits {
		uart.done = stop
	}
	cmd.Stdin, cmd.Stdout = in, out
	if len(texts) > 0 {
		cmd.Stdout = io.MultiWriter(out, uart)
	}
	err = cmd.Run()
	switch {
	case len(uart.awaited) > 0:
		fmt.Fprintln(os.Stderr) // The UART may have stopped within a line.
		return errors.Join(fmt.Errorf("the UART did not show %q", uart.awaited[0]), err)
	case !exits:
		return nil
	case ctx.Err() != nil:
		return errors.New("the firmware did not exit; if it never does, set `exits = False` and `uart_shows`")
	}
	return err
}

// A watcher looks for texts in a stream, one after another, and calls done after the last.
type watcher struct {
	awaited []string
	done    func()
	// tail is the end of the stream, where the next text may have begun.
	tail []byte
}

func (w *watcher) Write(p []byte) (int, error) {
	stream := append(w.tail, p...)
	for ; len(w.awaited) > 0; w.awaited = w.awaited[1:] {
		_, after, found := bytes.Cut(stream, []byte(w.awaited[0]))
		if !found {
			w.tail = stream[max(0, len(stream)-len(w.awaited[0])):]
			return len(p), nil
		}
		stream = after
	}
	w.done()
	return len(p), nil
}
