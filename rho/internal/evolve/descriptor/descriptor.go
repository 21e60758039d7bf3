// Package descriptor records a schema as stable JSON, which users commit as the
// baseline of the breaking check. It holds no path, position or comment, so
// moving or formatting a file never changes it.
package descriptor

import "github.com/rules-rho/rules_rho/rho/internal/base/diag"

// The formats, all of which Parse must read. The second only adds keys, each left out where it does not apply.
// It has its own number because the first release would ignore them, and pass a change that breaks.
const (
	firstFormat  = 1
	latestFormat = 2
)

// Descriptor is a whole schema. Namespaces and declarations are ordered by name.
type Descriptor struct {
	Format     int         `json:"format"`
	Namespaces []Namespace `json:"namespaces"`
}

// Named is what every entry has.
type Named struct {
	Name string `json:"name"`
	// Span is the place in the schema, and is zero in a descriptor that was parsed.
	Span diag.Span `json:"-"`
}

func (n Named) name() string { return n.Name }

// Marks holds the annotations that never touch the wire.
type Marks struct {
	Deprecated string `json:"deprecated,omitempty"`
	CName      string `json:"c_name,omitempty"`
}

// Namespace is a set of declarations with one version byte.
type Namespace struct {
	Named
	Version   uint8      `json:"version"`
	Constants []Constant `json:"constants,omitempty"`
	Enums     []Enum     `json:"enums,omitempty"`
	Messages  []Message  `json:"messages,omitempty"`
	Unions    []Union    `json:"unions,omitempty"`
	RPCs      []RPC      `json:"rpcs,omitempty"`
	Services  []Service  `json:"services,omitempty"`
}

// FullName returns the name by which a Type refers to one of the namespace's declarations.
func (n *Namespace) FullName(name string) string {
	if n.Name == "" {
		return name
	}
	return n.Name + "." + name
}

// Constant is a named number, bool or string.
type Constant struct {
	Named
	Type  Type   `json:"type"`
	Value Value  `json:"value"`
	Unit  string `json:"unit,omitempty"`
	Marks
}

// Enum has its values in the order written.
type Enum struct {
	Named
	// Type is empty if the schema writes none.
	Type  Type `json:"type,omitempty"`
	Flags bool `json:"flags,omitempty"`
	Marks
	Values []EnumValue `json:"values"`
}

// Integer returns the type that carries the enum.
func (e *Enum) Integer() Type {
	if e.Type != "" {
		return e.Type
	}
	for _, value := range e.Values {
		if value.NeedsUnsigned() {
			return "u32"
		}
	}
	return "i32"
}

// EnumValue is one name in an Enum.
type EnumValue struct {
	Named
	Number Value `json:"number"`
	// Was holds its former names, as written.
	Was []string `json:"was,omitempty"`
	Marks
}

// NeedsUnsigned reports whether the number is above those of an i32.
func (v EnumValue) NeedsUnsigned() bool { return v.Number.Compare("2147483647") > 0 }

// Message has an ID of 0 if the schema gives it none.
type Message struct {
	Named
	ID   uint16 `json:"id,omitempty"`
	Size int    `json:"size"`
	// MinSize is the size without the extensions. It is 0 unless the message has that block, even an empty one.
	MinSize int `json:"min_size,omitempty"`
	Marks
	Fields []Field `json:"fields"`
	// Reserved is in wire order, and no two of them touch.
	Reserved []Reserved `json:"reserved,omitempty"`
}

// Reserved is bytes of a Message that are kept for later fields.
type Reserved struct {
	Offset int `json:"offset"`
	Size   int `json:"size"`
}

// End returns the offset after the last byte.
func (r Reserved) End() int { return r.Offset + r.Size }

// Union has its arms in the order of their tags.
type Union struct {
	Named
	Size int `json:"size"`
	// Reserved is the least room for an arm. Above 0 the union is open.
	Reserved int `json:"reserved,omitempty"`
	Marks
	Arms []Field `json:"arms"`
}

// Field is a field of a Message, or with a Tag an arm of a Union.
type Field struct {
	Named
	Tag       uint32 `json:"tag,omitempty"`
	Type      Type   `json:"type"`
	Offset    int    `json:"offset"`
	Size      int    `json:"size"`
	Extension bool   `json:"extension,omitempty"`
	// Default is a number for an enum or flags.
	Default Value  `json:"default,omitempty"`
	Unit    string `json:"unit,omitempty"`
	Range   *Range `json:"range,omitempty"`
	// Was holds its former names, as written.
	Was []string `json:"was,omitempty"`
	Marks
}

// End returns the offset after the last byte.
func (f Field) End() int { return f.Offset + f.Size }

// RPC names its messages in full. Error is empty if it has no error block.
type RPC struct {
	Named
	Request  Type `json:"request"`
	Response Type `json:"response"`
	Error    Type `json:"error,omitempty"`
	// Transfer is "upload", "download" or empty.
	Transfer string `json:"transfer,omitempty"`
	Marks
}

// Service names its rpcs and the messages of its events in full, inherited ones too.
type Service struct {
	Named
	Edge bool `json:"edge,omitempty"`
	Marks
	RPCs   []string `json:"rpcs"`
	Events []string `json:"events,omitempty"`
}
