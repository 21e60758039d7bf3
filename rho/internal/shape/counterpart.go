package shape

import "slices"

const keepID = "keep the ids that boards in service know, and give what is new an id that this version has never used"

// at returns the messages that have the id and the version of one, which may be another schema's.
func (s *Schema) at(message *Type) (found []*Type) {
	for _, t := range s.byID[message.ID] {
		if t.version() == message.version() {
			found = append(found, t)
		}
	}
	return found
}

// checksSize reports whether a message's id repeats in its namespace. Its reader then refuses a longer payload.
func (s *Schema) checksSize(message *Type) bool {
	return s.uses[idInNamespace{message.Namespace.Name.hash, message.ID}] > 1
}

// role is 0 for a message of its own, and otherwise says which block of an rpc it is.
func (t *Type) role() int {
	if t.RPC == nil {
		return 0
	}
	return 1 + slices.Index([]*Type{t.RPC.Request, t.RPC.Response, t.RPC.Error}, t)
}

// counterpart returns the node's message for one of the program's. It is nil after a refusal, or if the node has none.
func (p *pairer) counterpart(ours *Type) *Type {
	subject := &ours.Declaration
	if ours.role() == 1 {
		subject = &ours.RPC.Declaration
	}
	candidates := p.node.at(ours)
	if others := p.node.byID[ours.ID]; len(candidates) == 0 && len(others) > 0 {
		p.refuse(subject, "keep the node's version beside the new one", "has the version %d here, and %d on the node", ours.version(), others[0].version())
		return nil
	}
	if i := slices.IndexFunc(candidates, func(t *Type) bool { return t.identity() == ours.identity() }); i >= 0 {
		return candidates[i]
	}
	// A name that the other side still has was not changed, so two rpcs that trade ids are no pair of renames.
	renamed := slices.DeleteFunc(slices.Clone(candidates), func(t *Type) bool {
		return t.role() != ours.role() || p.program.declared[t.identity()] || p.node.declared[ours.identity()]
	})
	shared := len(candidates) > 1 || len(p.program.at(ours)) > 1
	for _, matches := range []func(*Type) bool{
		func(t *Type) bool { return !shared || t.Name.hash == ours.Name.hash },
		func(t *Type) bool { return t.Size == ours.Size },
	} {
		if i := slices.IndexFunc(renamed, matches); i >= 0 {
			return renamed[i]
		}
	}
	for _, theirs := range candidates {
		if p.mistakable(ours, theirs) {
			other := "another message"
			if !theirs.Namespace.Hashed {
				other = theirs.FullName()
			}
			p.refuse(subject, keepID, "has the id 0x%04X, which on the node is that of %s", ours.ID, other)
			return nil
		}
	}
	p.absent = true
	return nil
}

// mistakable reports whether a reader of one of two messages with the same id and version would take the other.
func (p *pairer) mistakable(ours, theirs *Type) bool {
	switch {
	case ours.Size == theirs.Size || ours.isExtensible() || theirs.isExtensible():
		return true
	case ours.Size < theirs.Size:
		return !p.program.checksSize(ours)
	}
	return !p.node.checksSize(theirs)
}
