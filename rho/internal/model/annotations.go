package model

// Annotations is what a schema adds to a declaration, a field or a value. Few have any, so they hold it by pointer.
type Annotations struct {
	Unit, Deprecated, CName string
	Range                   *Range
	// Default and Extension are a field's.
	Default   any
	Extension bool
	// OwnID is set on a message whose id comes from @id, and so is no other's.
	OwnID bool
	// Was is a field's or a value's, Transfer an rpc's, Edge and Events a service's, and Event a message's.
	Was      []string
	Transfer Transfer
	Edge     bool
	Events   []*Event
	Event    *Event
}

// Range is the values that a number may have. Both ends are inclusive.
type Range struct {
	// Low and High are int64s for a signed type, uint64s for an unsigned one, or float64s.
	Low, High any
}

// Contains reports whether a number of the ends' type lies within them. NaN does not.
func (r *Range) Contains(number any) bool {
	return contains[int64](r, number) || contains[uint64](r, number) || contains[float64](r, number)
}

func contains[T int64 | uint64 | float64](r *Range, number any) bool {
	value, isT := number.(T)
	low, hasT := r.Low.(T)
	return isT && hasT && low <= value && value <= r.High.(T)
}

// Annotated is a Named, a *Field or an *EnumValue.
type Annotated interface{ annotations() **Annotations }

func (d *Declaration) annotations() **Annotations { return &d.added }
func (f *Field) annotations() **Annotations       { return &f.added }
func (v *EnumValue) annotations() **Annotations   { return &v.added }

// Annotate returns the annotations of something, for the resolver to fill in.
func Annotate(of Annotated) *Annotations {
	if *of.annotations() == nil {
		*of.annotations() = &Annotations{}
	}
	return *of.annotations()
}

var none Annotations

func (a *Annotations) orNone() *Annotations {
	if a == nil {
		return &none
	}
	return a
}

// HasOwnID reports whether a message's id comes from @id, so that no other message of its version may have it.
func HasOwnID(m *Message) bool { return m.added.orNone().OwnID }

// Deprecated returns the reason of its @deprecated, or "".
func (d *Declaration) Deprecated() string { return d.added.orNone().Deprecated }

// CName returns its @c_name, or "".
func (d *Declaration) CName() string { return d.added.orNone().CName }

// Unit returns its @unit, or "".
func (c *Constant) Unit() string { return c.added.orNone().Unit }

// Deprecated returns the reason of its @deprecated, or "".
func (v *EnumValue) Deprecated() string { return v.added.orNone().Deprecated }

// CName returns its @c_name, or "".
func (v *EnumValue) CName() string { return v.added.orNone().CName }

// Deprecated returns the reason of its @deprecated, or "".
func (f *Field) Deprecated() string { return f.added.orNone().Deprecated }

// CName returns its @c_name, or "".
func (f *Field) CName() string { return f.added.orNone().CName }

// Unit returns the @unit of the field or else of its alias, or "".
func (f *Field) Unit() string { return f.added.orNone().Unit }

// Range returns the @range of the field or else of its alias, or nil. It holds for each number in an array, list or option.
func (f *Field) Range() *Range { return f.added.orNone().Range }

// Default returns the value after "=", or nil. It has the Go type of a Constant's Value, and for an enum or flags is an int64 like a Number.
func (f *Field) Default() any { return f.added.orNone().Default }

// IsExtension reports whether the field is in its message's extensions block.
func (f *Field) IsExtension() bool { return f.added.orNone().Extension }

// Was returns the names in its @was, as written, or nil. The result is shared.
func (f *Field) Was() []string { return f.added.orNone().Was }

// Was returns the names in its @was, as written, or nil. The result is shared.
func (v *EnumValue) Was() []string { return v.added.orNone().Was }
