package wirejson

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"
)

// rhoReader turns JSON into wire bytes.
type rhoReader struct {
	tokens *json.Decoder
	// path leads to the value being read, as in: Path .points [3].
	path []string
}

// rhoJSONError is also ErrJSON.
type rhoJSONError struct{ error }

func (e rhoJSONError) Unwrap() []error { return []error{e.error, ErrJSON} }

// parseJSON returns the wire bytes of one JSON value.
func (s *rhoShape) parseJSON(text []byte) ([]byte, error) {
	r := rhoReader{tokens: json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(text, []byte("\uFEFF")))), path: []string{s.name}}
	r.tokens.UseNumber()
	if s.name == "" {
		r.path[0] = "value"
	}
	if !utf8.Valid(text) {
		return nil, rhoJSONError{r.errorf("the JSON is not UTF-8")}
	}
	wire := make([]byte, s.size)
	if err := r.value(s, wire); err != nil {
		return nil, rhoJSONError{err}
	}
	if _, err := r.tokens.Token(); !errors.Is(err, io.EOF) {
		return nil, rhoJSONError{r.errorf("there is more after the value")}
	}
	return wire, nil
}

func (r *rhoReader) place() string { return strings.Join(r.path, "") }

func (r *rhoReader) errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", r.place(), fmt.Errorf(format, args...))
}

func (r *rhoReader) next() (json.Token, error) {
	token, err := r.tokens.Token()
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	if err != nil {
		return nil, r.errorf("bad JSON: %w", err)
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

// value reads one value into zeroed bytes.
func (r *rhoReader) value(s *rhoShape, wire []byte) error {
	token, err := r.next()
	switch {
	case err != nil:
		return err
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

// end takes a closing bracket. It comes before any complaint of what is missing, as the text may just be cut short.
func (r *rhoReader) end() error {
	_, err := r.next()
	return err
}

func (r *rhoReader) inner(step string, s *rhoShape, wire []byte) error {
	r.path = append(r.path, step)
	err := r.value(s, wire)
	r.path = r.path[:len(r.path)-1]
	return err
}

func (r *rhoReader) elements(s *rhoShape, wire []byte) error {
	slots := wire[:s.size]
	if s.kind == rhoList {
		slots = slots[rhoCountSize:]
	}
	count, room := 0, len(slots)/s.element.size
	for ; r.tokens.More(); count++ {
		if count == room {
			return r.errorf("%w: there is room for %d", ErrCount, room)
		}
		if err := r.inner("["+strconv.Itoa(count)+"]", s.element, slots[count*s.element.size:]); err != nil {
			return err
		}
	}
	if err := r.end(); err != nil {
		return err
	}
	if s.kind == rhoList {
		rhoStore(wire[:rhoCountSize], uint64(count))
	} else if count < room {
		return r.errorf("expected %d items, found %d", room, count)
	}
	return nil
}

// key reads a key and returns its member's index. The search begins at likely, as keys mostly come in order.
func (r *rhoReader) key(s *rhoShape, likely int) (int, error) {
	token, err := r.next()
	if err != nil {
		return 0, err
	}
	for step := 0; step < len(s.members); step++ {
		for _, i := range [...]int{likely + step, likely - 1 - step + len(s.members)} {
			if i %= len(s.members); token == s.members[i].name {
				return i, nil
			}
		}
	}
	return 0, r.errorf("unknown key %s", rhoDescribe(token))
}

func (r *rhoReader) fields(s *rhoShape, wire []byte) (err error) {
	wire[0] = s.version
	seen := make([]bool, len(s.members))
	for i := -1; r.tokens.More(); {
		if i, err = r.key(s, i+1); err != nil {
			return err
		}
		field := s.members[i]
		if seen[i] {
			return r.errorf("the key %q is given twice", field.name)
		}
		seen[i] = true
		if err := r.inner("."+field.name, field.shape, wire[field.number:]); err != nil {
			return err
		}
	}
	if err := r.end(); err != nil {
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
	if !r.tokens.More() {
		return r.errorf("a union is an object with one key, or null")
	}
	i, err := r.key(s, 0)
	if err != nil {
		return err
	}
	arm := s.members[i]
	rhoStore(wire[:rhoTagSize], uint64(arm.number))
	if err := r.inner("."+arm.name, arm.shape, wire[rhoTagSize:]); err != nil {
		return err
	}
	if r.tokens.More() {
		return r.errorf("a union has one key, and this has more after %q", arm.name)
	}
	return r.end()
}
