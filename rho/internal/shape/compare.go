package shape

import "slices"

// Status is what becomes of an rpc or a message between a program and a node.
type Status int

// The statuses.
const (
	// Agrees means that it passes the check.
	Agrees Status = iota
	Translated
	Refused
	// OnlyInProgram and OnlyOnNode mean that the other side has nothing for it.
	OnlyInProgram
	OnlyOnNode
)

func (s Status) String() string {
	return [...]string{"agrees", "is translated", "is refused", "is not on the node", "is only on the node"}[s]
}

// Verdict is the Status of an rpc, an event or another message with an id.
type Verdict struct {
	// Name is the full name. It is "" for what is only in a node's table.
	Name string
	// ID is the message's, or that of the rpc's request.
	ID     uint16
	Status Status
	// Differences holds the reasons for a refusal, or else what fails for some values only.
	Differences []*Difference
}

// Compare judges all that a program and a node have, as Pair would. An rpc or an event is judged for the way in
// which its service sends it, and any other message for both ways.
func Compare(program, node *Schema, adapt bool) (verdicts []Verdict) {
	seen := map[*Type]bool{}
	for _, ours := range program.subjects() {
		verdict, uses := Verdict{Name: ours.subjectName(), ID: ours.ID}, []Use{Publish, Stream}
		switch isEvent, edge := program.Event(ours); {
		case ours.RPC != nil && ours.RPC.Edge:
			uses = []Use{Serve}
		case ours.RPC != nil:
			uses = []Use{Call}
		case isEvent && edge:
			uses = []Use{Publish}
		case isEvent:
			uses = []Use{Stream}
		}
		p := pairer{program: program, node: node, adapt: adapt}
		for _, use := range uses {
			p.pair(verdict.Name, use)
		}
		switch verdict.Differences = distinct(p.risks); {
		case p.besideNodesVersion(ours):
			verdict.Status = OnlyInProgram
		case len(p.refusals) > 0:
			verdict.Status, verdict.Differences = Refused, distinct(p.refusals)
		case p.absent:
			verdict.Status = OnlyInProgram
		case p.translated:
			verdict.Status = Translated
		}
		verdicts, seen[p.counterpart(ours)] = append(verdicts, verdict), true
	}
	for _, theirs := range node.subjects() {
		if !seen[theirs] {
			verdicts = append(verdicts, Verdict{Name: theirs.subjectName(), ID: theirs.ID, Status: OnlyOnNode})
		}
	}
	return verdicts
}

// besideNodesVersion reports whether the node lacks a message's version, and the program also has one of the node's.
// The program then speaks that one to this node.
func (p *pairer) besideNodesVersion(ours *Type) bool {
	return len(p.node.at(ours)) == 0 && slices.ContainsFunc(p.node.byID[ours.ID], func(theirs *Type) bool { return len(p.program.at(theirs)) > 0 })
}

// subjects returns each rpc's request and each other message with an id, once and in order.
func (s *Schema) subjects() []*Type {
	indexed := map[*Type]bool{}
	for _, messages := range s.byID {
		for _, t := range messages {
			indexed[t] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(s.Types), func(t *Type) bool { return !indexed[t] || t.role() > 1 })
}

func (t *Type) subjectName() string {
	if t.RPC != nil {
		return t.RPC.FullName()
	}
	return t.FullName()
}

func distinct(differences []*Difference) []*Difference {
	seen := map[string]bool{}
	return slices.DeleteFunc(differences, func(d *Difference) bool {
		repeated := seen[d.Error()]
		seen[d.Error()] = true
		return repeated
	})
}
