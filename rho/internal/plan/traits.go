package plan

import "github.com/rules-rho/rules_rho/rho/schema"

// Traits is the set of kinds that a type is or holds, at any depth. It tells a
// back end which checks and helpers a value needs.
type Traits uint8

// The kinds that need more than a copy.
const (
	HasBool Traits = 1 << iota
	HasText
	HasList
	HasUnion
	HasMessage

	// Checked kinds have bytes that a reader may refuse: a count, a tag or a version.
	Checked = HasList | HasUnion | HasMessage
)

// TraitTable remembers traits, as a type may hold another along very many paths.
type TraitTable map[schema.Type]Traits

// Has reports whether a type is or holds any of the given kinds.
func (table TraitTable) Has(t schema.Type, kinds Traits) bool { return table.of(t)&kinds != 0 }

// MembersHave is Has for the fields of a message or the arms of a union, and not for the type itself.
func (table TraitTable) MembersHave(t schema.Type, kinds Traits) bool {
	return table.ofMembers(t)&kinds != 0
}

func (table TraitTable) of(t schema.Type) Traits {
	switch t := t.(type) {
	case schema.Scalar:
		if t == schema.Bool {
			return HasBool
		}
	case schema.Text:
		return HasText
	case schema.Array:
		return table.of(t.Elem)
	case schema.List:
		return HasList | table.of(t.Elem)
	case *schema.Message:
		return HasMessage | table.ofMembers(t)
	case *schema.Union:
		return HasUnion | table.ofMembers(t)
	}
	return 0
}

func (table TraitTable) ofMembers(t schema.Type) Traits {
	traits, known := table[t]
	if !known {
		for _, member := range Members(t) {
			traits |= table.of(member.Type)
		}
		table[t] = traits
	}
	return traits
}

// Numbers returns the scalar and the count of a type whose bytes are scalars
// end to end: a scalar, an enum, or arrays of one. Otherwise the count is 0.
func Numbers(t schema.Type) (scalar schema.Scalar, count int) {
	switch t := t.(type) {
	case schema.Scalar:
		return t, 1
	case *schema.Enum:
		return t.Scalar(), 1
	case schema.Array:
		scalar, count = Numbers(t.Elem)
		return scalar, count * t.Length
	}
	return 0, 0
}
