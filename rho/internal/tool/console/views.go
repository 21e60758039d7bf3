package console

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/tool/console/history"
)

// Limits on one answer, far above what the page asks for.
const (
	mostBuckets = 20_000
	mostFields  = 256
	mostFrames  = 1000
	mostSeconds = 3600
)

// state is described for the page in page/api.js.
type state struct {
	history.Status
	Session   int              `json:"session"`
	ReadOnly  bool             `json:"readOnly"`
	Source    sourceStatus     `json:"source"`
	Latest    []history.Frame  `json:"latest"`
	Recording *recordingStatus `json:"recording"`
	// Revision stands for the two lists, which are left out if the page has them.
	Revision string           `json:"revision"`
	Calls    []callStatus     `json:"calls,omitzero"`
	Notices  []history.Notice `json:"notices,omitzero"`
}

func (r *request) moment() int64 { return max(0, r.integer("at", math.MaxInt64)) }

func (c *Console) state(r *request) (any, error) {
	s := state{Session: r.number, ReadOnly: c.options.ReadOnly, Source: r.source.status(), Status: r.history.Status(r.moment())}
	s.Source.SchemaProblem, s.Source.Chosen = s.SchemaProblem, r.node != nil && c.options.Peer.Address == ""
	calls, changes := []callStatus{}, 0
	if r.node != nil {
		calls, changes = r.node.calls.list()
		s.Recording = r.node.recorder.status()
	}
	if s.Revision = fmt.Sprint(r.number, ".", s.Told, ".", changes); s.Revision != r.query.Get("revision") {
		s.Calls, s.Notices = calls, r.history.Notices()
	}
	since := r.integer("since", 0)
	if r.integer("session", 0) != int64(r.number) {
		since = 0
	}
	var err error
	s.Latest, err = r.history.Latest(r.moment(), uint64(since))
	return s, err
}

func catalogOf(r *request) (any, error) {
	if found := r.history.Catalog(int(r.integer("edition", 0))); found != nil {
		return found, nil
	}
	return nil, errors.New("there is no such edition")
}

func series(r *request) (any, error) {
	q := history.SeriesQuery{From: max(0, r.integer("from", 0)), To: r.integer("to", 0), Width: r.integer("width", 0), Edition: int(r.integer("edition", 0))}
	for field := range strings.SplitSeq(r.query.Get("fields"), ",") {
		message, path, _ := strings.Cut(field, "/")
		q.Fields = append(q.Fields, history.Field{Message: message, Path: path})
	}
	if q.To = max(q.To, q.From); q.Width <= 0 || (q.To-q.From)/q.Width > mostBuckets || len(q.Fields) > mostFields {
		return nil, fmt.Errorf("ask for up to %d buckets of up to %d fields", mostBuckets, mostFields)
	}
	return r.history.Series(r.Context(), q)
}

func frames(r *request) (any, error) {
	found, next, err := r.history.Frames(r.Context(), history.Filter{
		Text: r.query.Get("text"), Kind: r.query.Get("kind"), Way: r.query.Get("way"), At: r.moment(),
		Since: uint64(r.integer("since", 0)), Before: uint64(r.integer("before", math.MaxInt64)),
		Limit: int(min(max(1, r.integer("limit", mostFrames)), mostFrames)),
	})
	return map[string]any{"frames": found, "next": next}, err
}

func seconds(r *request) (any, error) {
	return r.history.Seconds(r.moment(), int(min(max(0, r.integer("limit", mostSeconds)), mostSeconds))), nil
}
