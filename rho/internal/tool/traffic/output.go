package traffic

import (
	"context"
	"io"
	"time"
)

// outputPatience is how long, in all, an output may hold a command up after Ctrl-C.
const outputPatience = time.Second

// Abandonable returns a writer to out that cannot stay blocked once ctx has
// ended. It then waits a little, so that a reader who is there gets whole
// records, and after that every write fails with ctx's error.
func Abandonable(ctx context.Context, out io.Writer) io.Writer {
	return &abandonable{ctx: ctx, out: out, patience: outputPatience, results: make(chan written, 1)}
}

type abandonable struct {
	ctx       context.Context
	out       io.Writer
	patience  time.Duration
	abandoned bool
	// data is a copy, as a write that is left behind outlasts its caller's bytes.
	data    []byte
	results chan written
}

type written struct {
	n   int
	err error
}

func (a *abandonable) Write(data []byte) (int, error) {
	if a.abandoned {
		return 0, a.ctx.Err()
	}
	// Nothing interrupts a write to standard output, so that has a goroutine.
	a.data = append(a.data[:0], data...)
	go func() {
		n, err := a.out.Write(a.data)
		a.results <- written{n, err}
	}()
	select {
	case result := <-a.results:
		return result.n, result.err
	case <-a.ctx.Done():
	}
	began := time.Now()
	select {
	case result := <-a.results:
		a.patience -= time.Since(began)
		return result.n, result.err
	case <-time.After(a.patience):
		a.abandoned = true
		return 0, a.ctx.Err()
	}
}
