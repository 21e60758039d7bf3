package resolve

import (
	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/front/syntax"
)

func (r *resolver) applyWas(a syntax.Annotation, on target) {
	for _, argument := range a.Arguments {
		switch name := r.textOf(a, argument); {
		case name == "":
		case !naming.IsIdentifier(name):
			r.report.Errorf(argument.Span, `%q was never a name; write one as the schema had it, and several as in @was("a", "b")`, name)
		default:
			on.added.Was = append(on.added.Was, name)
		}
	}
}

// checkFormerNames requires that each name in a @was pairs with one member alone.
func (r *resolver) checkFormerNames(kind string, members []*syntax.Member) {
	type holder struct {
		member *syntax.Member
		span   diag.Span
		former bool
	}
	// Most types have no @was, and so need no table.
	var holders map[string]holder
	for _, member := range members {
		for _, argument := range formerNames(member) {
			name, err := argument.Unquote()
			if err != nil || !naming.IsIdentifier(name) {
				continue
			}
			if holders == nil {
				holders = make(map[string]holder, len(members))
				for _, current := range members {
					if current.Reserved == nil {
						holders[naming.Snake(current.Name.Text)] = holder{member: current, span: current.Name.Span}
					}
				}
			}
			other, taken := holders[naming.Snake(name)]
			note := diag.Note{Span: other.span, Message: "the other is here"}
			switch {
			case !taken:
				holders[naming.Snake(name)] = holder{member, argument.Span, true}
			case other.member == member && other.former:
				r.report.Conflictf(argument.Span, note, "@was has the name %q twice; remove one", name)
			case other.member == member:
				r.report.Errorf(argument.Span, "%s %q pairs with %q as it is; remove that from @was", kind, member.Name.Text, name)
			case other.former:
				r.report.Conflictf(argument.Span, note, "%ss %q and %q both have the former name %q; keep it on one",
					kind, other.member.Name.Text, member.Name.Text, name)
			default:
				r.report.Conflictf(argument.Span, note, "%s %q was %q, which now names %[1]s %[4]q, so an older peer's would pair with both; give %[4]q another name",
					kind, member.Name.Text, name, other.member.Name.Text)
			}
		}
	}
}

// formerNames returns the texts in a member's @was.
func formerNames(member *syntax.Member) (texts []syntax.Literal) {
	for _, a := range member.Annotations {
		if a.Name.Text != "was" || member.Reserved != nil {
			continue
		}
		for _, argument := range a.Arguments {
			if argument.Kind == syntax.StringLiteral {
				texts = append(texts, argument)
			}
		}
		break
	}
	return texts
}
