package traffic

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/rules-rho/rules_rho/rho/internal/wire/wirejson"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// jsonValues splits a stream into JSON values, which may each span several lines.
type jsonValues struct {
	decoder *json.Decoder
	in      *bufio.Reader
	// lineEnds counts those that the decoder has read, which is ahead of what it has used.
	lineEnds lineCounter
	rationed rationedReader
	limit    int64
}

const jsonSpace = " \t\r\n"

// A rationedReader is the decoder's input. It fails where the value being read would pass the limit.
type rationedReader struct {
	io.LimitedReader
	tooLong error
	// refused is set once it has failed, since not every decoder passes its error on.
	refused bool
}

func (r *rationedReader) Read(data []byte) (int, error) {
	if r.N <= 0 {
		r.refused = true
		return 0, r.tooLong
	}
	return r.LimitedReader.Read(data)
}

type lineCounter int

func (c *lineCounter) Write(data []byte) (int, error) {
	*c += lineCounter(bytes.Count(data, []byte("\n")))
	return len(data), nil
}

func newJSONValues(in io.Reader, t *schema.Message) *jsonValues {
	v := &jsonValues{in: bufio.NewReader(in)}
	v.limit, v.rationed.tooLong = jsonLimit(t)
	v.rationed.R = io.TeeReader(v.in, &v.lineEnds)
	v.decoder = json.NewDecoder(&v.rationed)
	return v
}

func (v *jsonValues) next() (text json.RawMessage, err error) {
	if v.decoder.InputOffset() == 0 {
		if err := v.skipByteOrderMark(); err != nil {
			return nil, err
		}
	}
	first, held, err := v.findValue()
	if err != nil {
		return nil, err
	}
	// An export may be one huge array, which is refused before it is read whole.
	if first == '[' {
		return nil, fmt.Errorf("line %d: expected an object, found an array; give its items one after another, as jq -c '.[]' does", v.nextLine())
	}
	v.rationed.N = v.limit - held
	switch err = v.decoder.Decode(&text); {
	case err != nil && v.rationed.refused:
		err = fmt.Errorf("line %d: %w", v.nextLine(), v.rationed.tooLong)
	case errors.As(err, new(*json.SyntaxError)) || errors.Is(err, io.ErrUnexpectedEOF):
		err = v.explain(err)
	}
	return text, err
}

// findValue returns the first byte of the next value, and how much the decoder
// holds from there on. It takes further space itself, as the decoder would keep all of that.
func (v *jsonValues) findValue() (first byte, held int64, err error) {
	var b [1]byte
	for buffered := v.decoder.Buffered(); ; {
		if n, _ := buffered.Read(b[:]); n == 0 {
			break
		} else if strings.IndexByte(jsonSpace, b[0]) < 0 {
			held, err = io.Copy(io.Discard, buffered)
			return b[0], held + 1, err
		}
	}
	for {
		if first, err = v.in.ReadByte(); err != nil {
			return 0, 0, err
		} else if strings.IndexByte(jsonSpace, first) < 0 {
			return first, 0, v.in.UnreadByte()
		} else if first == '\n' {
			v.lineEnds++
		}
	}
}

// explain places a fault. The decoder is left before the broken value, so that is read once more.
func (v *jsonValues) explain(err error) error {
	rest, _ := io.ReadAll(v.decoder.Buffered())
	at, cause, found := wirejson.FirstMistake(rest)
	if !found {
		return fmt.Errorf("line %d: bad JSON: %w", v.nextLine(), err)
	}
	return fmt.Errorf("line %d: bad JSON: %s", v.line()+bytes.Count(rest[:at], []byte("\n")), cause)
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

// nextLine returns the line on which the next value begins.
func (v *jsonValues) nextLine() int {
	rest, _ := io.ReadAll(v.decoder.Buffered())
	return 1 + int(v.lineEnds) - bytes.Count(bytes.TrimLeft(rest, jsonSpace), []byte("\n"))
}

// line returns the line on which the last value ended.
func (v *jsonValues) line() int {
	var ahead lineCounter
	_, _ = io.Copy(&ahead, v.decoder.Buffered())
	return int(1 + v.lineEnds - ahead)
}
