package compat

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/evolve/descriptor"
	"github.com/rules-rho/rules_rho/rho/internal/front/syntax"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// adviseField says how to add a refused field safely. It returns the reserved bytes that its advice leaves free.
func (m *members) adviseField(f descriptor.Field, free []descriptor.Reserved) (string, []diag.Fix, []descriptor.Reserved) {
	var fixes []diag.Fix
	plain, optional := m.written.lines(f)
	inReserved := func(line string, size int) (string, bool) {
		i := slices.IndexFunc(free, func(r descriptor.Reserved) bool { return r.Size >= size })
		if i < 0 {
			return "", false
		}
		room := free[i]
		fixes = m.mover.ToReserved(f.Span, size > f.Size, size, room.Size)
		if free = without(free, descriptor.Field{Offset: room.Offset, Size: size}); room.Size > size {
			line += fmt.Sprint("  reserved ", room.Size-size)
		}
		return fmt.Sprintf("to add it safely, write `%s` in place of the `reserved %d` at offset %d; or else %s", line, room.Size, room.Offset, m.remedy), true
	}
	zerosDo := m.current.zeroFault(f) == ""
	if zerosDo {
		if advice, fits := inReserved(plain, f.Size); fits {
			return advice, fixes, free
		}
	}
	if m.current.fallbackFault(f) != "" {
		plain = optional
	}
	obstacle := m.obstacleToExtensions()
	if obstacle == "" {
		fixes = m.mover.ToExtensions(f.Span, plain == optional)
		if m.was.extensible || m.now.extensible {
			return fmt.Sprintf("to add it safely, write `%s` at the end of the extensions block; or else %s", plain, m.remedy), fixes, free
		}
		return fmt.Sprintf("to add it safely, end the message with `extensions { %s }`; or else %s", plain, m.remedy), fixes, free
	}
	if !zerosDo {
		if advice, fits := inReserved(optional, schema.PresenceSize+f.Size); fits {
			return advice, fixes, free
		}
	}
	if outer := m.was.outermost(); outer != m.was && m.mayBeExtended(outer) {
		obstacle += fmt.Sprintf(", but %s can end with `extensions { %s }`", outer.fullName, plain)
	}
	return fmt.Sprintf("it fits in no reserved bytes, and %s; or else %s, with a line such as `reserved 8` for the next field", obstacle, m.remedy), nil, free
}

// adviseReserved says what to reserve so that an offset is again what it was.
func (m *members) adviseReserved(offset, was int) string {
	i := reservedAt(m.now.reserved, descriptor.Field{Offset: offset - 1, Size: 1})
	switch {
	case i < 0 && offset < was:
		return fmt.Sprintf("keep the %d that no new field takes, with `reserved %[1]d`", was-offset)
	case i >= 0 && m.now.reserved[i].Size > offset-was:
		return fmt.Sprintf("write `reserved %d` in place of `reserved %d`", m.now.reserved[i].Size+was-offset, m.now.reserved[i].Size)
	case i >= 0 && m.now.reserved[i].Size == offset-was:
		return fmt.Sprintf("remove `reserved %d`", m.now.reserved[i].Size)
	}
	return "reserved bytes and the fields that take them must add up to what was reserved"
}

// obstacleToExtensions is "" if the message may gain them.
func (m *members) obstacleToExtensions() string {
	switch {
	case m.was.holder != nil:
		return "an extension would break " + m.was.holder.fullName + ", which holds the message"
	case m.was.sharesID != nil:
		return "a message that shares its id, as this does with " + m.was.sharesID.fullName + ", can have no extensions"
	case m.now.sharesID != nil:
		return "a message that shares its id, as this does with " + m.now.sharesID.fullName + ", can have no extensions"
	}
	return ""
}

// mayBeExtended is for an old type with members. The messages of an attribute have no text to add to.
func (m *members) mayBeExtended(old *declaration) bool {
	if old.kind != messageKind || old.sharesID != nil || old.partner == nil || len(old.partner.members) == 0 {
		return false
	}
	first := old.partner.members[0].Span
	return m.written.of(first.Source)[first.Start] != nil
}

// outermost returns a type that nothing holds, and that is or holds d. A descriptor edited by hand may have none.
func (d *declaration) outermost() *declaration {
	seen := map[*declaration]bool{}
	for ; d.holder != nil && !seen[d]; d = d.holder {
		seen[d] = true
	}
	return d
}

// without returns the reserved bytes that are left once a field lies in them.
func without(reserved []descriptor.Reserved, f descriptor.Field) []descriptor.Reserved {
	i := reservedAt(reserved, f)
	if i < 0 {
		return reserved
	}
	sides := []descriptor.Reserved{{Offset: reserved[i].Offset, Size: f.Offset - reserved[i].Offset}, {Offset: f.End(), Size: reserved[i].End() - f.End()}}
	return slices.Concat(reserved[:i], slices.DeleteFunc(sides, func(r descriptor.Reserved) bool { return r.Size == 0 }), reserved[i+1:])
}

// writtenFields holds, for each file that has been asked about, its fields by the start of their names.
// Advice repeats a field as its author wrote it, with the aliases and constants that a descriptor has lost.
type writtenFields map[*diag.Source]map[int]*syntax.Member

// lines returns a field as one line, and the same made optional, which has no default.
func (w writtenFields) lines(f descriptor.Field) (plain, optional string) {
	typeText, value, annotations := string(f.Type), "", ""
	if member := w.of(f.Span.Source)[f.Span.Start]; member != nil {
		typeText = member.Type.Name.Text
		for _, bound := range member.Type.Bounds {
			if typeText += "["; bound.AtMost {
				typeText += "<="
			}
			typeText += bound.Length.Text + "]"
		}
		if member.Type.Optional != nil {
			typeText += "?"
		}
		if member.Default != nil {
			value = " = " + joinLiterals(member.Default.Terms, "|")
		}
		for _, a := range member.Annotations {
			annotations += fmt.Sprintf(" @%s(%s)", a.Name.Text, joinLiterals(a.Arguments, ", "))
		}
	}
	return f.Name + ": " + typeText + value + annotations, f.Name + ": " + typeText + "?" + annotations
}

func joinLiterals(literals []syntax.Literal, separator string) string {
	var texts []string
	for _, literal := range literals {
		texts = append(texts, literal.Text)
	}
	return strings.Join(texts, separator)
}

func (w writtenFields) of(source *diag.Source) map[int]*syntax.Member {
	if w == nil || w[source] != nil {
		return w[source]
	}
	w[source] = map[int]*syntax.Member{}
	var visit func(...syntax.Decl)
	visit = func(decls ...syntax.Decl) {
		for _, decl := range decls {
			switch decl := decl.(type) {
			case *syntax.Service:
				visit(decl.Members...)
			case *syntax.Event:
				visit(&decl.Message)
			case *syntax.RPC:
				for _, block := range decl.Blocks {
					visit(block)
				}
			case *syntax.Message:
				for _, field := range decl.Fields {
					w[source][field.Name.Span.Start] = field
				}
				if decl.Extensions != nil {
					visit(decl.Extensions)
				}
			}
		}
	}
	file, _ := syntax.Parse(source.Path, []byte(source.Text))
	visit(file.Decls...)
	return w[source]
}
