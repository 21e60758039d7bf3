package output

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// heldSignals puts off the signals that end a process, while it has files to clear away.
type heldSignals chan os.Signal

func holdSignals() heldSignals {
	held := make(heldSignals, 1)
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(s) {
			signal.Notify(held, s)
		}
	}
	return held
}

func (h heldSignals) arrived() bool { return len(h) > 0 }

// release lets a signal that has arrived end the process, so that a shell's loop
// stops too. Where it cannot, as on Windows, it returns context.Canceled.
func (h heldSignals) release() error {
	signal.Stop(h)
	if !h.arrived() {
		return nil
	}
	if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(<-h) == nil {
		time.Sleep(time.Second) // Another thread may be the one to take it.
	}
	return context.Canceled
}
