package console

import (
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/rules-rho/rules_rho/rho/internal/tool/capture"
	"github.com/rules-rho/rules_rho/rho/internal/tool/console/history"
)

// A captureFile is a source that is read once, while the page already shows its beginning.
type captureFile struct {
	file *os.File
	size int64
	done chan struct{}

	mu    sync.Mutex
	ended bool
	cause string
}

func openCapture(path string, given *capture.Schema, into *history.History) (*captureFile, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	records := capture.NewReader(file)
	first, err := records.Next()
	if err != nil && !errors.Is(err, io.EOF) {
		_ = file.Close()
		if errors.Is(err, capture.ErrNotCapture) {
			return nil, fmt.Errorf(`%s: %w; "monitor --record FILE.pcapng" makes one, and "decode --frame" reads raw bytes`, path, err)
		}
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	c := &captureFile{file: file, done: make(chan struct{})}
	if info, err := file.Stat(); err == nil {
		c.size = info.Size()
	}
	go func() {
		defer close(c.done)
		override := overrider{given: given}
		for r := first; err == nil; {
			if err = into.Add(override.apply(r)); err == nil {
				r, err = records.Next()
			}
		}
		// No description will come now, for the records that wait for one.
		into.Release(time.Unix(1<<40, 0))
		c.finish(err, records.WasCut())
	}()
	return c, nil
}

func (c *captureFile) finish(err error, wasCut bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ended = true; !errors.Is(err, io.EOF) {
		c.cause = "the capture could be read only this far: " + err.Error()
	} else if wasCut {
		c.cause = "the capture was cut off, and is shown up to its last whole frame"
	}
}

func (c *captureFile) status() sourceStatus {
	c.mu.Lock()
	defer c.mu.Unlock()
	status := sourceStatus{Kind: "capture", Address: c.file.Name(), State: "ended", Cause: c.cause, Progress: 1}
	if !c.ended {
		read, _ := c.file.Seek(0, io.SeekCurrent)
		status.State, status.Progress = "loading", float64(read)/float64(max(c.size, read, 1))
	}
	return status
}

func (c *captureFile) close() {
	_ = c.file.Close()
	<-c.done
}

// An overrider puts the user's schema in place of the recorded one, and keeps what the node said of itself.
type overrider struct {
	given, joined *capture.Schema
}

func (o *overrider) apply(r capture.Record) capture.Record {
	if o.given == nil {
		return r
	}
	if description := r.Schema.Description(); description == nil {
		o.joined = o.given
	} else if string(description) != string(o.joined.Description()) {
		o.joined = o.given.With(description)
	}
	r.Schema = o.joined
	return r
}
