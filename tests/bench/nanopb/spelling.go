package nanopb

import (
	"fmt"
	"strings"
)

// Product returns product.rho, product.proto and product.options, by name.
func Product() map[string]string {
	var s spelling
	s.rho.WriteString("namespace product.v1\n")
	s.proto.WriteString("syntax = \"proto3\";\npackage product.v1;\n")
	for i := 1; i <= enums; i++ {
		fmt.Fprintf(&s.rho, "enum Kind%d: u8 { A = 0  B = 1  C = 2 }\n", i)
		fmt.Fprintf(&s.proto, "enum Kind%[1]d { KIND%[1]d_A = 0; KIND%[1]d_B = 1; KIND%[1]d_C = 2; }\n", i)
	}
	for _, m := range newProduct().messages {
		s.addRho(m)
		s.addProto(m)
	}
	return map[string]string{"product.rho": s.rho.String(), "product.proto": s.proto.String(), "product.options": s.options.String()}
}

type spelling struct{ rho, proto, options strings.Builder }

func (s *spelling) addRho(m message) {
	var fields, arms strings.Builder
	for i, f := range m.fields {
		fmt.Fprintf(&fields, "    field%d: %s\n", i+1, s.rhoType(f, fmt.Sprint(m.name, "Item", i+1)))
	}
	for i, f := range m.arms {
		fmt.Fprintf(&arms, "    field%d: %s = %[1]d\n", len(m.fields)+i+1, s.rhoType(f, ""))
	}
	if len(m.arms) > 0 {
		fmt.Fprintf(&s.rho, "union %sVariant {\n%s}\n", m.name, &arms)
		fmt.Fprintf(&fields, "    variant: %sVariant\n", m.name)
	}
	fmt.Fprintf(&s.rho, "message %s {\n%s}\n", m.name, &fields)
}

// rhoType declares the alias if a list needs one.
func (s *spelling) rhoType(f field, alias string) string {
	name := string(f.kind)
	switch f.kind {
	case text:
		name = fmt.Sprintf("string[%d]", f.length)
	case blob:
		name = fmt.Sprintf("u8[<=%d]", f.length)
	case enum, nested:
		name = f.of
	}
	if f.count > 0 && f.length > 0 {
		fmt.Fprintf(&s.rho, "type %s = %s\n", alias, name)
		name = alias
	}
	if f.count > 0 {
		return fmt.Sprintf("%s[<=%d]", name, f.count)
	} else if f.optional {
		return name + "?"
	}
	return name
}

func (s *spelling) addProto(m message) {
	fmt.Fprintf(&s.proto, "message %s {\n", m.name)
	for i, f := range m.fields {
		s.addProtoField(m, f, i+1)
	}
	if len(m.arms) > 0 {
		s.proto.WriteString("  oneof variant {\n")
		for i, f := range m.arms {
			s.addProtoField(m, f, len(m.fields)+i+1)
		}
		s.proto.WriteString("  }\n")
	}
	s.proto.WriteString("}\n")
}

var protoTypes = map[kind]struct{ name, option string }{
	"bool": {"bool", ""}, "f32": {"float", ""}, "u32": {"uint32", ""}, "u64": {"uint64", ""}, "i32": {"sint32", ""},
	"u8": {"uint32", " int_size:IS_8"}, "u16": {"uint32", " int_size:IS_16"}, "i8": {"sint32", " int_size:IS_8"},
}

func (s *spelling) addProtoField(m message, f field, number int) {
	name, options := protoTypes[f.kind].name, protoTypes[f.kind].option
	switch f.kind {
	case text:
		name, options = "string", fmt.Sprint(" max_length:", f.length)
	case blob:
		name, options = "bytes", fmt.Sprint(" max_size:", f.length)
	case enum, nested:
		name = f.of
	}
	if f.count > 0 {
		name, options = "repeated "+name, fmt.Sprint(options, " max_count:", f.count)
	} else if f.optional {
		name = "optional " + name
	}
	fmt.Fprintf(&s.proto, "  %s field%d = %[2]d;\n", name, number)
	if options != "" {
		fmt.Fprintf(&s.options, "product.v1.%s.field%d%s\n", m.name, number, options)
	}
}
