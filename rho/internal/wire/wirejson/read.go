package wirejson

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// rhoReader turns JSON into wire bytes, a token at a time. It defines what is accepted, and words every refusal.
type rhoReader struct {
	tokens rhoScanner
	// path leads to the value being read, as in: Path .points [3].
	path []string
	// zeroMissing lets any key be left out.
	zeroMissing bool
}

// rhoJSONError is also ErrJSON.
type rhoJSONError struct{ error }

func (e rhoJSONError) Unwrap() []error { return []error{e.error, ErrJSON} }

// rhoParseJSON reads one JSON value into zeroed bytes. The quick reader takes nearly all that is right, and leaves the rest to rhoReader.
func rhoParseJSON(s *rhoShape, wire, text []byte) error {
	if s.readQuickly(wire, text) {
		return nil
	}
	read, err := new(rhoReader).parse(s, text)
	copy(wire, read)
	return err
}

func (r *rhoReader) parse(s *rhoShape, text []byte) ([]byte, error) {
	r.tokens, r.path = rhoScanner{text: bytes.TrimPrefix(text, []byte("\uFEFF"))}, []string{s.Name}
	if s.Name == "" {
		r.path[0] = "value"
	}
	if !utf8.Valid(text) {
		return nil, rhoJSONError{r.errorf("the JSON is not UTF-8")}
	}
	wire := make([]byte, s.Size)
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
	case s.Kind < rhoArray:
		return r.scalar(s, token, wire[:s.Size])
	case (s.Kind == rhoUnion || s.Kind == rhoOption) && token == nil:
		return nil
	case s.Kind == rhoOption:
		wire[0] = 1
		return r.value(s.Element, token, wire[1:])
	case s.Kind >= rhoUnion && token != json.Delim('{'):
		return r.mismatch("an object", token)
	case s.Kind == rhoUnion:
		return r.arm(s, wire)
	case s.Kind == rhoMessage:
		return r.fields(s, wire)
	}
	return r.elements(s, token, wire)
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

// elements reads an array or a list.
func (r *rhoReader) elements(s *rhoShape, token json.Token, wire []byte) error {
	slots := wire[:s.Size]
	if s.Kind == rhoList {
		slots = slots[rhoCountSize:]
	}
	count, err := r.items(s.Element, token, slots)
	if err != nil {
		return err
	}
	if room := len(slots) / s.Element.Size; s.Kind == rhoList {
		rhoStore(wire[:rhoCountSize], uint64(count))
	} else if count < room {
		return r.errorf("expected %d items, found %d", room, count)
	}
	return nil
}

// items reads no more items than there are slots, and returns their number.
func (r *rhoReader) items(item *rhoShape, token json.Token, slots []byte) (int, error) {
	if text, quoted := token.(string); quoted && item == &rhoU8 {
		return r.base64(text, slots)
	} else if token != json.Delim('[') {
		return 0, r.mismatch("an array", token)
	}
	for count, room := 0, len(slots)/item.Size; ; count++ {
		token, err := r.next()
		if err != nil || token == json.Delim(']') {
			return count, err
		} else if count == room {
			return 0, r.errorf("%w: there is room for %d", ErrCount, room)
		}
		r.path = append(r.path, "["+strconv.Itoa(count)+"]")
		if err := r.value(item, token, slots[count*item.Size:]); err != nil {
			return 0, err
		}
		r.path = r.path[:len(r.path)-1]
	}
}

func (r *rhoReader) base64(text string, slots []byte) (int, error) {
	decoded, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		return 0, r.errorf("expected an array or base64, found %s: %w", rhoDescribe(text), err)
	} else if len(decoded) > len(slots) {
		return 0, r.errorf("%w: there is room for %d", ErrCount, len(slots))
	}
	return copy(slots, decoded), nil
}
