//go:build ignore

package support

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"time"
)

// rhoGrace is how long a read or write may still block once its call has ended.
const rhoGrace = 500 * time.Millisecond

// rhoDeadline applies a server's timeout to each read or each write of a request, since a stream
// may last far longer. It also ends one that is blocked when the request's context ends.
type rhoDeadline struct {
	ctx     context.Context
	timeout time.Duration
	// set fails where middleware hides the connection, and the server's own deadline then stands.
	set     func(time.Time) error
	unwatch func() bool

	mu                  sync.Mutex
	busy, armed, closed bool
}

// rhoLift takes over from the server's deadline. Close the result before the handler returns.
func rhoLift(r *http.Request, set func(time.Time) error, timeout func(*http.Server) time.Duration) *rhoDeadline {
	d := &rhoDeadline{ctx: r.Context(), set: set}
	if server, ok := d.ctx.Value(http.ServerContextKey).(*http.Server); ok {
		d.timeout = timeout(server)
	}
	_ = set(time.Time{})
	d.unwatch = context.AfterFunc(d.ctx, func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.update()
	})
	return d
}

func rhoLiftWriting(w http.ResponseWriter, r *http.Request) *rhoDeadline {
	return rhoLift(r, http.NewResponseController(w).SetWriteDeadline, func(s *http.Server) time.Duration { return s.WriteTimeout })
}

// setBusy marks the start and the end of a read or write. Between them there
// is no deadline, as HTTP/2 would end even an idle stream at one.
func (d *rhoDeadline) setBusy(busy bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.busy = busy
	d.update()
}

func (d *rhoDeadline) update() {
	timeout := d.timeout
	if d.ctx.Err() != nil {
		timeout = rhoGrace
	}
	switch {
	case d.closed:
	case d.busy && timeout > 0:
		_, d.armed = d.set(time.Now().Add(timeout)), true
	case d.armed:
		_, d.armed = d.set(time.Time{}), false
	}
}

// close gives what the server has left to do the time given, or no limit if that is 0.
func (d *rhoDeadline) close(left time.Duration) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.unwatch()
	if left > 0 && !d.closed {
		_ = d.set(time.Now().Add(left))
	}
	d.closed = true
}

func rhoAccepts(r *http.Request, mediaType string) bool {
	for _, accepted := range strings.Split(strings.Join(r.Header.Values("Accept"), ","), ",") {
		if rhoIsType(accepted, mediaType) {
			return true
		}
	}
	return false
}
