package dynamic

import (
	"encoding"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"

	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
	"github.com/rules-rho/rules_rho/rho/internal/wire/wirejson"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// Set changes a field, or anything inside one. A union on the path takes the arm
// named, and an option on it becomes present. It takes what [Message.Get] returns, and also:
//
//	a number           any Go number that fits, and for an integer is whole
//	an enum            a number, or the name of a value
//	flags              the same, names joined by "|", or a slice of names
//	a message          a generated struct, or a map[string]any with every field that JSON needs
//	a union            nil for no arm
//	T[N] and T[<=N]    any slice or array
//	T?                 nil for no value
func (m *Message) Set(path string, value any) error {
	if m.typ == nil {
		return errNoType
	}
	return within(m.typ.Name, visit(m.typ, m.wire, "."+path, true, func(t schema.Type, wire []byte) error {
		staged := make([]byte, len(wire))
		if err := put(t, staged, value); err != nil {
			return err
		}
		copy(wire, staged)
		return nil
	}))
}

// put writes a value over zeros.
func put(t schema.Type, wire []byte, value any) error {
	wire = wire[:t.WireSize()]
	switch t := t.(type) {
	case schema.Scalar:
		return putScalar(t, wire, value)
	case *schema.Enum:
		return putEnum(t, wire, value)
	case schema.Text:
		text := reflect.ValueOf(value)
		if text.Kind() != reflect.String {
			return mismatch(t, value)
		}
		copy(wire, text.String())
		return wirejson.TextError(t.String(), text.String(), t.Length)
	case *schema.Message:
		return putMessage(t, wire, value)
	case *schema.Union:
		return putArm(t, wire, value)
	case schema.Optional:
		if value == nil {
			return nil
		}
		wire[0] = 1
		return put(t.Elem, wire[schema.PresenceSize:], value)
	case schema.Array, schema.List:
		return putItems(t, wire, value)
	default:
		panic(model.Unknown(t))
	}
}

func mismatch(t schema.Type, value any) error {
	found := fmt.Sprintf("%T", value)
	switch value := value.(type) {
	case *Message:
		if value != nil && value.typ != nil {
			found = value.typ.String()
		}
	case Enum:
		if value.Type != nil {
			found = value.Type.String()
		}
	}
	if _, isNamed := t.(schema.Named); isNamed && found == t.String() {
		found = "that of another load of the schema"
	}
	return fmt.Errorf("expected %s, found %s", t, found)
}

func putMessage(t *schema.Message, wire []byte, value any) error {
	switch value := value.(type) {
	case *Message:
		if value != nil && value.typ == t {
			copy(wire, value.wire)
			return nil
		}
	case map[string]any:
		return putFields(t, wire, value)
	case nil:
	default:
		// A generated struct has its methods on the pointer.
		pointer := reflect.New(reflect.TypeOf(value))
		pointer.Elem().Set(reflect.ValueOf(value))
		for _, candidate := range []any{value, pointer.Interface()} {
			if generated, ok := candidate.(encoding.BinaryMarshaler); ok {
				return putGenerated(t, wire, generated)
			}
		}
	}
	return mismatch(t, value)
}

func putFields(t *schema.Message, wire []byte, values map[string]any) error {
	wire[0] = t.Version()
	unused := maps.Clone(values)
	var missing error
	for _, field := range t.Fields {
		key := field.Name
		if _, given := values[key]; !given {
			key = field.JSONName
		}
		_, isOptional := field.Type.(schema.Optional)
		if value, given := values[key]; !given && (isOptional || field.IsExtension() || field.Default() != nil) {
			copy(wire[field.Offset:], layout.Fallback(field))
		} else if !given {
			missing = fmt.Errorf("the field %q is missing, and has no default", field.Name)
		} else if err := put(field.Type, wire[field.Offset:], value); err != nil {
			return within("."+field.Name, err)
		}
		delete(unused, key)
	}
	if len(unused) > 0 {
		key := slices.Min(slices.Collect(maps.Keys(unused)))
		return fmt.Errorf("unknown key %q%s", key, didYouMean(key, namesOf(t.Fields)))
	}
	return missing
}

func putArm(t *schema.Union, wire []byte, value any) error {
	held, isArm := value.(Arm)
	if !isArm && value != nil {
		return mismatch(t, value)
	}
	if held.Name == "" && held.Value == nil {
		return nil
	}
	if tag, err := strconv.ParseUint(held.Name, 10, 32); err == nil && t.Reserved > 0 {
		return putUnknownArm(t, wire, uint32(tag), held.Value)
	}
	arm, err := memberOf(t, held.Name)
	if err != nil {
		return err
	}
	store(wire[:schema.TagSize], uint64(arm.Tag))
	return within("."+arm.Name, put(arm.Type, wire[arm.Offset:], held.Value))
}

func putUnknownArm(t *schema.Union, wire []byte, tag uint32, value any) error {
	store(wire[:schema.TagSize], uint64(tag))
	data, ok := value.([]byte)
	switch room := wire[schema.TagSize:]; {
	case tag == 0:
		return errors.New("the tag 0 means no arm; give nil")
	case armOf(t, wire) != nil:
		return fmt.Errorf("the tag %d is that of the arm %q; give it by name", tag, armOf(t, wire).Name)
	case !ok:
		return fmt.Errorf("expected the bytes of an unknown arm, found %T", value)
	case len(data) > len(room):
		return tooMany(len(data), len(room))
	default:
		copy(room, data)
		return nil
	}
}

func putItems(t schema.Type, wire []byte, value any) error {
	given := reflect.ValueOf(value)
	if given.Kind() != reflect.Slice && given.Kind() != reflect.Array {
		return mismatch(t, value)
	}
	if list, isList := t.(schema.List); isList {
		if given.Len() > list.Bound {
			return tooMany(given.Len(), list.Bound)
		}
		store(wire[:schema.CountSize], uint64(given.Len()))
	}
	s := itemsOf(t, wire)
	if given.Len() != s.count {
		return fmt.Errorf("expected %d items, found %d", s.count, given.Len())
	}
	for i := range s.count {
		if err := put(s.elem, s.at(wire, i), given.Index(i).Interface()); err != nil {
			return within(index(i), err)
		}
	}
	return nil
}
