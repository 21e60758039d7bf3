package console

import (
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"mime"
	"net/http"
	"net/url"
	"path"
	"strconv"
)

//go:embed page/*.html page/*.css page/*.js page/*.svg
var page embed.FS

// contentTypes is fixed, since the system's own table may give a module a type that browsers refuse.
var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8", ".css": "text/css; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".svg": "image/svg+xml",
}

// A request is one of the page's, with the session that it is about.
type request struct {
	*http.Request
	*session
	query url.Values
	// mistake is the first parameter that was no number.
	mistake error
}

// integer returns a parameter, or else what stands for a missing one.
func (r *request) integer(name string, missing int64) int64 {
	if !r.query.Has(name) {
		return missing
	}
	n, err := strconv.ParseInt(r.query.Get(name), 10, 64)
	if err != nil && r.mistake == nil {
		r.mistake = fmt.Errorf("%s is no whole number", name)
	}
	return n
}

// A file is an answer that is saved under a name, in place of JSON.
type file struct{ path, name string }

type handler func(*request) (any, error)

var errReadOnly = errors.New("the console was started with --read-only")

func (c *Console) routes() http.Handler {
	mux := http.NewServeMux()
	for pattern, handle := range map[string]handler{
		"GET /api/state":   c.state,
		"GET /api/catalog": catalogOf,
		"GET /api/series":  series,
		"GET /api/traffic": frames,
		"GET /api/seconds": seconds,

		"POST /api/call":    c.sending(onNode((*node).call)),
		"POST /api/upload":  c.sending(onNode((*node).upload)),
		"POST /api/cancel":  c.sending(onNode((*node).cancel)),
		"GET /api/download": onNode((*node).download),

		"POST /api/record":         onNode(func(n *node, _ *request) (any, error) { return nil, n.recorder.start() }),
		"POST /api/stop-recording": onNode(func(n *node, _ *request) (any, error) { return nil, n.recorder.stop() }),
		"GET /api/recording":       onNode(func(n *node, _ *request) (any, error) { return n.recorder.finished() }),

		"GET /api/ports":       c.choosing(func(*request) (any, error) { return append([]Port{}, c.options.Ports()...), nil }),
		"POST /api/connect":    c.choosing(c.connect),
		"POST /api/disconnect": c.choosing(func(r *request) (any, error) { return nil, c.change(r.Context(), "") }),
	} {
		mux.Handle(pattern, c.answer(handle))
	}
	mux.HandleFunc("GET /{$}", servePage)
	mux.HandleFunc("GET /{file}", servePage)
	return mux
}

func servePage(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("file")
	if name == "" {
		name = "index.html"
	}
	data, err := fs.ReadFile(page, "page/"+name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", contentTypes[path.Ext(name)])
	_, _ = w.Write(data)
}

func (c *Console) answer(handle handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		asked := &request{Request: r, session: c.current(), query: r.URL.Query()}
		answer, err := handle(asked)
		if asked.mistake != nil {
			err = asked.mistake
		}
		switch saved, isFile := answer.(file); {
		case errors.Is(err, errReadOnly):
			http.Error(w, err.Error(), http.StatusForbidden)
		case err != nil:
			http.Error(w, err.Error(), http.StatusBadRequest)
		case isFile:
			w.Header().Set("Content-Type", "application/octet-stream")
			w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": saved.name}))
			http.ServeFile(w, r, saved.path)
		default:
			w.Header().Set("Content-Type", "application/json")
			_ = json.NewEncoder(w).Encode(answer)
		}
	}
}

// sending marks a route that makes the host send something.
func (c *Console) sending(handle handler) handler {
	if c.options.ReadOnly {
		return func(*request) (any, error) { return nil, errReadOnly }
	}
	return handle
}

// choosing marks a route for a console that was given no address.
func (c *Console) choosing(handle handler) handler {
	if c.options.Peer.Address != "" {
		return func(*request) (any, error) {
			return nil, errors.New("the console was started with an address, and keeps to it")
		}
	}
	return handle
}

func onNode(handle func(*node, *request) (any, error)) handler {
	return func(r *request) (any, error) {
		if r.node == nil {
			return nil, errors.New("there is no node")
		}
		return handle(r.node, r)
	}
}
