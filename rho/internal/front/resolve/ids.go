package resolve

import (
	"fmt"
	"hash/fnv"
	"math"
	"slices"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/front/syntax"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

const (
	idEnumName = "MessageId"
	// failedCallID carries a version byte and an i32 code before the rpc's error.
	failedCallID     = 0x0FFF
	failedCallHeader = 5
	maxPayload       = math.MaxUint16
	// Derived ids lie above the runtime's own events and below its flag for sealed frames.
	firstDerivedID = 0x1000
	derivedPairs   = 0x3800
)

// assignIDs numbers the messages that MessageId names or that have an @id, and every other rpc and declared event by its name.
func (r *resolver) assignIDs() {
	for _, namespace := range r.schema.Namespaces {
		written := r.writtenIDs(namespace)
		r.applyOwnIDs(namespace, written)
		for _, rpc := range namespace.RPCs {
			if !model.HasOwnID(rpc.Request) {
				r.numberRPC(rpc, written)
			}
		}
		for _, message := range namespace.Messages {
			if event := model.EventOf(message); event != nil && model.DeclaresMessage(event) && !model.HasOwnID(message) {
				r.numberEvent(message)
			}
			r.checkFitsFrame(message)
		}
	}
	r.checkDerivedIDs()
	r.checkUnsharedIDs()
}

// writtenIDs applies a namespace's MessageId, and returns the value that names each message.
func (r *resolver) writtenIDs(namespace *model.Namespace) map[*model.Message]*model.EnumValue {
	s := r.scopes[namespace].symbols[idEnumName]
	if s == nil {
		return nil
	}
	enum, ok := s.model.(*model.Enum)
	if !ok || enum.Flags {
		return nil
	}
	byName := map[string]*model.Message{}
	for _, message := range namespace.Messages {
		byName[naming.UpperSnake(message.Name)] = message
	}
	written := map[*model.Message]*model.EnumValue{}
	var unused []*model.EnumValue
	for _, value := range enum.Values {
		message := byName[value.Name]
		switch {
		case message == nil:
			unused = append(unused, value)
			continue
		case value.Number < 1 || value.Number > math.MaxUint16:
			r.report.Errorf(value.Span, "the id of %q is %d; an id is from 1 to 65,535", message.Name, value.Number)
		case value.Number == failedCallID:
			r.report.Errorf(value.Span, "%q cannot have the id 0x0FFF, which marks a failed call", message.Name)
		default:
			message.ID = uint16(value.Number)
		}
		written[message], r.numbered[message] = value, true
		r.refer(value.Span, message.Span, message)
	}
	r.warnOfNearMisses(namespace, unused, written)
	return written
}

func (r *resolver) numberRPC(rpc *model.RPC, written map[*model.Message]*model.EnumValue) {
	request, response := written[rpc.Request], written[rpc.Response]
	halfNumbered := func(value *model.EnumValue, missing *model.Message) {
		id := value.Number + 1
		if missing == rpc.Request {
			id = value.Number - 1
		}
		line := fmt.Sprintf("%s = 0x%04X", naming.UpperSnake(missing.Name), id)
		r.report.Suggestf(value.Span, r.addID(rpc.File.Namespace, value, line, id), "%s numbers only half of rpc %q; add %s", idEnumName, rpc.Name, naming.UpperSnake(missing.Name))
	}
	switch {
	case request == nil && response == nil:
		rpc.Request.ID = derivedID(&rpc.Declaration)
		rpc.Response.ID = rpc.Request.ID + 1
		rpc.Request.DerivedID, rpc.Response.DerivedID = true, true
	case request == nil:
		halfNumbered(response, rpc.Request)
	case response == nil:
		halfNumbered(request, rpc.Response)
	case request.Number == response.Number:
		r.report.Conflictf(response.Span, diag.Note{Span: request.Span, Message: "the request's id is here"},
			"the request and response of rpc %q have the same id; number them differently", rpc.Name)
	default:
		r.checkSeesNumbering("rpc", &rpc.Declaration)
	}
}

// addID returns the fix that writes a value of MessageId after another, if its number is free.
func (r *resolver) addID(namespace *model.Namespace, after *model.EnumValue, line string, id int64) []diag.Fix {
	s := r.scopes[namespace].symbols[idEnumName]
	if r.report.Full() || id < 1 || id > math.MaxUint16 || id == failedCallID ||
		slices.ContainsFunc(s.model.(*model.Enum).Values, func(value *model.EnumValue) bool { return value.Number == id }) {
		return nil
	}
	members := s.syntax.(*syntax.Enum).Values
	return members[slices.IndexFunc(members, func(m *syntax.Member) bool { return m.Name.Span == after.Span })].AddAfter(line)
}

func (r *resolver) numberEvent(message *model.Message) {
	if r.numbered[message] {
		r.checkSeesNumbering("event", &message.Declaration)
	} else {
		message.ID, message.DerivedID = derivedID(&message.Declaration), true
	}
}

func (r *resolver) checkSeesNumbering(kind string, d *model.Declaration) {
	symbols := r.scopes[d.File.Namespace].symbols
	if file, numbering := symbols[d.Name].file, symbols[idEnumName].file; !r.reaches(file, numbering) {
		r.report.Advisef(d.Span, file.addInclude(numbering.Path),
			"%s %q is numbered by a %s that this file does not include, so it has another id when built alone; add %s",
			kind, d.Name, idEnumName, includeLine(d.File.Path, numbering.Path))
	}
}

func derivedID(d *model.Declaration) uint16 {
	hash := fnv.New32a()
	hash.Write([]byte(versionSuffix().ReplaceAllString(d.File.Namespace.Name, "") + "." + d.Name))
	return uint16(firstDerivedID + 2*(hash.Sum32()%derivedPairs))
}

func (r *resolver) checkFitsFrame(message *model.Message) {
	room := maxPayload
	if message.RPC != nil && message == message.RPC.Error {
		room -= failedCallHeader
	} else if message.ID == 0 {
		return
	}
	if message.WireSize() > room {
		r.report.Errorf(message.Span, "%q travels in a frame, which has room for %d bytes, but it has %d", message.Name, room, message.WireSize())
	}
}

// checkDerivedIDs reports a derived id that meets any other id of the same version.
func (r *resolver) checkDerivedIDs() {
	type key struct {
		version uint8
		id      uint16
	}
	owners := map[key]*model.Message{}
	reported := map[*model.RPC]bool{}
	for _, derived := range []bool{false, true} {
		for _, namespace := range r.schema.Namespaces {
			for _, message := range namespace.Messages {
				if message.ID == 0 || message.DerivedID != derived {
					continue
				}
				k := key{namespace.Version, message.ID}
				if other := owners[k]; other == nil {
					owners[k] = message
				} else if derived && (message.RPC == nil || !reported[message.RPC]) {
					reported[message.RPC] = true
					cure := "give the newer one another id, with @id"
					if message.RPC != nil && model.EventOf(other) == nil {
						cure = fmt.Sprintf("number rpc %q in enum %s", message.RPC.Name, idEnumName)
					}
					r.report.Conflictf(message.Span, diag.Note{Span: other.Span, Message: other.FullName() + " is declared here"},
						"%s and %s both get the id 0x%04X; %s", message, other, message.ID, cure)
				}
			}
		}
	}
}
