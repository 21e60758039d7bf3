package randfleet

import (
	"bytes"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strings"

	rs "github.com/rules-rho/rules_rho/internal/randschema"
)

// Way is the way that a value goes.
type Way bool

// The two ways.
const (
	ToNode Way = true
	ToEdge Way = false
)

// Failure is the path of the field for which one value cannot be carried, such as "points[2].x".
type Failure struct{ Path string }

func (f *Failure) under(label string) *Failure {
	if f != nil {
		f.Path = label + f.Path
	}
	return f
}

var capitalAfterDigit = regexp.MustCompile(`([0-9])([A-Z])`)

// spellings returns the ways in which generated code writes names.
func spellings(t *rs.Type, names ...string) (all []string) {
	for _, name := range names {
		if t.Kind == rs.Enum {
			all = append(all, rs.UpperSnake(name), rs.UpperSnake(capitalAfterDigit.ReplaceAllString(name, "${1}_$2")))
		} else {
			all = append(all, "Go "+rs.Pascal(name), "JSON "+rs.Snake(name))
		}
	}
	return all
}

// partners returns, for each member of from, the index of the one of to that is the same thing, or -1.
func partners(from, to *rs.Type) []int {
	found := slices.Repeat([]int{-1}, len(from.Members))
	for _, keys := range []func(rs.Member) []string{
		func(m rs.Member) []string { return []string{m.Name} },
		func(m rs.Member) []string { return spellings(from, m.Name) },
		func(m rs.Member) []string { return spellings(from, append([]string{m.Name}, m.Was...)...) },
	} {
		for i, a := range from.Members {
			for j, b := range to.Members {
				if found[i] < 0 && !slices.Contains(found, j) && slices.ContainsFunc(keys(a), func(key string) bool { return slices.Contains(keys(b), key) }) {
					found[i] = j
				}
			}
		}
	}
	return found
}

// unset returns what a field is when nobody sets it, if there is such a value.
func unset(m rs.Member, orZero bool) (rs.Value, bool) {
	held := m.Type
	for held.Kind == rs.Array {
		held = held.Elem
	}
	switch {
	case m.Default != nil, m.Extension, orZero, held.Kind == rs.Option, held.Kind == rs.List, held.Kind == rs.Union:
		return m.Fallback(), true
	case held.Kind == rs.Message:
		return m.Fallback(), !slices.ContainsFunc(held.Members, func(field rs.Member) bool { _, has := unset(field, false); return !has })
	}
	return rs.Value{}, false
}

func bare(t *rs.Type) *rs.Type {
	if t.Kind == rs.Option {
		return t.Elem
	}
	return t
}

// Refuses reports whether no value at all can be translated from one type to another.
func (way Way) Refuses(from, to *rs.Type) bool {
	from, to = bare(from), bare(to)
	sameInteger := isInteger(from.Carrier()) && isInteger(to.Carrier()) && from.Carrier().ScalarName() == to.Carrier().ScalarName()
	switch {
	case isInteger(from) && isInteger(to), sameInteger && from.Kind != to.Kind:
		return false
	case from.Kind != to.Kind, from.Kind == rs.Array && from.Length != to.Length:
		return true
	case from.Elem != nil:
		return way.Refuses(from.Elem, to.Elem)
	case from.Kind == rs.Message && from.File.Namespace.Version != to.File.Namespace.Version, from.Flags != to.Flags && !sameInteger:
		return true
	}
	paired := partners(from, to)
	for i, a := range from.Members {
		if paired[i] < 0 {
			if from.Kind == rs.Message && way == ToNode && lacksUnset(a) {
				return true
			}
		} else if b := to.Members[paired[i]]; from.Kind == rs.Enum {
			if from.Flags != to.Flags && a.Number != b.Number {
				return true
			}
		} else if a.Unit != "" && b.Unit != "" && a.Unit != b.Unit || way.Refuses(a.Type, b.Type) {
			return true
		}
	}
	for j, b := range to.Members {
		if to.Kind == rs.Message && !slices.Contains(paired, j) && lacksUnset(b) {
			return true
		}
	}
	return false
}

func lacksUnset(m rs.Member) bool {
	_, has := unset(m, false)
	return !has
}

// Translate returns what the reader gets for a value, of types that it does not refuse.
func (way Way) Translate(from, to *rs.Type, v rs.Value) (rs.Value, *Failure) {
	carried, failure := way.carry(from, to, v)
	if failure != nil {
		failure.Path = strings.TrimPrefix(failure.Path, ".")
	}
	return carried, failure
}

func failUnless(ok bool) *Failure {
	if ok {
		return nil
	}
	return &Failure{}
}

