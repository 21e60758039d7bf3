package traffic

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/rules-rho/rules_rho/rho/dynamic"
	"github.com/rules-rho/rules_rho/rho/internal/wire/wirejson"
	"github.com/rules-rho/rules_rho/rho/link"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// Encoding says how Encode writes a message.
type Encoding struct {
	// FrameID, unless it is 0, puts each message in a frame with that id.
	FrameID uint16
	// FrameFormat is 2 for a channel's frames, whose seq counts from 0.
	FrameFormat int
	// Hex gives each a line of hexadecimal.
	Hex bool
	// ZeroMissing gives a key that is left out its default, or else zero.
	ZeroMissing bool
}

// Encode writes the bytes of each JSON value, and stops at the first that does not fit.
func Encode(out io.Writer, in io.Reader, t *schema.Message, encoding Encoding) error {
	values, read := newJSONValues(in, t), messageReader(t, encoding.ZeroMissing)
	for seq := uint8(0); ; seq++ {
		text, err := values.next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		message, err := read(text)
		if err != nil {
			return fmt.Errorf("line %d: %w", values.line()-bytes.Count(text, []byte("\n")), err)
		}
		data, err := encoding.encode(message, seq)
		if err != nil {
			return err
		}
		if _, err := out.Write(data); err != nil {
			return err
		}
	}
}

// ReadMessage reads the JSON of one message that is fit to send.
func ReadMessage(in io.Reader, t *schema.Message, zeroMissing bool) (*dynamic.Message, error) {
	text, err := ReadJSON(in, t)
	if err != nil {
		return nil, err
	}
	return messageReader(t, zeroMissing)(text)
}

// messageReader returns what turns JSON into a message that is fit to send.
func messageReader(t *schema.Message, zeroMissing bool) func(text []byte) (*dynamic.Message, error) {
	message, mapping := dynamic.New(t), wirejson.For(t)
	parse := mapping.ParseJSON
	if zeroMissing {
		parse = mapping.ParseJSONZeroMissing
	}
	return func(text []byte) (*dynamic.Message, error) {
		wire, err := parse(text)
		if err != nil {
			return nil, withSample(err, t)
		}
		if err := message.UnmarshalBinary(wire); err != nil {
			return nil, err
		}
		return message, message.Validate()
	}
}

func (e Encoding) encode(message *dynamic.Message, seq uint8) ([]byte, error) {
	data, err := message.MarshalBinary()
	switch frame := (link.Frame{MsgID: e.FrameID, Payload: data}); {
	case err != nil || e.FrameID == 0:
	case e.FrameFormat == 2:
		data, err = link.AppendFrame2(nil, frame, seq)
	default:
		data, err = link.AppendFrame(nil, frame)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", message.Type(), err)
	}
	if e.Hex {
		data = append(hex.AppendEncode(nil, data), '\n')
	}
	return data, nil
}

// withSample adds to a fault in JSON what the message looks like, if that fits a line and nothing is suggested already.
func withSample(err error, t *schema.Message) error {
	const longest = 200
	if sample := appendMessage(nil, dynamic.NewDefault(t), true); len(sample) <= longest && !strings.HasSuffix(err.Error(), "?") {
		return fmt.Errorf("%w; write it like %s", err, sample)
	}
	return err
}
