package traffic

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"github.com/rules-rho/rules_rho/rho/dynamic"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// DecodeMessages shows messages of one type that lie end to end. With no frame
// to say where the next begins, it stops at the first that does not decode.
// Only one that is the whole input may lack its extensions.
func DecodeMessages(out io.Writer, in io.Reader, t *schema.Message, asJSON bool) error {
	in = bufio.NewReader(in)
	message, data := dynamic.New(t), make([]byte, t.WireSize())
	var line []byte
	for offset := int64(0); ; offset += int64(len(data)) {
		n, err := io.ReadFull(in, data)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil && !errors.Is(err, io.ErrUnexpectedEOF) {
			return err
		}
		if n < len(data) && n >= t.MinWireSize() && offset > 0 {
			return fmt.Errorf("at offset %d: %s: %w: it has %d bytes, and records that lie end to end have all %d", offset, t.Name, dynamic.ErrShortInput, n, len(data))
		}
		if err := message.UnmarshalBinary(data[:n]); errors.Is(err, dynamic.ErrVersion) && offset == 0 && data[0] == 0 {
			return fmt.Errorf("%w; the input begins as a capture does, which needs --frame", err)
		} else if err != nil {
			return fmt.Errorf("at offset %d: %w", offset, err)
		}
		line = append(appendMessage(line[:0], message, asJSON), '\n')
		if _, err := out.Write(line); err != nil {
			return err
		}
	}
}

// DecodeAny shows the whole input, by name, as each message that it fits exactly, and returns how many those are.
func DecodeAny(out io.Writer, in io.Reader, s *schema.Schema, asJSON bool) (int, error) {
	var types []*schema.Message
	largest := 0
	for _, namespace := range s.Namespaces {
		for _, t := range namespace.Messages {
			types, largest = append(types, t), max(largest, t.WireSize())
		}
	}
	data, err := io.ReadAll(io.LimitReader(in, int64(largest)+1))
	if err != nil || len(data) == 0 {
		return 0, err
	}
	const remedy = "name a message with --message, or give --frame for a capture"
	if len(data) > largest {
		return 0, errors.New("the input is longer than any one message; " + remedy)
	}
	fits := exactFits(types, data)
	if len(fits) == 0 {
		return 0, fmt.Errorf("no message fits the input, which has size %d and version %d; %s", len(data), data[0], remedy)
	}
	var lines []byte
	for _, message := range fits {
		if asJSON {
			lines = append(appendNamedJSON(append(lines, '{'), message), "}\n"...)
		} else {
			lines = append(appendMessage(lines, message, false), '\n')
		}
	}
	_, err = out.Write(lines)
	return len(fits), err
}