func (way Way) carry(from, to *rs.Type, v rs.Value) (rs.Value, *Failure) {
	switch {
	case from.Kind == rs.Option && len(v.Items) == 0:
		return v, failUnless(to.Kind == rs.Option)
	case from.Kind == rs.Option:
		return way.carry(from.Elem, to, v.Items[0])
	case to.Kind == rs.Option:
		item, failure := way.carry(from, to.Elem, v)
		return rs.Value{Items: []rs.Value{item}}, failure
	case from.Kind == rs.Message:
		return way.carryFields(from, to, v)
	case from.Kind == rs.Union:
		return way.carryArm(from, to, v)
	case from.Kind == rs.Text:
		return v, failUnless(len(v.Text) <= to.Length)
	case from.Kind == rs.Float:
		return carryFloat(from, to, v)
	case from.Flags && to.Flags:
		return carryFlags(from, to, v)
	case from.Kind == rs.Enum && to.Kind == rs.Enum && from.Flags == to.Flags:
		return carryEnum(from, to, v)
	case from.Elem == nil:
		return v, failUnless(from.Kind == rs.Bool || holds(to, from, v.Bits))
	case len(v.Items) > to.Length:
		return v, &Failure{}
	}
	var carried rs.Value
	for i, item := range v.Items {
		item, failure := way.carry(from.Elem, to.Elem, item)
		if carried.Items = append(carried.Items, item); failure != nil {
			return v, failure.under(fmt.Sprintf("[%d]", i))
		}
	}
	return carried, nil
}

// holds reports whether a type has the number that those bits are in another.
func holds(t, other *rs.Type, bits uint64) bool {
	number := new(big.Int).SetUint64(bits)
	if other.Carrier().Kind == rs.Signed {
		number.SetInt64(int64(bits))
	}
	low, end := new(big.Int), new(big.Int).Lsh(big.NewInt(1), uint(8*t.Size()))
	if t.Carrier().Kind == rs.Signed {
		low.Neg(end.Rsh(end, 1))
	}
	return low.Cmp(number) <= 0 && number.Cmp(end) < 0
}

func carryFloat(from, to *rs.Type, v rs.Value) (rs.Value, *Failure) {
	switch {
	case from.Length == to.Length:
		return v, nil
	case to.Length == 8:
		return rs.Value{Bits: math.Float64bits(float64(v.Scalar(from).(float32)))}, nil
	}
	wide := v.Scalar(from).(float64)
	exact := math.IsNaN(wide)
	if !exact {
		_, accuracy := big.NewFloat(wide).Float32()
		exact = accuracy == big.Exact
	}
	return rs.Value{Bits: uint64(math.Float32bits(float32(wide)))}, failUnless(exact)
}

func carryEnum(from, to *rs.Type, v rs.Value) (rs.Value, *Failure) {
	var meant []int64
	for i, j := range partners(from, to) {
		if j >= 0 && uint64(from.Members[i].Number) == v.Bits {
			meant = append(meant, to.Members[j].Number)
		}
	}
	if len(meant) > 0 {
		return rs.Value{Bits: uint64(meant[0])}, failUnless(slices.Min(meant) == slices.Max(meant))
	}
	return v, failUnless(holds(to, from, v.Bits) && !slices.ContainsFunc(to.Members, func(m rs.Member) bool { return uint64(m.Number) == v.Bits }))
}

// ownBits returns the bits of a flag, but for those of a wider mask that are flags themselves.
func ownBits(t *rs.Type, mask int64) (own []uint64) {
	for bit := uint64(1); bit != 0; bit <<= 1 {
		isFlag := slices.ContainsFunc(t.Members, func(m rs.Member) bool { return uint64(m.Number) == bit })
		if uint64(mask) == bit || uint64(mask)&bit != 0 && !isFlag {
			own = append(own, bit)
		}
	}
	return own
}

func carryFlags(from, to *rs.Type, v rs.Value) (carried rs.Value, _ *Failure) {
	meant := map[uint64][]uint64{}
	for i, j := range partners(from, to) {
		if j < 0 {
			continue
		}
		sources, targets := ownBits(from, from.Members[i].Number), ownBits(to, to.Members[j].Number)
		if from.Members[i].Number == to.Members[j].Number {
			targets = sources
		}
		for k := 0; k < len(sources) && len(sources) == len(targets); k++ {
			meant[sources[k]] = append(meant[sources[k]], targets[k])
		}
	}
	for bit := uint64(1); bit != 0; bit <<= 1 {
		switch targets := meant[bit]; {
		case v.Bits&bit == 0:
		case len(targets) > 0 && slices.Min(targets) == slices.Max(targets):
			carried.Bits |= targets[0]
		case len(targets) == 0 && holds(to, from, bit) && !slices.ContainsFunc(to.Members, func(m rs.Member) bool { return uint64(m.Number)&bit != 0 }):
			carried.Bits |= bit
		default:
			return v, &Failure{}
		}
	}
	return carried, nil
}

