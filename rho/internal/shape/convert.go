package shape

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// ErrOther is Convert's error for a payload that is another version, or another message with the same id. It is to be skipped in silence.
var ErrOther = errors.New("the payload is another message's")

// Converter turns a writer's payloads of one message into a reader's. Nil leaves them as they are.
type Converter struct {
	subject string
	// writer is nil if the node never sends the message.
	writer *Type
	// size is the reader's.
	size  int
	steps []step
	// translates is set if the steps write the result. Otherwise they only check the payload.
	translates bool
	// sifts is set if other messages may arrive under the id, and bySize if some of them have this version.
	sifts, bySize bool
	// mayBeEmpty is set for an rpc's error, which a failure need not have.
	mayBeEmpty bool
}

// Convert returns a payload as the reader needs it. That is src itself, or its beginning, unless the message is
// translated. Then it is appended to dst[:0], which must not overlap src, and nothing is allocated if that has room.
// Every error but ErrOther is a *Difference. It is safe for concurrent use.
func (c *Converter) Convert(dst, src []byte) ([]byte, error) {
	if c == nil {
		return src, nil
	}
	return c.convert(dst, src)
}

// Room returns how many bytes Convert needs in dst, which is 0 unless it translates.
func (c *Converter) Room() int {
	if c == nil || !c.translates {
		return 0
	}
	return c.size
}

func (c *Converter) convert(dst, src []byte) ([]byte, error) {
	switch {
	case c.writer == nil, c.sifts && len(src) > 0 && src[0] != c.writer.version(), c.bySize && len(src) != c.writer.Size:
		return nil, ErrOther
	case len(c.steps) == 0 && c.size > 0, len(src) == 0 && c.mayBeEmpty:
		return src, nil
	}
	p := payloads{src: src}
	if len(src) < c.writer.Size {
		if p.src = c.completed(src); p.src == nil {
			return nil, &Difference{Subject: c.subject, Problem: fmt.Sprintf("has %d bytes, and its writer's layout has %d", len(src), c.writer.Size)}
		}
	}
	// Extensions that the node lacks are cut off, so that they need no room there.
	result := src[:min(len(src), c.size)]
	if c.translates {
		p.dst = slices.Grow(dst[:0], c.size)[:c.size]
		clear(p.dst)
		result = p.dst
	}
	if failed := p.run(c.steps, 0, 0); failed != nil {
		failed.Subject, failed.Path = c.subject, strings.TrimPrefix(failed.Path, ".")
		return nil, failed
	}
	return result, nil
}

// completed returns a payload that ends before an extension with what those that it lacks fall back on, or nil if it ends elsewhere.
// Generated code writes every field, so this is for bytes that are passed on from an older writer.
func (c *Converter) completed(src []byte) []byte {
	fields := c.writer.Members
	first := slices.IndexFunc(fields, func(m Member) bool { return m.Has(Extension) && m.Offset-m.Gap <= len(src) && len(src) <= m.Offset })
	if first < 0 {
		return nil
	}
	whole, p := make([]byte, c.writer.Size), newPlanner(c.writer, c.writer)
	copy(whole, src)
	for i := first; i < len(fields); i++ {
		if !p.fillMember(whole[fields[i].Offset:], &fields[i], true) {
			return nil
		}
	}
	return whole
}
