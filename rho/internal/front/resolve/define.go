package resolve

import (
	"math"
	"math/big"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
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
			r.defineEnum(s.model.(*model.Enum), decl)
		case *syntax.Message:
			s.model.(*model.Message).Fields = r.defineMembers(s.file, "field", decl.Fields)
		case *syntax.Union:
			r.defineUnion(s, decl)
		case *syntax.Service:
			r.defineParents(s, decl)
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
		if earlier, repeated := first[name.Text]; repeated {
			r.report.Conflictf(name.Span, diag.Note{Span: earlier, Message: "the first is here"}, "%s %q is declared twice", kind, name.Text)
			continue
		}
		r.checkIdentifier(name)
		first[name.Text] = name.Span
		distinct = append(distinct, member)
	}
	return distinct
}

func (r *resolver) defineMembers(file *fileScope, kind string, members []*syntax.Member) []*model.Field {
	keys := r.clash.Scope("JSON", "")
	tags := map[uint32]*model.Field{}
	fields := make([]*model.Field, 0, len(members))
	for _, member := range r.distinctMembers(kind, members) {
		field := &model.Field{Name: member.Name.Text, Doc: member.Doc, JSONName: naming.Snake(member.Name.Text), Span: member.Name.Span}
		keys.Declare(naming.Origin{Kind: kind, Name: field.Name, Span: field.Span}, field.JSONName)
		field.Type = r.resolveType(file, member.Type)
		if member.Number != nil {
			r.defineTag(field, *member.Number, tags)
		}
		fields = append(fields, field)
	}
	return fields
}

func (r *resolver) defineUnion(s *symbol, decl *syntax.Union) {
	s.model.(*model.Union).Arms = r.defineMembers(s.file, "arm", decl.Arms)
	if len(decl.Arms) == 0 && !decl.Broken {
		r.report.Errorf(s.name.Span, "union %q has no arm; give it one, as in \"rpm: f32 = 1\"", s.name.Text)
	}
}

func (r *resolver) defineTag(arm *model.Field, literal syntax.Literal, taken map[uint32]*model.Field) {
	tag := r.integer(literal)
	switch {
	case tag == nil:
	case tag.Sign() == 0:
		r.report.Errorf(literal.Span, "tag 0 means that a union holds no arm; number arms from 1")
	case !within(tag, 1, math.MaxUint32):
		r.report.Errorf(literal.Span, "tag %s is out of range; a tag is from 1 to %d", literal.Text, uint32(math.MaxUint32))
	default:
		arm.Tag = uint32(tag.Uint64())
		if first := taken[arm.Tag]; first != nil {
			r.report.Conflictf(literal.Span, diag.Note{Span: first.Span, Message: "the first is here"},
				"arms %q and %q both have tag %d", first.Name, arm.Name, arm.Tag)
		}
		taken[arm.Tag] = arm
	}
}

func (r *resolver) defineEnum(enum *model.Enum, decl *syntax.Enum) {
	var negative, large *model.EnumValue
	for _, member := range r.distinctMembers("enum value", decl.Values) {
		if member.Number == nil {
			continue
		}
		number := r.integer(*member.Number)
		if number == nil {
			continue
		}
		if !within(number, math.MinInt32, math.MaxUint32) {
			r.report.Errorf(member.Number.Span, "%s does not fit in an enum's 32 bits", member.Number.Text)
			continue
		}
		value := &model.EnumValue{Name: member.Name.Text, Doc: member.Doc, Span: member.Name.Span, Number: number.Int64()}
		enum.Values = append(enum.Values, value)
		if value.Number < 0 && negative == nil {
			negative = value
		} else if value.Number > math.MaxInt32 && large == nil {
			large = value
		}
	}
	enum.Unsigned = large != nil
	if large != nil && negative != nil {
		r.report.Conflictf(large.Span, diag.Note{Span: negative.Span, Message: "the negative value is here"},
			"%q does not fit in an i32, and %q is negative, so the enum cannot be unsigned", large.Name, negative.Name)
	}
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
