// Package console shows a link or a capture in a browser.
//
// The server holds the link and its history (package history), and the page (folder page) holds next to nothing: it asks for the
// state some ten times a second, and for the buckets of each plot that it lacks. So a slow page loses no frame, and a reload no past.
// The page reads payloads itself, by the offsets of package catalog. Requests go the other way as JSON, which package dynamic checks.
package console

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"sync"
	"time"

	"github.com/rules-rho/rules_rho/rho/internal/tool/capture"
	"github.com/rules-rho/rules_rho/rho/internal/tool/console/history"
	"github.com/rules-rho/rules_rho/rho/internal/tool/traffic"
)

const (
	// usualAddress is tried first, since a browser keeps the page's arrangement by its port.
	usualAddress = "127.0.0.1:7460"
	// memory is how many bytes of frames are kept in memory.
	memory = 64 << 20
)

// Options says what a Console shows, and how.
type Options struct {
	// Peer has the address of a node or the path of a capture. With neither, the page offers the serial ports.
	Peer traffic.Peer
	// Schema is the user's, or nil.
	Schema *capture.Schema
	// Listen is a loopback host and a port, or "" for the usual ones.
	Listen string
	// ReadOnly refuses whatever would send a call or an event.
	ReadOnly bool
	// Timeout bounds a call that is no transfer.
	Timeout time.Duration
	// RecordDir is where recordings go.
	RecordDir string
	// Ports lists the serial ports that the page may choose from.
	Ports func() []Port
}

// A Console is a server of the page.
type Console struct {
	options  Options
	listener net.Listener
	token    string

	mu      sync.Mutex
	session *session
}

// A session is the time for which the console shows one port or capture, or none.
type session struct {
	number  int
	history *history.History
	source  source
	// node is the source again if that is a link, and otherwise nil.
	node *node
}

// A source feeds a history.
type source interface {
	status() sourceStatus
	close()
}

type sourceStatus struct {
	// Kind is "none", "live" or "capture", and State is "up" or "down" for a link, and "loading" or "ended" for a capture.
	Kind          string  `json:"kind"`
	Address       string  `json:"address"`
	State         string  `json:"state"`
	Cause         string  `json:"cause"`
	Baud          int     `json:"baud"`
	Progress      float64 `json:"progress"`
	SchemaProblem string  `json:"schemaProblem"`
	Chosen        bool    `json:"chosen"`
	// Heard is set once any byte has arrived. Unfinished is text that no zero has ended, so that it is in no record yet.
	Heard      bool   `json:"heard"`
	Unfinished []byte `json:"unfinished"`
}

type noSource struct{}

func (noSource) status() sourceStatus { return sourceStatus{Kind: "none", State: "ended"} }
func (noSource) close()               {}

// Open listens, and opens the link or the capture. A node that is away is waited for.
func Open(ctx context.Context, options Options) (*Console, error) {
	listener, err := listen(options.Listen)
	if err != nil {
		return nil, err
	}
	c := &Console{options: options, listener: listener, token: rand.Text()}
	if c.session, err = c.begin(ctx, 1, options.Peer.Address); err != nil {
		_ = listener.Close()
		return nil, err
	}
	return c, nil
}

// ErrNotLoopback refuses to put the page where others could reach it.
var ErrNotLoopback = errors.New("the console listens on loopback only, as in 127.0.0.1:7460; from another machine, use ssh -L")

func listen(address string) (net.Listener, error) {
	if address == "" {
		if listener, err := net.Listen("tcp", usualAddress); err == nil {
			return listener, nil
		}
		address = ":0"
	}
	host, port, err := net.SplitHostPort(address)
	if host == "" || host == "localhost" {
		host = "127.0.0.1"
	}
	if err != nil || !net.ParseIP(host).IsLoopback() {
		return nil, fmt.Errorf("%s: %w", address, ErrNotLoopback)
	}
	return net.Listen("tcp", net.JoinHostPort(host, port))
}

// URL returns the address of the page, with its token.
func (c *Console) URL() string { return fmt.Sprintf("http://%s/%s/", c.listener.Addr(), c.token) }

// Serve answers until ctx ends, and then closes the link. The error is the server's, or that of a recording under way.
func (c *Console) Serve(ctx context.Context) error {
	server := &http.Server{Handler: c.guard(c.routes()), ReadHeaderTimeout: time.Minute}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	err := server.Serve(c.listener)
	if errors.Is(err, http.ErrServerClosed) {
		err = nil
	}
	return cmp.Or(err, c.current().end())
}

func (c *Console) current() *session {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.session
}

func (c *Console) begin(ctx context.Context, number int, address string) (*session, error) {
	info, err := os.Stat(address)
	isCapture := err == nil && info.Mode().IsRegular() || capture.IsName(address)
	s := &session{number: number, source: noSource{}}
	s.history = history.New(history.Options{Live: !isCapture, Memory: memory, Given: c.options.Schema})
	switch err = nil; {
	case isCapture:
		s.source, err = openCapture(address, c.options.Schema, s.history)
	case address != "":
		options := c.options
		options.Peer.Address = address
		s.node, err = dial(ctx, options, s.history)
		s.source = s.node
	}
	return s, err
}

// change ends the session, and begins one on another port, or on none.
func (c *Console) change(ctx context.Context, address string) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if address != "" && c.session.node != nil {
		return errors.New("a port is open already")
	}
	next, err := c.begin(ctx, c.session.number+1, address)
	if err != nil {
		return err
	}
	err, c.session = c.session.end(), next
	return err
}

func (s *session) end() error {
	s.source.close()
	s.history.Close()
	if s.node == nil {
		return nil
	}
	return s.node.recorder.stop()
}
