package resolve

import (
	"slices"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/model"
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
	done map[model.Type]extent
	// path holds the messages and unions being measured, outermost first.
	path []model.Type
}

// layOut computes every size and offset.
func (r *resolver) layOut() {
	l := layout{resolver: r, done: map[model.Type]extent{}}
	for _, s := range r.symbols {
		if t, ok := s.model.(model.Type); ok {
			l.measure(t, s.name.Span)
		}
	}
}

func (l *layout) measure(t model.Type, use diag.Span) extent {
	switch t := t.(type) {
	case nil:
		return extent{}
	case model.Array:
		return repeat(l.measure(t.Elem, use), t.Length, 0)
	case model.List:
		return repeat(l.measure(t.Elem, use), t.Bound, model.CountSize)
	case model.Optional:
		return repeat(l.measure(t.Elem, use), 1, model.PresenceSize)
	case *model.Message:
		return l.measureOnce(t, use, func() extent { return l.placeFields(t) })
	case *model.Union:
		return l.measureOnce(t, use, func() extent { return l.placeArms(t) })
	case model.Scalar, model.Text, *model.Enum:
		return extent{size: int64(t.WireSize())}
	default:
		panic(model.Unknown(t))
	}
}

// repeat stops growing just past the limit, so that nothing overflows.
func repeat(element extent, count int, header int64) extent {
	if element.size > 0 {
		element.size = min(header+element.size*int64(count), maxWireSize+1)
	}
	return element
}

func (l *layout) measureOnce(t model.Type, use diag.Span, place func() extent) extent {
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
	declared := t.(model.Named).Declared()
	if result.size > maxWireSize {
		l.report.Errorf(declared.Span, "%q is larger than the limit of %d MiB", declared.Name, maxWireSize>>20)
		result = extent{}
	} else if result.size == 0 || !l.withinDepth(result.height, declared.Span, "types") {
		result = extent{}
	}
	l.done[t] = result
	return result
}

func (l *layout) reportLoop(loop []model.Type, use diag.Span) {
	var names []string
	for _, t := range loop {
		names = append(names, t.(model.Named).Declared().Name)
	}
	l.report.Errorf(use, "%q contains itself (%s -> %[1]s), so it has no fixed size", names[0], strings.Join(names, " -> "))
}

func (l *layout) placeFields(message *model.Message) extent {
	total, broken := extent{size: model.VersionSize}, false
	gaps := l.gaps[message]
	reserve := func(fields int) {
		for ; len(gaps) > 0 && gaps[0].after == fields; gaps = gaps[1:] {
			message.Reserved = append(message.Reserved, model.Reserved{Offset: int(total.size), Size: gaps[0].size})
			total.size = min(total.size+int64(gaps[0].size), maxWireSize+1)
		}
	}
	for i, field := range message.Fields {
		reserve(i)
		field.Offset = int(total.size)
		part := l.measure(field.Type, field.Span)
		broken = broken || part.size == 0
		total = extent{size: min(total.size+part.size, maxWireSize+1), height: max(total.height, part.height)}
	}
	reserve(len(message.Fields))
	if broken {
		return extent{}
	}
	model.SetSize(message, int(total.size))
	return total
}

func (l *layout) placeArms(union *model.Union) extent {
	total, broken := extent{}, false
	for _, arm := range union.Arms {
		arm.Offset = model.TagSize
		part := l.measure(arm.Type, arm.Span)
		broken = broken || part.size == 0
		total = extent{size: max(total.size, model.TagSize+part.size), height: max(total.height, part.height)}
	}
	if broken || total.size == 0 {
		return extent{}
	}
	total.size = max(total.size, int64(model.TagSize+union.Reserved))
	model.SetSize(union, int(total.size))
	return total
}
