package plan

import (
	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// Origin describes a declaration for a report of clashing names.
func Origin(declaration model.Named) naming.Origin {
	d := declaration.Declared()
	return naming.Origin{Kind: model.Kind(declaration), Name: d.Name, Span: d.Span, Namespace: d.File.Namespace.Name}
}

// MemberOrigin is Origin for a field of a message or an arm of a union.
func MemberOrigin(of model.Named, member *model.Field) naming.Origin {
	origin := Origin(of)
	origin.Kind, origin.Name, origin.Span = "field", origin.Name+"."+member.Name, member.Span
	if member.Tag != 0 {
		origin.Kind = "arm"
	}
	return origin
}

// ValueOrigin is Origin for a value of an enum.
func ValueOrigin(of *model.Enum, value *model.EnumValue) naming.Origin {
	origin := Origin(of)
	origin.Kind, origin.Name, origin.Span = "enum value", of.Name+"."+value.Name, value.Span
	return origin
}

// NamespaceOrigin is Origin for a namespace. One that no file names is placed at its first file.
func NamespaceOrigin(namespace *model.Namespace) naming.Origin {
	origin := naming.Origin{Kind: "namespace", Name: namespace.Name, Span: diag.WholeFile(namespace.Files[0].Path), Namespace: namespace.Name}
	for _, file := range namespace.Files {
		if file.NamespaceSpan.Source != nil {
			origin.Span = file.NamespaceSpan
			break
		}
	}
	return origin
}
