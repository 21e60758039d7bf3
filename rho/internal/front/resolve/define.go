package resolve

import (
	"math/big"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/front/syntax"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// defineAll fills in each declaration.
func (r *resolver) defineAll() {
	for _, s := range r.symbols {
		switch decl := s.syntax.(type) {
		case *syntax.Const, *syntax.Alias:
			r.defineOnDemand(s, s.name.Span)
		case *syntax.Enum:
			r.defineEnum(s, decl)
		case *syntax.Message:
			r.defineMessage(s, decl)
		case *syntax.Union:
			r.defineUnion(s, decl)
		case *syntax.Service:
			r.defineParents(s, decl)
			r.defineEvents(s, decl)
		}
		// A constant or an alias has had its own, with its type.
		if written := s.syntax.Base().Annotations; len(written) > 0 && s.site&(OnConstant|OnAlias) == 0 {
			r.annotate(s.file, written, s.site, nil, annotationsOf(s.model.Declared()))
		}
		// An implied message is named after its rpc, whose name is checked.
		if message, ok := s.model.(*model.Message); s.model != nil && (!ok || message.RPC == nil) {
			r.checkIdentifier(s.name)
		}
	}
}

// distinctMembers checks the members' names, and returns those that repeat none.
func (r *resolver) distinctMembers(kind string, members []*syntax.Member) []*syntax.Member {
	first := make(map[string]diag.Span, len(members))
	distinct := make([]*syntax.Member, 0, len(members))
	for _, member := range members {
		name := member.Name
		if member.Reserved != nil {
			distinct = append(distinct, member)
			continue
		}
		if earlier, repeated := first[name.Text]; repeated {
			r.report.Conflictf(name.Span, diag.Note{Span: earlier, Message: "the first is here"}, "%s %q is declared twice", kind, name.Text)
			continue
		}
		r.checkIdentifier(name)
		first[name.Text] = name.Span
		distinct = append(distinct, member)
	}
	r.checkFormerNames(kind, distinct)
	return distinct
}

// integer returns a literal's value, or nil after reporting why it has none.
func (r *resolver) integer(literal syntax.Literal) *big.Int {
	value, err := literal.Integer()
	if err != nil {
		r.report.Suggestf(literal.Span, literal.Fixes(err), "%v", err)
	}
	return value
}

func within(value *big.Int, lowest, highest int64) bool {
	return value.IsInt64() && lowest <= value.Int64() && value.Int64() <= highest
}
