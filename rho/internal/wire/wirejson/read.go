package wirejson

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// rhoReader turns JSON into wire bytes.
type rhoReader struct {
	tokens rhoScanner
	// path leads to the value being read, as in: Path .points [3].
	path []string
}

// rhoJSONError is also ErrJSON.
type rhoJSONError struct{ error }

func (e rhoJSONError) Unwrap() []error { return []error{e.error, ErrJSON} }

// parseJSON returns the wire bytes of one JSON value.
func (s *rhoShape) parseJSON(text []byte) ([]byte, error) {
	r := rhoReader{tokens: rhoScanner{text: bytes.TrimPrefix(text, []byte("\uFEFF"))}, path: []string{s.name}}
	if s.name == "" {
		r.path[0] = "value"
	}
	if !utf8.Valid(text) {
		return nil, rhoJSONError{r.errorf("the JSON is not UTF-8")}
	}
	wire := make([]byte, s.size)
	if err := r.nextValue("", s, wire); err != nil {
		return nil, rhoJSONError{err}
	}
	switch {
	case r.tokens.peek() < 0:
		return wire, nil
	case r.tokens.atComment():
		return nil, rhoJSONError{r.errorf("%w", r.tokens.unexpected("the end"))}
	}
	return nil, rhoJSONError{r.errorf("there is more after the value")}
}

func (r *rhoReader) place() string { return strings.Join(r.path, "") }

func (r *rhoReader) errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", r.place(), fmt.Errorf(format, args...))
}

func (r *rhoReader) next() (json.Token, error) {
	token, err := r.tokens.token()
	if err != nil {
		return nil, r.errorf("%w", err)
	}
	return token, nil
}

func (r *rhoReader) mismatch(want string, token json.Token) error {
	return r.errorf("expected %s, found %s", want, rhoDescribe(token))
}

func rhoDescribe(token json.Token) string {
	switch token {
	case nil:
		return "null"
	case json.Delim('{'):
		return "an object"
	case json.Delim('['):
		return "an array"
	}
	if text, ok := token.(string); ok {
		return fmt.Sprintf("%.80q", text)
	}
	return fmt.Sprintf("%.80s", fmt.Sprint(token))
}

// value reads the value that begins with token into zeroed bytes.
func (r *rhoReader) value(s *rhoShape, token json.Token, wire []byte) error {
	switch {
	case s.kind < rhoArray:
		return r.scalar(s, token, wire[:s.size])
	case s.kind == rhoUnion && token == nil:
		return nil
	case s.kind >= rhoUnion && token != json.Delim('{'):
		return r.mismatch("an object", token)
	case s.kind == rhoUnion:
		return r.arm(s, wire)
	case s.kind == rhoMessage:
		return r.fields(s, wire)
	case token != json.Delim('['):
		return r.mismatch("an array", token)
	}
	return r.elements(s, wire)
}

// nextValue reads a value under one more step of the path.
func (r *rhoReader) nextValue(step string, s *rhoShape, wire []byte) error {
	r.path = append(r.path, step)
	token, err := r.next()
	if err == nil {
		err = r.value(s, token, wire)
	}
	r.path = r.path[:len(r.path)-1]
	return err
}

func (r *rhoReader) elements(s *rhoShape, wire []byte) error {
	slots := wire[:s.size]
	if s.kind == rhoList {
		slots = slots[rhoCountSize:]
	}
	count, room := 0, len(slots)/s.element.size
	for ; ; count++ {
		token, err := r.next()
		if err != nil {
			return err
		} else if token == json.Delim(']') {
			break
		} else if count == room {
			return r.errorf("%w: there is room for %d", ErrCount, room)
		}
		r.path = append(r.path, "["+strconv.Itoa(count)+"]")
		if err := r.value(s.element, token, slots[count*s.element.size:]); err != nil {
			return err
		}
		r.path = r.path[:len(r.path)-1]
	}
	if s.kind == rhoList {
		rhoStore(wire[:rhoCountSize], uint64(count))
	} else if count < room {
		return r.errorf("expected %d items, found %d", room, count)
	}
	return nil
}

// key reads a key and returns its member's index, or -1 at the end of the object.
// The search begins at likely, as keys mostly come in order.
func (r *rhoReader) key(s *rhoShape, likely int) (int, error) {
	token, err := r.next()
	name, isKey := token.(string)
	if err != nil || !isKey {
		return -1, err
	}
	for step := 0; step < len(s.members); step++ {
		for _, i := range [...]int{likely + step, likely - 1 - step + len(s.members)} {
			if i %= len(s.members); name == s.members[i].name {
				return i, nil
			}
		}
	}
	return -1, r.errorf("unknown key %s%s", rhoDescribe(token), s.didYouMean(name))
}

func (r *rhoReader) fields(s *rhoShape, wire []byte) error {
	wire[0] = s.version
	seen := make([]bool, len(s.members))
	i, err := r.key(s, 0)
	for ; i >= 0; i, err = r.key(s, i+1) {
		field := s.members[i]
		if seen[i] {
			return r.errorf("the key %q is given twice", field.name)
		}
		seen[i] = true
		if err := r.nextValue("."+field.name, field.shape, wire[field.number:]); err != nil {
			return err
		}
	}
	if err != nil {
		return err
	}
	for i, field := range s.members {
		if !seen[i] {
			return r.errorf("the key %q is missing; no field is optional", field.name)
		}
	}
	return nil
}

func (r *rhoReader) arm(s *rhoShape, wire []byte) error {
	i, err := r.key(s, 0)
	if err != nil {
		return err
	} else if i < 0 {
		return r.errorf("a union is an object with one key, or null")
	}
	arm := s.members[i]
	rhoStore(wire[:rhoTagSize], uint64(arm.number))
	if err := r.nextValue("."+arm.name, arm.shape, wire[rhoTagSize:]); err != nil {
		return err
	}
	token, err := r.next()
	if err == nil && token != json.Delim('}') {
		return r.errorf("a union has one key, and this has more after %q", arm.name)
	}
	return err
}
