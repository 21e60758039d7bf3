package wirejson

// rhoAppendJSON appends the value whose valid bytes begin wire.
func rhoAppendJSON(s *rhoShape, out, wire []byte) []byte {
	wire = wire[:s.Size]
	switch s.Kind {
	case rhoFlag:
		return rhoAppendBool(out, wire[0])
	case rhoUnsigned, rhoMasks:
		return rhoAppendUint(out, rhoLoad(wire))
	case rhoSigned:
		return rhoAppendInt(out, wire)
	case rhoFloat:
		return rhoAppendFloat(out, wire)
	case rhoText:
		return rhoAppendString(out, wire)
	case rhoArray:
		return s.Element.appendEach(out, wire)
	case rhoList:
		return s.Element.appendEach(out, wire[rhoCountSize:][:int(rhoLoad(wire[:rhoCountSize]))*s.Element.Size])
	case rhoOption:
		if wire[0] == 0 {
			return append(out, "null"...)
		}
		return rhoAppendJSON(s.Element, out, wire[1:])
	case rhoUnion:
		return s.appendArm(out, int64(rhoLoad(wire[:rhoTagSize])), wire[rhoTagSize:])
	}
	return s.appendFields(out, wire)
}

func (s *rhoShape) appendFields(out, wire []byte) []byte {
	fields := s.keys().members
	if len(fields) == 0 {
		return append(out, "{}"...)
	}
	out = append(out, '{')
	for i := range fields {
		field := &fields[i]
		if start := len(out); field.length > 0 && cap(out)-start >= rhoKeyRoom {
			// A copy of fixed size needs no call.
			*(*[rhoKeyRoom]byte)(out[start : start+rhoKeyRoom]) = field.quoted
			out = out[:start+field.length]
		} else {
			out = rhoAppendKey(out, field.name)
		}
		switch value := wire[field.start:field.end]; field.kind {
		case rhoUnsigned:
			out = rhoAppendUint(out, rhoLoad(value))
		case rhoSigned:
			out = rhoAppendInt(out, value)
		case rhoFloat:
			out = rhoAppendFloat(out, value)
		case rhoFlag:
			out = rhoAppendBool(out, value[0])
		case rhoText:
			out = rhoAppendString(out, value)
		default:
			out = rhoAppendJSON(field.shape, out, value)
		}
		out = append(out, ',')
	}
	out[len(out)-1] = '}'
	return out
}

func rhoAppendBool(out []byte, flag byte) []byte {
	if flag != 0 {
		return append(out, "true"...)
	}
	return append(out, "false"...)
}

// rhoAppendKey escapes nothing, as a schema's names need none.
func rhoAppendKey(out []byte, name string) []byte {
	return append(append(append(out, '"'), name...), '"', ':')
}

func (s *rhoShape) appendArm(out []byte, tag int64, wire []byte) []byte {
	for i := range s.Members {
		if arm := &s.Members[i]; arm.Number == tag {
			return append(rhoAppendJSON(arm.Shape, rhoAppendKey(append(out, '{'), arm.Name), wire), '}')
		}
	}
	if tag == 0 || s.Element == nil {
		return append(out, "null"...)
	}
	out = append(rhoAppendUint(append(out, '{', '"'), uint64(tag)), '"', ':')
	return append(rhoAppendJSON(s.Element, out, wire), '}')
}

// appendEach appends an array of the values that fill slots.
func (s *rhoShape) appendEach(out, slots []byte) []byte {
	if len(slots) == 0 {
		return append(out, "[]"...)
	}
	out = append(out, '[')
	for size := s.Size; len(slots) > 0; slots = slots[size:] {
		switch s.Kind {
		case rhoUnsigned:
			out = rhoAppendUint(out, rhoLoad(slots[:size]))
		case rhoSigned:
			out = rhoAppendInt(out, slots[:size])
		case rhoFloat:
			out = rhoAppendFloat(out, slots[:size])
		case rhoFlag:
			out = rhoAppendBool(out, slots[0])
		case rhoText:
			out = rhoAppendString(out, slots[:size])
		case rhoMessage:
			out = s.appendFields(out, slots)
		default:
			out = rhoAppendJSON(s, out, slots)
		}
		out = append(out, ',')
	}
	out[len(out)-1] = ']'
	return out
}
