package shape

import (
	"bytes"
	"fmt"
	"math"
	"math/bits"
)

// payloads is the bytes that steps run over. With no dst, the steps are a check's, and write nothing.
type payloads struct{ dst, src []byte }

func failure(format string, args ...any) *Difference {
	return &Difference{Problem: fmt.Sprintf(format, args...), Partial: true}
}

// within puts a field's name before the path of a failure.
func (d *Difference) within(label string) *Difference {
	if label != "" {
		d.Path = "." + label + d.Path
	}
	return d
}

// run does steps for the value at those offsets. The sizes of the two types keep every step within bounds.
func (p *payloads) run(steps []step, from, to int) *Difference {
	for i := range steps {
		s := &steps[i]
		from, to := from+s.from, to+s.to
		var failed *Difference
		switch s.op {
		case move:
			copy(p.dst[to:to+s.size], p.src[from:from+s.size])
		case put:
			copy(p.dst[to:], s.bytes)
		case expect:
			if !bytes.Equal(p.src[from:from+len(s.bytes)], s.bytes) {
				failed = failure("is set, and the node lacks it")
			}
		case integer:
			failed = s.integer(p.dst[to:], p.src[from:])
		case float:
			failed = s.float(p.dst[to:], p.src[from:])
		case flags:
			failed = s.flags(p.dst[to:], p.src[from:])
		case text:
			failed = s.text(p.dst[to:], p.src[from:])
		case option:
			failed = p.option(s, from, to)
		case items:
			failed = p.items(s, from, to)
		case union:
			failed = p.union(s, from, to)
		case call:
			failed = p.run(s.body, from, to)
		}
		if failed != nil {
			return failed.within(s.label)
		}
	}
	return nil
}

func (s *step) integer(dst, src []byte) *Difference {
	number := load(src, s.writer.Number)
	if s.tables != nil {
		if m, known := s.numbers[number]; m.fails {
			return failure("is %s, which has no one equal in the reader's %s", s.writer.valueText(number), s.reader)
		} else if known {
			store(dst, s.reader.Size, m.number)
			return nil
		}
	}
	if !fits(number, s.writer.Number, s.reader.Number) {
		return failure("is %s, which does not fit the reader's %s", s.writer.valueText(number), s.reader)
	}
	store(dst, s.reader.Size, number)
	return nil
}

func (t *Type) valueText(number uint64) string {
	for _, value := range t.Values {
		if value.Number == number {
			return fmt.Sprintf("%s (%s)", value.Name.Text, IntegerText(number, t.Number))
		}
	}
	return IntegerText(number, t.Number)
}

func (s *step) float(dst, src []byte) *Difference {
	if s.writer.Kind == F32 {
		store(dst, 8, math.Float64bits(float64(math.Float32frombits(uint32(load(src, F32))))))
		return nil
	}
	wide := math.Float64frombits(load(src, F64))
	if float64(float32(wide)) != wide && !math.IsNaN(wide) {
		return failure("is %v, which the reader's f32 cannot hold exactly", wide)
	}
	store(dst, 4, uint64(math.Float32bits(float32(wide))))
	return nil
}

func (s *step) flags(dst, src []byte) *Difference {
	set := load(src, s.writer.Number)
	if bad := set & s.bits.fail; bad != 0 {
		return failure("has the flag %s, which has no one equal in the reader's %s", s.writer.valueText(bad&-bad), s.reader)
	}
	result := set &^ s.bits.moved
	for moved := set & s.bits.moved; moved != 0; moved &= moved - 1 {
		result |= 1 << s.bits.to[bits.TrailingZeros64(moved)]
	}
	store(dst, s.reader.Size, result)
	return nil
}

func (s *step) text(dst, src []byte) *Difference {
	value := src[:s.writer.Length]
	if end := bytes.IndexByte(value, 0); end >= 0 {
		value = value[:end]
	}
	if len(value) > s.reader.Length {
		return failure("has %d bytes, and the reader has room for %d", len(value), s.reader.Length)
	}
	copy(dst, value)
	return nil
}

func (p *payloads) option(s *step, from, to int) *Difference {
	switch present := p.src[from]; {
	case present > 1:
		return failure("begins with %d, which is neither present nor absent", present)
	case s.reader.Kind != Optional && present == 0:
		return failure("is absent, and the reader needs a value")
	case s.reader.Kind != Optional:
		return p.run(s.body, from+presenceSize, to)
	case present == 0:
		return nil
	case p.dst != nil:
		p.dst[to] = 1
	}
	return p.run(s.body, from+presenceSize, to+presenceSize)
}

func (p *payloads) items(s *step, from, to int) *Difference {
	count := s.writer.Length
	if s.writer.Kind == List {
		if count = int(load(p.src[from:], U16)); count > s.writer.Length {
			return failure("has a count of %d, which is above its bound of %d", count, s.writer.Length)
		} else if count > s.reader.Length {
			return failure("has %d items, and the reader has room for %d", count, s.reader.Length)
		} else if p.dst != nil {
			store(p.dst[to:], countSize, uint64(count))
		}
		from, to = from+countSize, to+countSize
	}
	fromStride, toStride := s.writer.Elem.Size, s.reader.Elem.Size
	if s.body == nil {
		copy(p.dst[to:], p.src[from:from+count*fromStride])
		return nil
	}
	done := 0
	if only := &s.body[0]; only.op == integer && only.tables == nil && len(s.body) == 1 && only.writer == s.writer.Elem && only.reader == s.reader.Elem {
		done = convertIntegers(p.dst[to:], p.src[from:], count, only.writer, only.reader)
	}
	for i := done; i < count; i++ {
		if failed := p.run(s.body, from+i*fromStride, to+i*toStride); failed != nil {
			failed.Path = fmt.Sprintf("[%d]%s", i, failed.Path)
			return failed
		}
	}
	return nil
}

func (p *payloads) union(s *step, from, to int) *Difference {
	tag := uint32(load(p.src[from:], U32))
	a, known := s.arms[tag]
	switch {
	case tag == 0 || !known && p.dst == nil:
		return nil
	case a.fails && a.label != "":
		return failure("is an arm that the reader lacks, and cannot take as unknown").within(a.label)
	case !known || a.fails:
		value, room := p.src[from+tagSize:from+s.writer.Size], s.reader.Size-tagSize
		if a.fails || !s.writer.isOpen() || !s.reader.isOpen() || len(value) > room && !allZero(value[room:]) {
			return failure("has the unknown tag %d, which the reader cannot take as unknown", tag)
		}
		copy(p.dst[to:to+s.reader.Size], p.src[from:from+s.writer.Size])
		return nil
	case p.dst != nil:
		store(p.dst[to:], tagSize, uint64(a.tag))
	}
	if failed := p.run(a.body, from+tagSize, to+tagSize); failed != nil {
		return failed.within(a.label)
	}
	return nil
}
