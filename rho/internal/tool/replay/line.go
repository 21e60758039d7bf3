package replay

import (
	"net"
	"sync"
	"sync/atomic"
	"time"
)

// A line is a socket for the length of one life. Closing it leaves the socket open for the next.
type line struct {
	socket net.Conn
	// writing keeps damage from landing within a frame, and guards closed.
	writing sync.Mutex
	closed  bool
	heard   atomic.Pointer[time.Time]
}

func newLine(socket net.Conn) *line {
	_ = socket.SetDeadline(time.Time{}) // Only a closed socket fails, and so will reading it.
	l, now := &line{socket: socket}, time.Now()
	l.heard.Store(&now)
	return l
}

func (l *line) Read(data []byte) (int, error) {
	n, err := l.socket.Read(data)
	now := time.Now()
	l.heard.Store(&now)
	return n, err
}

func (l *line) Write(data []byte) (int, error) {
	l.writing.Lock()
	defer l.writing.Unlock()
	if l.closed {
		return 0, net.ErrClosed
	}
	return l.socket.Write(data)
}

func (l *line) Close() error {
	_ = l.socket.SetDeadline(time.Unix(1, 0))
	l.writing.Lock()
	defer l.writing.Unlock()
	l.closed = true
	return nil
}

// silence returns how long ago the program last sent anything.
func (l *line) silence() time.Duration { return time.Since(*l.heard.Load()) }
