package shape

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

// Parse reads a description, which may come from anywhere. An empty one gives a schema that knows nothing.
func Parse(description []byte) (*Schema, error) {
	if len(description) > maxUnpacked {
		return nil, errTooLarge
	}
	p := parser{schema: &Schema{}, room: maxUnpacked, items: maxItems, seen: map[string]bool{}}
	for rest := description; len(rest) > 0; {
		if rest[0] == 0 {
			rest = rest[1:]
			continue
		}
		at := len(description) - len(rest)
		length, n := binary.Uvarint(rest[1:])
		if n <= 0 || length > uint64(len(rest)-1-n) {
			return nil, fmt.Errorf("the description ends within its part at byte %d", at)
		}
		end := 1 + n + int(length)
		if err := p.part(rest[:end], rest[1+n:end]); err != nil {
			return nil, fmt.Errorf("the description's part at byte %d is refused: %w", at, err)
		}
		rest = rest[end:]
	}
	p.schema.index()
	return p.schema, nil
}

var errTooLarge = errors.New("a description may not unpack to more than 8 MiB")

// parser holds what the parts of a description share.
type parser struct {
	schema *Schema
	// room and items are what is left of the limits.
	room, items int
	seen        map[string]bool
	inflater    io.ReadCloser
}

func (p *parser) part(whole, body []byte) (err error) {
	kind := whole[0]
	if kind > TablePart || p.seen[string(whole)] {
		return nil
	}
	if p.seen[string(whole)] = true; len(p.seen) > maxParts {
		return fmt.Errorf("there are more than %d parts", maxParts)
	}
	if kind == DeflatedPart {
		if body, err = p.inflate(body); err != nil {
			return err
		}
	}
	if p.room -= len(body); p.room < 0 {
		return errTooLarge
	}
	r := records{cursor: cursor{rest: string(body), hashed: kind == TablePart, items: &p.items}}
	r.readAll()
	if r.err != nil {
		return fmt.Errorf("%w, at byte %d of its records", r.err, len(body)-r.leftAtFault)
	}
	s := p.schema
	s.Types, s.RPCs, s.Services = append(s.Types, r.types...), append(s.RPCs, r.rpcs...), append(s.Services, r.services...)
	return nil
}

// inflate stops one byte past the limit.
func (p *parser) inflate(packed []byte) ([]byte, error) {
	source := bytes.NewReader(packed)
	if p.inflater == nil {
		p.inflater = flate.NewReader(source)
	} else if err := p.inflater.(flate.Resetter).Reset(source, nil); err != nil {
		return nil, err
	}
	body, err := io.ReadAll(io.LimitReader(p.inflater, int64(p.room)+1))
	if err != nil {
		return nil, fmt.Errorf("it does not unpack: %w", err)
	}
	return body, nil
}
