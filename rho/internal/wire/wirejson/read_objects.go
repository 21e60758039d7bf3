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

// find returns the index of a member, or -1. The search begins at likely, as keys mostly come in order.
func (s *rhoShape) find(name string, likely int) int {
	for step := 0; step < len(s.members); step++ {
		for _, i := range [...]int{likely + step, likely - 1 - step + len(s.members)} {
			if i %= len(s.members); name == s.members[i].name {
				return i
			}
		}
	}
	return -1
}

func (r *rhoReader) unknownKey(s *rhoShape, name string) error {
	return r.errorf("unknown key %s%s", rhoDescribe(name), s.didYouMean(name))
}

func (r *rhoReader) fields(s *rhoShape, wire []byte) error {
	wire[0] = s.version
	seen := make([]bool, len(s.members))
	for i := 0; ; i++ {
		name, found, err := r.key()
		if err != nil {
			return err
		} else if !found {
			return r.missingFields(s, seen, wire)
		} else if i = s.find(name, i); i < 0 {
			return r.unknownKey(s, name)
		} else if seen[i] {
			return r.errorf("the key %q is given twice", name)
		}
		seen[i] = true
		if err := r.nextValue("."+name, s.members[i].shape, wire[s.members[i].number:]); err != nil {
			return err
		}
	}
}

func (r *rhoReader) missingFields(s *rhoShape, seen []bool, wire []byte) error {
	for i, field := range s.members {
		if seen[i] {
			continue
		}
		isExtension := i >= len(s.members)-s.extensions
		if !r.zeroMissing && !isExtension && field.shape.kind != rhoOption && s.defaultOf(i) == "" {
			return r.errorf("the key %q is missing; the field has no default", field.name)
		}
		s.fillField(i, wire)
	}
	return nil
}

func (s *rhoShape) defaultOf(field int) string {
	if field < len(s.defaults) {
		return s.defaults[field]
	}
	return ""
}

// fillField gives a field of a message its default, or else the defaults within it.
func (s *rhoShape) fillField(i int, wire []byte) {
	field := s.members[i]
	copy(wire[field.number:], s.defaultOf(i))
	field.shape.fill(wire[field.number:])
}

// fill writes the version and the defaults of each message that a value always holds, into zeroed bytes.
func (s *rhoShape) fill(wire []byte) {
	if s.kind == rhoMessage {
		wire[0] = s.version
		for i := range s.members {
			s.fillField(i, wire)
		}
	}
	for at := 0; s.kind == rhoArray && at < s.size; at += s.element.size {
		s.element.fill(wire[at:])
	}
}

func (r *rhoReader) arm(s *rhoShape, wire []byte) error {
	name, found, err := r.key()
	if err != nil {
		return err
	} else if !found {
		return r.errorf("a union is an object with one key, or null")
	}
	if i := s.find(name, 0); i >= 0 {
		rhoStore(wire[:rhoTagSize], uint64(s.members[i].number))
		err = r.nextValue("."+name, s.members[i].shape, wire[rhoTagSize:])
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
	if s.element == nil || err != nil || strconv.FormatUint(tag, 10) != key {
		return r.unknownKey(s, key)
	} else if tag == 0 {
		return r.errorf("the tag 0 means no arm; write null")
	}
	for _, arm := range s.members {
		if arm.number == int64(tag) {
			return r.errorf("the tag %d has an arm; write %q", tag, arm.name)
		}
	}
	rhoStore(wire[:rhoTagSize], tag)
	r.path = append(r.path, "."+key)
	token, err := r.next()
	if err == nil {
		_, err = r.items(&rhoU8, token, wire[rhoTagSize:s.size])
	}
	r.path = r.path[:len(r.path)-1]
	return err
}
