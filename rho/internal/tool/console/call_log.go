package console

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
)

const (
	// mostCalls are remembered, and at most half of them may be waiting.
	mostCalls = 50
	waiting   = "waiting"
)

// callStatus is described for the page in page/api.js.
type callStatus struct {
	ID      int    `json:"id"`
	T       int64  `json:"t"`
	Name    string `json:"name"`
	Edition int    `json:"edition"`
	JSON    string `json:"json"`
	Request []byte `json:"request"`
	Answer  []byte `json:"answer"`
	State   string `json:"state"`
	Error   string `json:"error"`
	Took    int64  `json:"took"`
	Moved   int64  `json:"moved"`
	Size    int64  `json:"size"`
}

// A loggedCall is changed only under its log's lock.
type loggedCall struct {
	callStatus
	isTransfer bool
	cancel     context.CancelFunc
	// saved is the temporary file that holds a download.
	saved string
}

// A callLog is the history of calls. It is the server's, so that a reload loses neither it nor a call under way.
type callLog struct {
	mu      sync.Mutex
	calls   []*loggedCall
	made    int
	changes int
	closed  bool
}

func (l *callLog) add(call *loggedCall) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	waits := 0
	for _, other := range l.calls {
		if other.State != waiting {
			continue
		}
		// A browser has few connections, and uploads that waited their turn would use up those that a Stop needs.
		if waits++; other.isTransfer && call.isTransfer {
			return errors.New("another transfer is under way")
		}
	}
	if l.closed {
		return errors.New("the port has been closed")
	} else if waits >= mostCalls/2 {
		return fmt.Errorf("%d calls are waiting already", waits)
	}
	if len(l.calls) == mostCalls {
		oldest := slices.IndexFunc(l.calls, func(c *loggedCall) bool { return c.State != waiting })
		l.calls[oldest].discard()
		l.calls = slices.Delete(l.calls, oldest, oldest+1)
	}
	l.made, l.changes = l.made+1, l.changes+1
	call.ID, call.State, l.calls = l.made, waiting, append(l.calls, call)
	return nil
}

func (c *loggedCall) discard() {
	if c.saved != "" {
		_ = os.Remove(c.saved)
	}
}

// change runs an edit of a call.
func (l *callLog) change(edit func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	edit()
	l.changes++
}

// find returns a copy.
func (l *callLog) find(id int64) (loggedCall, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, call := range l.calls {
		if int64(call.ID) == id {
			return *call, nil
		}
	}
	return loggedCall{}, errors.New("that call is no longer in the history")
}

func (l *callLog) list() (calls []callStatus, changes int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	calls = []callStatus{}
	for _, call := range l.calls {
		calls = append(calls, call.callStatus)
	}
	return calls, l.changes
}

func (l *callLog) close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.closed = true
	for _, call := range l.calls {
		call.discard()
	}
}
