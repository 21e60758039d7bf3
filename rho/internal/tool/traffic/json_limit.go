package traffic

import (
	"fmt"
	"io"

	"github.com/rules-rho/rules_rho/rho/internal/wire/wirejson"
	"github.com/rules-rho/rules_rho/rho/schema"
)

const (
	// jsonSlack is what the JSON of any message may take, beyond what its values need.
	jsonSlack = 1 << 20
	// jsonPerValue allows for the longest number, with its punctuation.
	jsonPerValue = 64
	// jsonPerTextByte is the length of an escape such as \u0001.
	jsonPerTextByte = 6
	// jsonIndent allows for one level of indentation on one line.
	jsonIndent = 8
)

// jsonLimit returns a size that the JSON of no message of the type comes near,
// and the error for text that is longer.
func jsonLimit(t *schema.Message) (limit int64, tooLong error) {
	limit = jsonSlack + jsonSizes{}.of(t).bytes
	return limit, fmt.Errorf("the JSON is longer than %d bytes, which is the limit for one %s", limit, t)
}

// jsonSize is the most that a value takes, with each of its parts on a line of its own.
type jsonSize struct{ bytes, lines int64 }

// holding adds values one level further in.
func (s jsonSize) holding(count int, inner jsonSize) jsonSize {
	return jsonSize{s.bytes + int64(count)*(inner.bytes+jsonIndent*inner.lines), s.lines + int64(count)*inner.lines}
}

// jsonSizes remembers each type, since the arms of nested unions multiply.
type jsonSizes map[schema.Type]jsonSize

func (known jsonSizes) of(t schema.Type) jsonSize {
	if size, ok := known[t]; ok {
		return size
	}
	size, brackets := jsonSize{jsonPerValue, 1}, jsonSize{jsonPerValue, 2}
	shape := wirejson.ShapeOf(t)
	_, isMessage := t.(*schema.Message)
	switch {
	case shape.Element != nil:
		size = brackets.holding(shape.Length, known.of(shape.Element))
	case isMessage:
		size = brackets
	default:
		size.bytes += jsonPerTextByte * int64(shape.Length)
	}
	for _, member := range shape.Members {
		one := jsonSize{jsonPerValue + int64(len(member.Name)), 1}
		if member.Type != nil {
			inner := known.of(member.Type)
			inner.bytes += int64(len(member.Name))
			if isMessage {
				size = size.holding(1, inner)
				continue
			}
			one = brackets.holding(1, inner)
		}
		size = jsonSize{max(size.bytes, one.bytes), max(size.lines, one.lines)}
	}
	known[t] = size
	return size
}

// ReadJSON reads the JSON of one message, and stops as soon as that is too long.
func ReadJSON(in io.Reader, t *schema.Message) ([]byte, error) {
	limit, tooLong := jsonLimit(t)
	text, err := io.ReadAll(io.LimitReader(in, limit+1))
	if int64(len(text)) > limit {
		return nil, tooLong
	}
	return text, err
}
