// Package syntax turns the text of a .rho file into a syntax tree.
//
// It parses generously: what a name refers to, and whether a number fits, is
// for package resolve to decide.
package syntax

import "github.com/rules-rho/rules_rho/rho/internal/base/diag"

// File is one parsed file.
type File struct {
	Source *diag.Source
	// Decls holds the header lines, declarations and ordinary code, in order.
	Decls []Decl
	// Comments holds every comment in order, those within ordinary code too.
	Comments []diag.Span
	// Extended is set if the file uses a construct that the first release did not have.
	Extended bool
	// Mistakes is what Parse returned, with the fixes.
	Mistakes []diag.Finding
	// Lost holds the names of declarations too broken to keep.
	Lost []string
	// Damaged is set if a mistake may have hidden any number of names, as a broken include does.
	Damaged bool
}

// Decl is a *Header, *Const, *Alias, *Enum, *Message, *Union, *RPC, *Attribute, *Service or *Ordinary.
type Decl interface{ Base() *Node }

// Node is what every declaration and member has.
type Node struct {
	// Span runs from the first token to the last, without a closing "," or ";".
	Span diag.Span
	Name Name
	// Doc is the text of the comments directly above the node and trailing on its line.
	Doc string
	// DocComments holds the comments that Doc comes from, in order.
	DocComments []diag.Span
	Annotations []Annotation
}

// Annotation is "@name" with any arguments in parentheses.
type Annotation struct {
	Span      diag.Span
	Name      Name
	Arguments []Literal
}

// Base returns the node itself.
func (n *Node) Base() *Node { return n }

// Name is an identifier, or several joined by dots.
type Name struct {
	Text string
	Span diag.Span
}

// Header is a module, namespace, include, import or feature line. For include
// and feature, Name.Text is the string's value and Name.Span covers its quotes.
type Header struct {
	Node
	Keyword string
}

// Const is "const NAME: type = literal".
type Const struct {
	Node
	Type  *Type
	Value Literal
}

// Alias is "type Name = type".
type Alias struct {
	Node
	Type *Type
}

// Enum is an enum that numbers its values, or flags.
type Enum struct {
	Node
	Flags bool
	// Type is nil if none is written. Broken is set if a mistake within it may have hidden its type or a value.
	Type   *Type
	Broken bool
	Values []*Member
}

// Message is a message, or a request, response, error or extensions block, whose Name is that keyword.
type Message struct {
	Node
	Fields []*Member
	// Extensions is nil without such a block.
	Extensions *Message
}

// Union is a union.
type Union struct {
	Node
	Arms []*Member
	// Broken is set if a mistake within it may have hidden an arm.
	Broken bool
}

// Member is a field (with a Type), an enum value (with a Number) or a union arm
// (with both). Either is nil where the parser reported a mistake.
type Member struct {
	Node
	Type   *Type
	Number *Literal
	// Default is a field's. Reserved is the N of "reserved N", which stands among fields or arms and has nothing else.
	Default  *Default
	Reserved *Literal
}

// Default is one value, or several joined by "|".
type Default struct {
	Terms []Literal
	// Span covers the terms, and Clause all from the end of the field's type.
	Span, Clause diag.Span
}

// RPC is an rpc with its blocks in the order written.
type RPC struct {
	Node
	Blocks []*Message
	// Transfers has more than one only by mistake.
	Transfers []*Transfer
}

// Transfer is the word "upload" or "download" in an rpc, which is its Name.
type Transfer struct{ Node }

// Event declares a message, with braces, or else names one, perhaps with dots.
type Event struct {
	Message
	Declares bool
}

// Attribute is "attribute name: type". Type is nil after a mistake.
type Attribute struct {
	Node
	ReadOnly bool
	Type     *Type
}

// Service is a service. Its Members are *RPC, *Attribute and *Event.
type Service struct {
	Node
	Parents []Name
	Members []Decl
}

// Ordinary is Rho code that is no part of the schema. Its Name may be empty.
type Ordinary struct {
	Node
	// What says what it is, as in "a struct".
	What string
	// Remedy, if it is nearly a declaration of a schema, says how to make it one.
	Remedy string
}

// Type is a name, the bounds in brackets after it, and perhaps "?".
type Type struct {
	Name   Name
	Bounds []Bound
	// Optional covers every "?", and is nil if there is none.
	Optional *diag.Span
}

// Bound is "[N]", or "[<=N]" if AtMost is set.
type Bound struct {
	Span   diag.Span
	AtMost bool
	Length Literal
}

// LiteralKind tells the forms of a Literal apart.
type LiteralKind uint8

// The forms of a Literal. The value of a Const, and the number of a Member, is never a NameLiteral.
const (
	NumberLiteral LiteralKind = iota
	BoolLiteral
	StringLiteral
	NameLiteral
)

// Literal is a value as written, a number's sign and a string's quotes included.
type Literal struct {
	Kind LiteralKind
	Text string
	Span diag.Span
}
