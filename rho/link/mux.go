package link

import (
	"context"
	"io"
	"iter"
	"slices"
	"sync"

	"github.com/rules-rho/rules_rho/rho/internal/shape"
)

// maxServing bounds the goroutines that one peer can make us start.
const maxServing = 256

// A Handler turns the wire bytes of a request into those of its response. A
// [*CallError] reaches the caller as it is, and any other error as
// [CodeFail]. The context ends when the stream does, and on a channel once the
// answer can no longer be sent.
type Handler func(ctx context.Context, request []byte) ([]byte, error)

// A Mux answers the peer's calls, on every [Conn] whose [Options] name it.
// Each call runs on its own goroutine. One that nothing handles fails with
// [CodeNotFound], and one beyond 256 at once on a link with [CodeBusy]. A
// request with the tx_id 0 is not run, and counts in [Stats.Unmatched].
//
// The methods that take a layout are for generated code, whose Serve functions
// call them. See [WithLayout]; it may be nil.
//
// The zero value is ready to use, and it is safe for concurrent use.
type Mux struct {
	mu        sync.RWMutex
	routes    map[uint16]route
	responses map[uint16]bool
	layouts   []*string
	sources   []eventSource
	// sourceAdded is closed, and dropped, when sources grows.
	sourceAdded chan struct{}
}

type route struct {
	responseID uint16
	layout     layoutValue
	// use is Serve, or Upload or Download for a handler that needs data.
	use     shape.Use
	handler func(ctx context.Context, request []byte, data io.ReadWriter) ([]byte, error)
}

type eventSource struct {
	layout  layoutValue
	samples func(ctx context.Context) iter.Seq2[[]byte, error]
}

// Handle serves the requests with the given id, in place of any earlier handler.
func (m *Mux) Handle(requestID, responseID uint16, handler Handler) {
	m.HandleCall(nil, "", requestID, responseID, handler)
}

// HandleCall is Handle with a layout, which a host compares with that of the node that calls.
func (m *Mux) HandleCall(
	layout *string, name string, requestID, responseID uint16, handler func(ctx context.Context, request []byte) ([]byte, error),
) {
	r := route{responseID: responseID, layout: layoutValue{layout, name, requestID}, use: shape.Serve}
	if handler != nil {
		r.handler = func(ctx context.Context, request []byte, _ io.ReadWriter) ([]byte, error) {
			return handler(ctx, request)
		}
	}
	m.add(r)
}

// HandleUpload serves an upload, on a Conn that plays a channel's node. Reading
// data gives [io.EOF] only once the whole has passed its check.
func (m *Mux) HandleUpload(
	layout *string, name string, requestID, responseID uint16, handler func(ctx context.Context, request []byte, data io.Reader) ([]byte, error),
) {
	m.add(route{responseID, layoutValue{layout, name, requestID}, shape.Upload, func(ctx context.Context, request []byte, data io.ReadWriter) ([]byte, error) {
		return handler(ctx, request, data)
	}})
}

// HandleDownload serves a download, likewise.
func (m *Mux) HandleDownload(
	layout *string, name string, requestID, responseID uint16, handler func(ctx context.Context, request []byte, data io.Writer) ([]byte, error),
) {
	m.add(route{responseID, layoutValue{layout, name, requestID}, shape.Download, func(ctx context.Context, request []byte, data io.ReadWriter) ([]byte, error) {
		return handler(ctx, request, data)
	}})
}

// HandleEvent publishes what source yields. It is run anew for each stream of
// each Conn, under a context that ends with that stream.
func (m *Mux) HandleEvent(layout *string, name string, msgID uint16, source func(ctx context.Context) iter.Seq2[[]byte, error]) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.addLayout(layout)
	m.sources = append(m.sources, eventSource{layoutValue{layout, name, msgID}, source})
	if m.sourceAdded != nil {
		close(m.sourceAdded)
		m.sourceAdded = nil
	}
}

func (m *Mux) add(r route) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.routes == nil {
		m.routes, m.responses = map[uint16]route{}, map[uint16]bool{}
	}
	m.addLayout(r.layout.Layout)
	m.routes[r.layout.ID] = r
	m.responses[r.responseID] = true
}

func (m *Mux) addLayout(layout *string) {
	if layout != nil && !slices.Contains(m.layouts, layout) {
		m.layouts = append(m.layouts, layout)
	}
}

// lookup returns the route of an id, and whether that is the id of a response. A nil Mux knows none.
func (m *Mux) lookup(msgID uint16) (r route, isResponse bool) {
	if m == nil {
		return route{}, false
	}
	m.mu.RLock()
	defer m.mu.RUnlock()
	return m.routes[msgID], m.responses[msgID]
}

// description is what a node that is played with this Mux says of itself.
func (m *Mux) description() (description []byte) {
	if m == nil {
		return nil
	}
	m.mu.RLock()
	defer m.mu.RUnlock()
	for _, layout := range m.layouts {
		description = append(description, *layout...)
	}
	return description
}

// sourcesFrom returns the sources after the first few, and a channel that is closed when there are more.
func (m *Mux) sourcesFrom(first int) ([]eventSource, <-chan struct{}) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.sourceAdded == nil {
		m.sourceAdded = make(chan struct{})
	}
	return m.sources[first:], m.sourceAdded
}
