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
	err = v.decoder.Decode(&text)
	if errors.As(err, new(*json.SyntaxError)) || errors.Is(err, io.ErrUnexpectedEOF) {
		// The decoder is left before the white space that leads to the broken value.
		rest, _ := io.ReadAll(v.decoder.Buffered())
		skipped := rest[:len(rest)-len(bytes.TrimLeft(rest, " \t\r\n"))]
		err = fmt.Errorf("line %d: bad JSON: %w", v.line()+bytes.Count(skipped, []byte("\n")), err)
	}
	return text, err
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
