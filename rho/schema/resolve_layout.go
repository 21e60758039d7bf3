package schema

import (
	"slices"
	"strings"
)

// maxWireSize is the size of the largest message or union.
const maxWireSize = 16 << 20

// extent is the size of a type, and how many messages and unions deep it goes.
// A size of 0 stands for a mistake that has been reported.
type extent struct {
	size   int64
	height int
}

type layout struct {
	*resolver
	done map[Type]extent
	// path holds the messages and unions being measured, outermost first.
	path []Type
}

// layOut computes every size and offset.
func (r *resolver) layOut() {
	l := layout{resolver: r, done: map[Type]extent{}}
	for _, s := range r.symbols {
		if t, ok := s.model.(Type); ok {
			l.measure(t, s.name.Span)
		}
	}
}

func (l *layout) measure(t Type, use Span) extent {
	switch t := t.(type) {
	case nil:
		return extent{}
	case Array:
		return repeat(l.measure(t.Elem, use), t.Length, 0)
	case List:
		return repeat(l.measure(t.Elem, use), t.Bound, CountSize)
	case *Message:
		return l.measureOnce(t, use, func() extent { return l.placeFields(t) })
	case *Union:
		return l.measureOnce(t, use, func() extent { return l.placeArms(t) })
	}
	return extent{size: int64(t.WireSize())}
}

// repeat stops growing just past the limit, so that nothing overflows.
func repeat(element extent, count int, header int64) extent {
	if element.size > 0 {
		element.size = min(header+element.size*int64(count), maxWireSize+1)
	}
	return element
}

func (l *layout) measureOnce(t Type, use Span, place func() extent) extent {
	if known, ok := l.done[t]; ok {
		return known
	}
	if start := slices.Index(l.path, t); start >= 0 {
		l.reportLoop(l.path[start:], use)
		return extent{}
	}
	if !l.withinDepth(len(l.path)+1, use, "types") {
		return extent{}
	}
	l.path = append(l.path, t)
	result := place()
	l.path = l.path[:len(l.path)-1]
	result.height++
	declared := t.(Named).Declared()
	if result.size > maxWireSize {
		l.report.Errorf(declared.Span, "%q is larger than the limit of %d MiB", declared.Name, maxWireSize>>20)
		result = extent{}
	} else if result.size == 0 || !l.withinDepth(result.height, declared.Span, "types") {
		result = extent{}
	}
	l.done[t] = result
	return result
}

func (l *layout) reportLoop(loop []Type, use Span) {
	var names []string
	for _, t := range loop {
		names = append(names, t.(Named).Declared().Name)
	}
	l.report.Errorf(use, "%q contains itself (%s -> %[1]s), so it has no fixed size", names[0], strings.Join(names, " -> "))
}

func (l *layout) placeFields(message *Message) extent {
	total, broken := extent{size: VersionSize}, false
	for _, field := range message.Fields {
		field.Offset = int(total.size)
		part := l.measure(field.Type, field.Span)
		broken = broken || part.size == 0
		total = extent{size: min(total.size+part.size, maxWireSize+1), height: max(total.height, part.height)}
	}
	if broken {
		return extent{}
	}
	message.size = int(total.size)
	return total
}

func (l *layout) placeArms(union *Union) extent {
	total, broken := extent{}, false
	for _, arm := range union.Arms {
		arm.Offset = TagSize
		part := l.measure(arm.Type, arm.Span)
		broken = broken || part.size == 0
		total = extent{size: max(total.size, TagSize+part.size), height: max(total.height, part.height)}
	}
	if broken {
		return extent{}
	}
	union.size = int(total.size)
	return total
}
