package randschema

import "slices"

// DefaultValue returns a type's zero, except that each field of a message, in arrays too, has its default.
func DefaultValue(t *Type) (v Value) {
	switch t.Kind {
	case Array:
		for range t.Length {
			v.Items = append(v.Items, DefaultValue(t.Elem))
		}
	case Message:
		for _, field := range t.Members {
			v.Items = append(v.Items, field.Fallback())
		}
	}
	return v
}

// Fallback returns what a field holds when the input leaves it out.
func (m Member) Fallback() Value {
	if m.Default != nil {
		return *m.Default
	}
	return DefaultValue(m.Type)
}

// mayBeLeftOut reports whether JSON can do without a field's key.
func (m Member) mayBeLeftOut() bool {
	return m.Default != nil || m.Extension || m.Type.Kind == Option
}

// HasDefaults reports whether a default that the schema gives is part of DefaultValue.
func (t *Type) HasDefaults() bool {
	if t.Kind == Array {
		return t.Elem.HasDefaults()
	}
	return t.Kind == Message && slices.ContainsFunc(t.Members, func(field Member) bool { return field.Default != nil || field.Type.HasDefaults() })
}
