package randfleet

import (
	"bytes"
	"regexp"

	rs "github.com/rules-rho/rules_rho/internal/randschema"
)

// LeftAside matches the findings of `breaking --wire-only` that the layout check has no use for: those about a value that
// only one side has, and about what is left of a namespace once a schema has been cut down to one subject.
var LeftAside = regexp.MustCompile(`^value ".*" \(.*\) of \S+ was removed|is gone, and boards`)

// Leg is one message of a subject, on its way.
type Leg struct {
	Way      Way
	From, To *rs.Type
	// AsItIs is set if the message passes the check. Dropped is set on an error block that the reader lacks, and To is then empty.
	AsItIs, Dropped bool
}

// Legs returns one for each of a subject's Messages, of which the first goes that way, and whether a host that adapts
// refuses the subject. A leg is nil where the writer has no such message. Passes is the check, of the program's and the node's.
func Legs(program, node Subject, first Way, passes func(program, node *rs.Type) bool) (legs []*Leg, refused bool) {
	refused = program.RPC != nil && program.RPC.Transfer != node.RPC.Transfer
	for i, ours := range program.Messages() {
		theirs := node.Messages()[i]
		leg := &Leg{Way: first == (i == 0), From: ours, To: theirs}
		if leg.Way == ToEdge {
			leg.From, leg.To = theirs, ours
		}
		switch {
		case leg.From == nil:
			leg = nil
		case leg.To == nil:
			leg.To, leg.Dropped = &rs.Type{Kind: rs.Message, File: leg.From.File}, true
		default:
			leg.AsItIs = passes(ours, theirs)
		}
		legs, refused = append(legs, leg), refused || leg != nil && !leg.AsItIs && leg.Way.Refuses(leg.From, leg.To)
	}
	return legs, refused
}

// Outcome is what becomes of one value.
type Outcome string

// The outcomes.
const (
	Passed     Outcome = "passed"
	Translated Outcome = "translated"
	Failed     Outcome = "failed"
	// Lost is a value that passes the check, and fails as it sets a field that the node lacks.
	Lost Outcome = "would be lost"
	// Unreadable is one that passes the check, and that the reader refuses, as for an arm that was unknown to the writer.
	Unreadable Outcome = "unreadable"
)

// Fate is an Outcome with the value that arrives, or with the Path at which a translation fails.
type Fate struct {
	Outcome
	Value rs.Value
	Path  string
}

// Arrives reports whether the reader gets the Value.
func (f Fate) Arrives() bool { return f.Outcome == Passed || f.Outcome == Translated }

// Carry returns the fate of a value on a leg that is not refused.
func (l *Leg) Carry(v rs.Value) Fate {
	if !l.AsItIs {
		carried, failure := l.Way.Translate(l.From, l.To, v)
		if failure != nil {
			return Fate{Outcome: Failed, Path: failure.Path}
		}
		return Fate{Outcome: Translated, Value: carried}
	}
	switch carried, readable := rs.Decode(l.To, rs.Encode(l.From, v)); {
	case !readable:
		return Fate{Outcome: Unreadable}
	case l.Way == ToNode && loses(l.From, l.To, v):
		return Fate{Outcome: Lost}
	default:
		return Fate{Outcome: Passed, Value: carried}
	}
}

// Reads reports whether the reader takes some bytes for a value.
func (l *Leg) Reads(wire []byte, want rs.Value) bool {
	read, ok := rs.Decode(l.To, wire)
	return ok && bytes.Equal(rs.Encode(l.To, read), rs.Encode(l.To, want))
}