// label is the program's name for a pair of members.
func (way Way) label(from, to rs.Member) string {
	if way == ToNode {
		return "." + from.Name
	}
	return "." + to.Name
}

func (way Way) carryFields(from, to *rs.Type, v rs.Value) (carried rs.Value, failure *Failure) {
	for _, field := range to.Members {
		carried.Items = append(carried.Items, field.Fallback())
	}
	for i, j := range partners(from, to) {
		field := from.Members[i]
		if j >= 0 {
			if carried.Items[j], failure = way.carry(field.Type, to.Members[j].Type, v.Items[i]); failure != nil {
				return v, failure.under(way.label(field, to.Members[j]))
			}
		} else if way == ToNode && !bytes.Equal(rs.Encode(field.Type, v.Items[i]), rs.Encode(field.Type, field.Fallback())) {
			return v, &Failure{"." + field.Name}
		}
	}
	return carried, nil
}

func (way Way) carryArm(from, to *rs.Type, v rs.Value) (rs.Value, *Failure) {
	if v.Bits == 0 {
		return v, nil
	}
	room, label := bytes.TrimRight(v.Unknown, "\x00"), ""
	if i := slices.IndexFunc(from.Members, func(m rs.Member) bool { return uint64(m.Number) == v.Bits }); i >= 0 {
		arm := from.Members[i]
		if j := partners(from, to)[i]; j >= 0 {
			item, failure := way.carry(arm.Type, to.Members[j].Type, v.Items[0])
			return rs.Value{Bits: uint64(to.Members[j].Number), Items: []rs.Value{item}}, failure.under(way.label(arm, to.Members[j]))
		}
		room, label = rs.Encode(arm.Type, v.Items[0]), "."+arm.Name
	}
	if !to.IsOpen() || to.Arm(v.Bits) != nil || len(room) > to.Room() {
		return v, &Failure{label}
	}
	return rs.Value{Bits: v.Bits, Unknown: append(slices.Clone(room), make([]byte, to.Room()-len(room))...)}, nil
}

// loses reports whether a value has a field set at whose offset the reader has none.
func loses(from, to *rs.Type, v rs.Value) bool {
	fromOffsets, toOffsets := []int(nil), []int(nil)
	if from.Kind == rs.Message {
		fromOffsets, _ = from.Offsets()
		toOffsets, _ = to.Offsets()
	}
	for i, item := range v.Items {
		fromItem, toItem := from.ItemType(v, i), to.Elem
		if from.Kind == rs.Union && to.Arm(v.Bits) != nil {
			toItem = to.Arm(v.Bits).Type
		} else if from.Kind == rs.Message {
			if j := slices.Index(toOffsets, fromOffsets[i]); j >= 0 {
				toItem = to.Members[j].Type
			} else if !bytes.Equal(rs.Encode(fromItem, item), rs.Encode(fromItem, from.Members[i].Fallback())) {
				return true
			}
		}
		if toItem != nil && loses(fromItem, toItem, item) {
			return true
		}
	}
	return false
}

// Likely returns a random value that has a fair chance to be carried: some of its fields are left as they fall back.
func (v *Versions) Likely(t *rs.Type) rs.Value {
	return v.calm(t, rs.NewValidValue(v.Rand, t), pick(v, 0, 2, 5, 8))
}

func (v *Versions) calm(t *rs.Type, value rs.Value, tenths int) rs.Value {
	for i := range value.Items {
		value.Items[i] = v.calm(t.ItemType(value, i), value.Items[i], tenths)
		if t.Kind == rs.Message && v.IntN(10) < tenths && rs.OutOfRange(&rs.Type{Kind: rs.Message, Members: t.Members[i : i+1]}, rs.Value{Items: []rs.Value{t.Members[i].Fallback()}}) == nil {
			value.Items[i] = t.Members[i].Fallback()
		}
	}
	return value
}

// AllNamed reports whether a value has no enum number, flag or arm that its own type lacks.
func AllNamed(t *rs.Type, v rs.Value) bool {
	unnamed := v.Bits
	switch {
	case t.Flags:
		for _, flag := range t.Members {
			unnamed &^= uint64(flag.Number)
		}
		return unnamed == 0
	case t.Kind == rs.Enum:
		return slices.ContainsFunc(t.Members, func(m rs.Member) bool { return uint64(m.Number) == v.Bits })
	case t.Kind == rs.Union && v.Bits != 0 && t.Arm(v.Bits) == nil:
		return false
	}
	for i, item := range v.Items {
		if !AllNamed(t.ItemType(v, i), item) {
			return false
		}
	}
	return true
}
