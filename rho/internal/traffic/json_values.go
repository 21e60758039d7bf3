package traffic

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"
)

// jsonValues splits a stream into JSON values, which may each span several lines.
type jsonValues struct {
	decoder *json.Decoder
	in      *bufio.Reader
	// lineEnds counts those that the decoder has read, which is ahead of what it has used.
	lineEnds lineCounter
}

type lineCounter int

func (c *lineCounter) Write(data []byte) (int, error) {
	*c += lineCounter(bytes.Count(data, []byte("\n")))
	return len(data), nil
}

func newJSONValues(in io.Reader) *jsonValues {
	v := &jsonValues{in: bufio.NewReader(in)}
	v.decoder = json.NewDecoder(io.TeeReader(v.in, &v.lineEnds))
	return v
}

func (v *jsonValues) next() (text json.RawMessage, err error) {
	if v.decoder.InputOffset() == 0 {
		if err := v.skipByteOrderMark(); err != nil {
			return nil, err
		}
	}
	// An export may be one huge array, which is refused before it is read whole.
	var first [1]byte
	if v.decoder.More() {
		_, _ = v.decoder.Buffered().Read(first[:])
	}
	if first[0] == '[' {
		return nil, fmt.Errorf("line %d: expected an object, found an array; give its items one after another, as jq -c '.[]' does", v.line())
	}
	err = v.decoder.Decode(&text)
	if errors.As(err, new(*json.SyntaxError)) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = v.explain(err)
	}
	return text, err
}

// explain places a fault. The decoder is left before the broken value, so that is read once more.
func (v *jsonValues) explain(err error) error {
	rest, _ := io.ReadAll(v.decoder.Buffered())
	at, hint := len(rest)-len(bytes.TrimLeft(rest, " \t\r\n")), ""
	var again *json.SyntaxError
	if !errors.Is(err, io.ErrUnexpectedEOF) && errors.As(json.Unmarshal(rest, new(any)), &again) {
		at = max(0, int(again.Offset)-1)
	}
	// Python writes these bare.
	if bytes.HasPrefix(rest[at:], []byte("NaN")) || bytes.HasPrefix(rest[at:], []byte("Infinity")) {
		hint = `; write "NaN", "Infinity" and "-Infinity" in quotes`
	}
	return fmt.Errorf("line %d: bad JSON: %w%s", v.line()+bytes.Count(rest[:at], []byte("\n")), err, hint)
}

func (v *jsonValues) skipByteOrderMark() error {
	switch c, _, err := v.in.ReadRune(); {
	case err != nil || c == '\uFEFF':
		return err
	case c == utf8.RuneError:
		return errors.New("line 1: this is not UTF-8 text")
	}
	return v.in.UnreadRune()
}

// line returns the line on which the last value ended.
func (v *jsonValues) line() int {
	var ahead lineCounter
	_, _ = io.Copy(&ahead, v.decoder.Buffered())
	return int(1 + v.lineEnds - ahead)
}
