package resolve

import (
	"slices"
	"strings"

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

// nameHolder is a member that has a name, or had it.
type nameHolder struct {
	member *syntax.Member
	span   diag.Span
	former bool
}

// checkFormerNames requires that each name in a @was pairs with one member alone, in every spelling by which members are paired.
func (r *resolver) checkFormerNames(kind string, members []*syntax.Member) {
	// Most types have no @was, and so need no table.
	if !slices.ContainsFunc(members, func(member *syntax.Member) bool { return formerNames(member) != nil }) {
		return
	}
	holders := map[naming.Spelling]nameHolder{}
	for _, member := range members {
		if member.Reserved == nil {
			for _, spelling := range spellingsFor(member, member.Name.Text) {
				holders[spelling] = nameHolder{member: member, span: member.Name.Span}
			}
		}
	}
	for _, member := range members {
		for _, argument := range formerNames(member) {
			name, err := argument.Unquote()
			if err != nil || !naming.IsIdentifier(name) {
				continue
			}
			own, spellings := nameHolder{member, argument.Span, true}, spellingsFor(member, name)
			taken := func(s naming.Spelling) bool {
				// A member may list a name that only some targets spell as its own.
				return holders[s].member != nil && (holders[s].member != member || s == spellings[0])
			}
			if i := slices.IndexFunc(spellings, taken); i >= 0 {
				r.reportTakenName(kind, name, own, holders[spellings[i]])
				continue
			}
			for _, spelling := range spellings {
				holders[spelling] = own
			}
		}
	}
}

// spellingsFor returns a name's words, and then its spellings as a member of this sort.
func spellingsFor(member *syntax.Member, name string) []naming.Spelling {
	words := []naming.Spelling{{Text: naming.Snake(name)}}
	if member.Type == nil {
		return append(words, naming.ValueSpellings(name)...)
	}
	return append(words, naming.MemberSpellings(name)...)
}

func (r *resolver) reportTakenName(kind, name string, own, other nameHolder) {
	member, note := own.member.Name.Text, diag.Note{Span: other.span, Message: "the other is here"}
	switch {
	case other.member == own.member && other.former:
		r.report.Settlef(own.span, note, removeFormerName(own), "@was has the name %q twice; remove one", name)
	case other.member == own.member:
		r.report.Suggestf(own.span, removeFormerName(own), "%s %q pairs with %q as it is; remove that from @was", kind, member, name)
	case other.former:
		r.report.Settlef(own.span, note, removeFormerName(own), "%ss %q and %q both have the former name %q; keep it on one", kind, other.member.Name.Text, member, name)
	default:
		r.report.Conflictf(own.span, note, "%s %q was %q, which now names %[1]s %[4]q, so an older peer's would pair with both; give %[4]q another name",
			kind, member, name, other.member.Name.Text)
	}
}

// removeFormerName takes a name out of a @was, or all of that if it has no other.
func removeFormerName(own nameHolder) []diag.Fix {
	was := own.member.Annotations[slices.IndexFunc(own.member.Annotations, func(a syntax.Annotation) bool { return a.Name.Text == "was" })]
	var kept []string
	for _, argument := range was.Arguments {
		if argument.Span != own.span {
			kept = append(kept, argument.Text)
		}
	}
	if len(kept) == 0 {
		return diag.Remove(was.Span)
	}
	return diag.Replace(was.Span, "@was("+strings.Join(kept, ", ")+")")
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
