package shape

import (
	"fmt"
	"slices"
	"strings"
)

// Use is what a program does with an rpc or a message.
type Use int

// The uses.
const (
	// Call, Upload and Download are the program's calls of the node.
	Call Use = iota
	Upload
	Download
	// Serve is the node's call of the program.
	Serve
	// Publish sends a message to the node, and Stream takes one from it.
	Publish
	Stream
)

// Pairing has a converter for each message of a use, in the direction in which it travels. It is nil where there is nothing to do.
// Failure is for the rpc's error message alone, without the five bytes before it, and leaves an empty one empty.
type Pairing struct{ Request, Response, Failure, Message *Converter }

// Pair compares a program's rpc or message, which has that full name, with the node's. With adapt, a message whose
// layouts do not agree is translated. The error is a *Difference. What the node does not describe is not checked.
func Pair(program, node *Schema, name string, use Use, adapt bool) (*Pairing, error) {
	p := pairer{program: program, node: node, adapt: adapt}
	if p.pair(name, use); len(p.refusals) > 0 {
		return nil, p.refusals[0]
	}
	return &p.pairing, nil
}

type pairer struct {
	program, node *Schema
	adapt         bool

	pairing         Pairing
	refusals, risks []*Difference
	// translated is set if some message is, and absent if the node lacks the rpc or the message.
	translated, absent bool
}

func (p *pairer) refuse(subject *Declaration, remedy, format string, args ...any) {
	name := subject.FullName()
	p.refusals = append(p.refusals, &Difference{Subject: name, Holder: name, Problem: fmt.Sprintf(format, args...), Remedy: remedy})
}

func (p *pairer) pair(name string, use Use) {
	if p.node == nil || len(p.node.byID) == 0 {
		p.absent = true
		return
	}
	request, response := p.program.find(name+"Request").message, p.program.find(name+"Response").message
	switch found := p.program.find(name); {
	case use <= Serve && found.rpc != nil:
		p.pairRPC(found.rpc, use != Serve)
	case use <= Serve && request != nil && response != nil:
		// Package dynamic calls two such messages as an rpc.
		p.pairRPC(&RPC{Declaration: Declaration{request.Namespace, NameOf(name[strings.LastIndexByte(name, '.')+1:])}, Request: request, Response: response}, use != Serve)
	case use > Serve && found.message != nil:
		p.pairMessage(found.message, use == Publish)
	default:
		p.refusals = append(p.refusals, &Difference{Subject: name, Problem: "is not in the program's own description, as what it is used for"})
	}
}

const keepSide = "keep it on its side, or give it a new name and id"

func sideName(edge bool) string {
	if edge {
		return "the edge's"
	}
	return "the node's"
}

func (p *pairer) pairMessage(ours *Type, toNode bool) {
	theirs := p.counterpart(ours)
	if theirs == nil {
		if !toNode && len(p.node.byID[ours.ID]) > 0 {
			p.pairing.Message = &Converter{}
		}
		return
	}
	isEvent, edge := p.program.Event(ours)
	if theirsIs, theirEdge := p.node.Event(theirs); isEvent && theirsIs && edge != theirEdge {
		p.refuse(&ours.Declaration, keepSide, "is %s event here, and %s on the node", sideName(edge), sideName(theirEdge))
	}
	p.plan([]route{{program: ours, node: theirs, toNode: toNode, sifts: !toNode, result: &p.pairing.Message}})
}

func (p *pairer) pairRPC(ours *RPC, calls bool) {
	request := p.counterpart(ours.Request)
	if request == nil {
		return
	}
	theirs := request.RPC
	if theirs == nil {
		// The node has the rpc's messages from before they were one.
		theirs = &RPC{Request: request, Response: p.counterpart(ours.Response), Edge: ours.Edge}
		p.absent = false
	}
	switch {
	case theirs.Response == nil || theirs.Response.ID != ours.Response.ID:
		p.refuse(&ours.Declaration, keepID, "is answered under the id 0x%04X here, and not on the node", ours.Response.ID)
		return
	case ours.Edge != theirs.Edge:
		p.refuse(&ours.Declaration, keepSide, "is %s rpc here, and %s on the node", sideName(ours.Edge), sideName(theirs.Edge))
	case ours.Transfer != theirs.Transfer:
		p.refuse(&ours.Declaration, "keep that as it was, or add another rpc", "has %s here, and %s on the node", ours.Transfer, theirs.Transfer)
	}
	routes := []route{
		{program: ours.Request, node: theirs.Request, toNode: calls, sifts: !calls, result: &p.pairing.Request},
		{program: ours.Response, node: theirs.Response, toNode: !calls, result: &p.pairing.Response},
	}
	if ours.Error != nil && theirs.Error != nil {
		routes = append(routes, route{program: ours.Error, node: theirs.Error, toNode: !calls, result: &p.pairing.Failure})
	} else if (ours.Error != nil || theirs.Error != nil) && request.RPC != nil {
		p.pairLoneError(ours, theirs, calls)
	}
	if p.plan(routes); p.pairing.Failure != nil {
		p.pairing.Failure.mayBeEmpty = true
	}
}

