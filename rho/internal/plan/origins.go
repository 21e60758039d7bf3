package plan

import (
	"github.com/rules-rho/rules_rho/rho/internal/diag"
	"github.com/rules-rho/rules_rho/rho/internal/naming"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// Origin describes a declaration for a report of clashing names.
func Origin(declaration schema.Named) naming.Origin {
	kind := ""
	switch declaration.(type) {
	case *schema.Constant:
		kind = "constant"
	case *schema.Enum:
		kind = "enum"
	case *schema.Message:
		kind = "message"
	case *schema.Union:
		kind = "union"
	case *schema.RPC:
		kind = "rpc"
	case *schema.Service:
		kind = "service"
	}
	d := declaration.Declared()
	return naming.Origin{Kind: kind, Name: d.Name, Span: d.Span, Namespace: d.File.Namespace.Name}
}

// MemberOrigin is Origin for a field of a message or an arm of a union.
func MemberOrigin(of schema.Named, member *schema.Field) naming.Origin {
	origin := Origin(of)
	origin.Kind, origin.Name, origin.Span = "field", origin.Name+"."+member.Name, member.Span
	if member.Tag != 0 {
		origin.Kind = "arm"
	}
	return origin
}

// ValueOrigin is Origin for a value of an enum.
func ValueOrigin(of *schema.Enum, value *schema.EnumValue) naming.Origin {
	origin := Origin(of)
	origin.Kind, origin.Name, origin.Span = "enum value", of.Name+"."+value.Name, value.Span
	return origin
}

// NamespaceOrigin is Origin for a namespace. One that no file names is placed at its first file.
func NamespaceOrigin(namespace *schema.Namespace) naming.Origin {
	origin := naming.Origin{Kind: "namespace", Name: namespace.Name, Span: diag.WholeFile(namespace.Files[0].Path), Namespace: namespace.Name}
	for _, file := range namespace.Files {
		if file.NamespaceSpan.Source != nil {
			origin.Span = file.NamespaceSpan
			break
		}
	}
	return origin
}
