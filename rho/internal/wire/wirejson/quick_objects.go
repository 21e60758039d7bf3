package wirejson

// rhoFewFields and rhoManyFields are the sizes of the sets in which the quick reader marks the keys that it has seen.
const rhoFewFields, rhoManyFields = 128, 4096

// quickFields reads a message from after its brace.
func (s *rhoShape) quickFields(wire, text []byte, at int) int {
	keys := s.keys()
	var few [rhoFewFields / 64]uint64
	seen := few[:]
	if len(keys.members) > rhoManyFields {
		return rhoUnsure
	} else if len(keys.members) > rhoFewFields {
		seen = make([]uint64, rhoManyFields/64)
	}
	wire[0] = s.Version
	c, at := rhoPeek(text, at)
	given, corrected := 0, false
	for guess := &keys.opening; c != '}'; given++ {
		i := int(guess.Load())
		if i >= len(keys.members) {
			return rhoUnsure
		} else if keys.members[i].isAt(text, at) {
			at += keys.members[i].length
		} else {
			likely := i
			// A correction is dear, and one in each object soon adds up to a client's order.
			if i, at = keys.quickKey(text, at, likely); i != likely && i >= 0 && !corrected {
				guess.Store(int32(i))
				corrected = true
			}
		}
		if i < 0 || seen[uint(i)/64]&(1<<(uint(i)%64)) != 0 {
			return rhoUnsure
		}
		seen[uint(i)/64] |= 1 << (uint(i) % 64)
		field := &keys.members[i]
		guess = &field.follower
		switch c, at = rhoPeek(text, at); {
		case field.kind == rhoFloat:
			at = rhoQuickFloat(wire[field.start:field.end], text, at)
		case (field.kind == rhoUnsigned || field.kind == rhoSigned) && c != '"':
			at = field.shape.quickInteger(wire[field.start:field.end], text, at)
		case field.kind == rhoMessage && c == '{':
			at = field.shape.quickFields(wire[field.start:], text, at+1)
		case field.kind == rhoFlag:
			at = rhoQuickBool(wire[field.start:], text, at)
		default:
			at = field.shape.quickValue(wire[field.start:], text, at)
		}
		if c, at = rhoPeek(text, at); c == ',' {
			_, at = rhoPeek(text, at+1)
		} else if c != '}' {
			return rhoUnsure
		}
	}
	if given < len(keys.members) && !s.quickMissing(wire, seen) {
		return rhoUnsure
	}
	return at + 1
}

// quickMissing fills in the fields that were not seen, and reports whether all of them may be left out.
func (s *rhoShape) quickMissing(wire []byte, seen []uint64) bool {
	for i := range s.Members {
		if seen[i/64]&(1<<(i%64)) == 0 {
			if s.requires(i) {
				return false
			}
			s.fillField(i, wire)
		}
	}
	return true
}

// quickArm reads a union's key and value.
func (s *rhoShape) quickArm(wire, text []byte, at int) int {
	_, key := rhoPeek(text, at)
	i, end := s.keys().quickFind(text, key)
	if at = rhoPast(text, end, ':'); i >= 0 {
		rhoStore(wire[:rhoTagSize], uint64(s.Members[i].Number))
		return s.Members[i].Shape.quickValue(wire[rhoTagSize:], text, at)
	}
	if s.Element == nil || !rhoU32.quickDigits(wire[:rhoTagSize], text, key, end) {
		return rhoUnsure
	}
	tag := int64(rhoLoad(wire[:rhoTagSize]))
	known := tag == 0
	for i := range s.Members {
		known = known || s.Members[i].Number == tag
	}
	if known {
		return rhoUnsure
	}
	_, at = rhoU8.quickItems(wire[rhoTagSize:], text, at)
	return at
}