// pairLoneError adapts an error block that only one side has. A failure may always be a code alone, so a reader needs
// nothing. A writer's block is dropped, as a field would be.
func (p *pairer) pairLoneError(ours, theirs *RPC, calls bool) {
	switch {
	case !p.adapt && ours.Error != nil:
		p.refuse(&ours.Declaration, "", "has an error block here, and none on the node")
	case !p.adapt:
		p.refuse(&ours.Declaration, "", "has an error block on the node, and none here")
	case calls && theirs.Error != nil:
		p.pairing.Failure = &Converter{subject: ours.FullName(), writer: theirs.Error}
	case !calls && ours.Error != nil:
		empty := &Type{Kind: Message, Declaration: ours.Error.Declaration, Size: versionSize}
		o := (&route{program: ours.Error, node: empty, toNode: true}).translate()
		p.refusals, p.risks = append(p.refusals, o.refusals...), append(p.risks, o.risks...)
		// The first step copies the version byte, and the others only read.
		p.pairing.Failure = &Converter{subject: ours.Error.FullName(), writer: ours.Error, steps: o.steps[1:]}
	}
	p.translated = true
}

// route is a message on its way between a program and a node.
type route struct {
	programSchema, nodeSchema *Schema
	program, node             *Type
	toNode                    bool
	// sifts is set if it is known by its id alone, and is no answer to a call.
	sifts  bool
	result **Converter
}

func (r *route) ends() (writer, reader *Type) { return sides(!r.toNode, r.program, r.node) }

// outcome is the result of a check or a translation.
type outcome struct {
	steps           []step
	translates      bool
	refusals, risks []*Difference
}

func (o outcome) refused() bool { return len(o.refusals) > 0 }

// plan passes routes that have all grown on the same side. With adapt, each is passed or else translated on its own.
func (p *pairer) plan(routes []route) {
	var nodeOlder, nodeNewer []outcome
	for i := range routes {
		r := &routes[i]
		r.programSchema, r.nodeSchema = p.program, p.node
		nodeOlder, nodeNewer = append(nodeOlder, r.check(true)), append(nodeNewer, r.check(false))
	}
	allOlder, allNewer := !slices.ContainsFunc(nodeOlder, outcome.refused), !slices.ContainsFunc(nodeNewer, outcome.refused)
	grownApart := !p.adapt && !allOlder && !allNewer
	for i := range routes {
		switch r, older, newer := &routes[i], nodeOlder[i], nodeNewer[i]; {
		case !older.refused():
			p.take(r, older)
		case !newer.refused():
			p.take(r, newer)
		case p.adapt && !r.node.Namespace.Hashed:
			p.take(r, r.translate())
		default:
			cause := older.refusals[0]
			if cause.lacking && !newer.refusals[0].lacking {
				cause = newer.refusals[0]
			}
			if p.adapt {
				cause.Problem += "; translating needs the node's schema in flash, and this firmware leaves it out"
			}
			p.refusals, grownApart = append(p.refusals, cause), false
		}
	}
	if grownApart {
		cause := nodeNewer[slices.IndexFunc(nodeNewer, outcome.refused)].refusals[0]
		cause.Problem += ", while " + routes[slices.IndexFunc(nodeOlder, outcome.refused)].program.FullName() + " is the later on the node"
		p.refusals = append(p.refusals, cause)
	}
}

// take makes a route's converter, unless it would have nothing to do.
func (p *pairer) take(r *route, o outcome) {
	p.refusals, p.risks, p.translated = append(p.refusals, o.refusals...), append(p.risks, o.risks...), p.translated || o.translates
	writer, reader := r.ends()
	c := &Converter{subject: r.program.FullName(), writer: writer, size: reader.Size, sifts: r.sifts, bySize: r.sifts && len(p.node.at(writer)) > 1}
	if !isCopy(o.steps, writer, reader) {
		c.steps, c.translates = o.steps, o.translates
	}
	if len(c.steps) > 0 || r.sifts && len(p.node.byID[writer.ID]) > 1 {
		*r.result = c
	}
}
