package resolve

import (
	"math"
	"slices"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/front/syntax"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// applyOwnIDs gives a namespace's messages and rpcs their @id.
func (r *resolver) applyOwnIDs(namespace *model.Namespace, written map[*model.Message]*model.EnumValue) {
	apply := func(declaration model.Named, messages ...*model.Message) {
		s := r.scopes[namespace].symbols[declaration.Declared().Name]
		annotations := s.syntax.Base().Annotations
		i := slices.IndexFunc(annotations, func(a syntax.Annotation) bool { return a.Name.Text == "id" && len(a.Arguments) == 1 })
		if i < 0 || s.site == OnBlock {
			return
		}
		first := r.ownID(s.file, annotations[i].Arguments[0], len(messages))
		for offset, message := range messages {
			if model.Annotate(message).OwnID = true; first != 0 {
				message.ID = first + uint16(offset)
			}
			if value := written[message]; value != nil {
				r.report.Settlef(annotations[i].Span, diag.Note{Span: value.Span, Message: "the other is here"}, diag.Remove(annotations[i].Span),
					"%q has an id here and in %s; remove one", message.Name, idEnumName)
			}
		}
	}
	for _, message := range namespace.Messages {
		apply(message, message)
	}
	for _, rpc := range namespace.RPCs {
		apply(rpc, rpc.Request, rpc.Response)
	}
}

// ownID returns the first of that many ids in a row, or 0 after a mistake.
func (r *resolver) ownID(file *fileScope, written syntax.Literal, count int) uint16 {
	literal, ok := r.literalOf(file, written)
	if !ok {
		return 0
	}
	id, highest := r.integer(literal), int64(math.MaxUint16+1-count)
	switch {
	case id == nil:
	case !within(id, 1, highest):
		r.report.Errorf(written.Span, "%s is no id here; choose one from 1 to %d", literal.Text, highest)
	case within(id, failedCallID+1-int64(count), failedCallID):
		r.report.Errorf(written.Span, "this would take the id 0x0FFF, which marks a failed call; choose another")
	default:
		return uint16(id.Uint64())
	}
	return 0
}

// checkUnsharedIDs reports a written id that repeats within a version, where one of its messages must have it alone.
// Two that share an id are told apart by their exact sizes, which a message that grows does not have.
func (r *resolver) checkUnsharedIDs() {
	type key struct {
		version uint8
		id      uint16
	}
	first := map[key]*model.Message{}
	for _, namespace := range r.schema.Namespaces {
		for _, message := range namespace.Messages {
			k := key{namespace.Version, message.ID}
			other := first[k]
			why := "an @id may not repeat"
			switch {
			case message.ID == 0 || message.DerivedID:
				continue
			case other == nil:
				first[k] = message
				continue
			case message.RPC != nil && message == message.RPC.Response && first[key{k.version, message.RPC.Request.ID}] != message.RPC.Request && model.HasOwnID(message):
				// Its request has been reported.
				continue
			case model.HasOwnID(message) || model.HasOwnID(other):
			case model.EventOf(message) != nil || model.EventOf(other) != nil:
				why = "an event is known by its id alone"
			case message.Extensible || other.Extensible:
				why = "a message with extensions has no one size to be told apart by"
			default:
				continue
			}
			r.report.Conflictf(message.Span, diag.Note{Span: other.Span, Message: other.FullName() + " is declared here"},
				"%s and %s both have the id 0x%04X, and %s; give one another id", message, other, message.ID, why)
		}
	}
}
