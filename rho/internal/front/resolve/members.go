package resolve

import (
	"math"
	"math/big"
	"slices"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/front/syntax"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// gap is reserved bytes, after that many fields of a message.
type gap struct{ after, size int }

func (r *resolver) defineMessage(s *symbol, decl *syntax.Message) {
	message, members := s.model.(*model.Message), decl.Fields
	if message.Extensible = decl.Extensions != nil; message.Extensible {
		members = slices.Concat(members, decl.Extensions.Fields)
		r.annotate(s.file, decl.Extensions.Annotations, OnBlock, nil, nil)
	}
	keys := r.clash.Scope("JSON", "")
	message.Fields = make([]*model.Field, 0, len(members))
	for _, member := range r.distinctMembers("field", members) {
		if member.Reserved != nil {
			r.gaps[message] = append(r.gaps[message], gap{after: len(message.Fields), size: r.reserved(s.file, member)})
			continue
		}
		for _, a := range member.Annotations {
			if otherAnnotations[a.Name.Text] != "" {
				r.reportUnknownAnnotation(a, member)
			}
		}
		field := r.defineMember(s.file, "field", member, keys)
		message.Fields = append(message.Fields, field)
		if member.Default != nil {
			r.defaults = append(r.defaults, writtenDefault{s.file, field, member.Type, member.Default})
		}
		// A field after the block has been reported, and is taken for one before it.
		if message.Extensible && member.Span.Start > decl.Extensions.Span.Start && member.Span.End < decl.Extensions.Span.End {
			model.Annotate(field).Extension, r.extensions[field] = true, member
		}
	}
}

func (r *resolver) reserved(file *fileScope, member *syntax.Member) int {
	r.annotate(file, member.Annotations, OnBlock, nil, nil)
	return r.length(file, *member.Reserved)
}

func (r *resolver) defineMember(file *fileScope, kind string, member *syntax.Member, keys *naming.Scope) *model.Field {
	field := &model.Field{Name: member.Name.Text, Doc: member.Doc, JSONName: naming.Snake(member.Name.Text), Span: member.Name.Span}
	keys.Declare(naming.Origin{Kind: kind, Name: field.Name, Span: field.Span}, field.JSONName)
	field.Type = r.resolveType(file, member.Type)
	r.inherit(file, member.Type, annotationsOf(field))
	r.annotate(file, member.Annotations, OnField, field.Type, annotationsOf(field))
	return field
}

func (r *resolver) defineUnion(s *symbol, decl *syntax.Union) {
	union, keys, tags := s.model.(*model.Union), r.clash.Scope("JSON", ""), map[uint32]*model.Field{}
	union.Arms = make([]*model.Field, 0, len(decl.Arms))
	var reserved *syntax.Member
	for _, member := range r.distinctMembers("arm", decl.Arms) {
		if member.Reserved != nil && reserved != nil {
			smaller := member
			if size, err := member.Reserved.Integer(); err == nil && size.Cmp(big.NewInt(int64(union.Reserved))) > 0 {
				smaller = reserved
			}
			r.report.Settlef(member.Span, diag.Note{Span: reserved.Span, Message: "the first is here"}, diag.Remove(smaller.Span), "a union reserves its room once; keep the larger")
			continue
		} else if member.Reserved != nil {
			reserved, union.Reserved = member, r.reserved(s.file, member)
			continue
		}
		arm := r.defineMember(s.file, "arm", member, keys)
		if _, isOptional := arm.Type.(model.Optional); isOptional {
			arm.Type = nil
			var fixes []diag.Fix
			if member.Type.Optional != nil {
				fixes = diag.Replace(*member.Type.Optional, "")
			}
			r.report.Suggestf(member.Type.Name.Span, fixes, "an arm is not optional, as a union can hold none; drop the \"?\"")
		}
		if member.Number != nil {
			r.defineTag(arm, *member.Number, tags)
		}
		union.Arms = append(union.Arms, arm)
	}
	if len(union.Arms) == 0 && !decl.Broken {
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
