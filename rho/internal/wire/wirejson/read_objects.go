package wirejson

import (
	"encoding/json"
	"strconv"
)

// key reads a key. At the end of the object there is none.
func (r *rhoReader) key() (name string, found bool, err error) {
	token, err := r.next()
	name, found = token.(string)
	return name, found, err
}

func (r *rhoReader) unknownKey(s *rhoShape, name string) error {
	return r.errorf("unknown key %s%s", rhoDescribe(name), s.didYouMean(name))
}

func (r *rhoReader) fields(s *rhoShape, wire []byte) error {
	wire[0] = s.Version
	seen := make([]bool, len(s.Members))
	for {
		name, found, err := r.key()
		if err != nil {
			return err
		} else if !found {
			return r.missingFields(s, seen, wire)
		}
		i := s.keys().find([]byte(name))
		if i < 0 {
			return r.unknownKey(s, name)
		} else if seen[i] {
			return r.errorf("the key %q is given twice", name)
		}
		seen[i] = true
		if err := r.nextValue("."+name, s.Members[i].Shape, wire[s.Members[i].Number:]); err != nil {
			return err
		}
	}
}

func (r *rhoReader) missingFields(s *rhoShape, seen []bool, wire []byte) error {
	for i, field := range s.Members {
		if seen[i] {
			continue
		}
		if !r.zeroMissing && s.requires(i) {
			return r.errorf("the key %q is missing; the field has no default", field.Name)
		}
		s.fillField(i, wire)
	}
	return nil
}

// requires reports whether a field's key must be given.
func (s *rhoShape) requires(field int) bool {
	return field < len(s.Members)-s.Extensions && s.Members[field].Shape.Kind != rhoOption && s.defaultOf(field) == ""
}

func (s *rhoShape) defaultOf(field int) string {
	if field < len(s.Defaults) {
		return s.Defaults[field]
	}
	return ""
}

// fillField gives a field of a message its default, or else the defaults within it.
func (s *rhoShape) fillField(i int, wire []byte) {
	field := s.Members[i]
	copy(wire[field.Number:], s.defaultOf(i))
	rhoFill(field.Shape, wire[field.Number:])
}

// rhoFill writes the version and the defaults of each message that a value always holds, into zeroed bytes.
func rhoFill(s *rhoShape, wire []byte) {
	if s.Kind == rhoMessage {
		wire[0] = s.Version
		for i := range s.Members {
			s.fillField(i, wire)
		}
	}
	for at := 0; s.Kind == rhoArray && at < s.Size; at += s.Element.Size {
		rhoFill(s.Element, wire[at:])
	}
}

func (r *rhoReader) arm(s *rhoShape, wire []byte) error {
	name, found, err := r.key()
	if err != nil {
		return err
	} else if !found {
		return r.errorf("a union is an object with one key, or null")
	}
	if i := s.keys().find([]byte(name)); i >= 0 {
		rhoStore(wire[:rhoTagSize], uint64(s.Members[i].Number))
		err = r.nextValue("."+name, s.Members[i].Shape, wire[rhoTagSize:])
	} else {
		err = r.unknownArm(s, name, wire)
	}
	if err != nil {
		return err
	}
	token, err := r.next()
	if err == nil && token != json.Delim('}') {
		return r.errorf("a union has one key, and this has more after %q", name)
	}
	return err
}

// unknownArm reads the bytes of an open union, under a key that is their tag.
func (r *rhoReader) unknownArm(s *rhoShape, key string, wire []byte) error {
	tag, err := strconv.ParseUint(key, 10, 8*rhoTagSize)
	if s.Element == nil || err != nil || strconv.FormatUint(tag, 10) != key {
		return r.unknownKey(s, key)
	} else if tag == 0 {
		return r.errorf("the tag 0 means no arm; write null")
	}
	for _, arm := range s.Members {
		if arm.Number == int64(tag) {
			return r.errorf("the tag %d has an arm; write %q", tag, arm.Name)
		}
	}
	rhoStore(wire[:rhoTagSize], tag)
	r.path = append(r.path, "."+key)
	token, err := r.next()
	if err == nil {
		_, err = r.items(&rhoU8, token, wire[rhoTagSize:s.Size])
	}
	r.path = r.path[:len(r.path)-1]
	return err
}
