package resolve

import (
	"math"
	"math/big"
	"slices"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/front/syntax"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

func (r *resolver) defineEnum(s *symbol, decl *syntax.Enum) {
	enum, mistakes := s.model.(*model.Enum), r.report.Errors()
	typeIsKnown := decl.Type == nil && !decl.Flags || r.defineEnumType(s, decl)
	for _, member := range r.distinctMembers("enum value", decl.Values) {
		if member.Number == nil {
			continue
		}
		number := r.integer(*member.Number)
		if number == nil || !typeIsKnown || !r.fitsEnum(enum, *member.Number, number) {
			continue
		}
		value := &model.EnumValue{Name: member.Name.Text, Doc: member.Doc, Span: member.Name.Span, Number: number.Int64()}
		if !number.IsInt64() {
			value.Number = int64(number.Uint64())
		}
		r.annotate(s.file, member.Annotations, OnValue, nil, annotationsOf(value))
		enum.Values = append(enum.Values, value)
	}
	if !enum.HasWrittenType() {
		r.chooseSign(enum)
	}
	if decl.Broken || !typeIsKnown || r.report.Errors() > mistakes {
		r.brokenEnums[enum] = true
	}
}

// defineEnumType returns false after a mistake.
func (r *resolver) defineEnumType(s *symbol, decl *syntax.Enum) bool {
	t := r.resolveType(s.file, decl.Type)
	scalar, ok := t.(model.Scalar)
	switch {
	case t == nil:
	case !ok || scalar == model.Bool || scalar.IsFloat():
		r.report.Errorf(decl.Type.Name.Span, "the type of %s is an integer, and not %s; write one such as u8", s.what, t)
	case decl.Flags && scalar.IsSigned():
		unsigned := "u" + scalar.String()[1:]
		r.report.Suggestf(decl.Type.Name.Span, diag.Replace(decl.Type.Name.Span, unsigned), "flags are unsigned; write %s", unsigned)
	default:
		model.SetScalar(s.model.(*model.Enum), scalar)
		return true
	}
	return false
}

func (r *resolver) fitsEnum(enum *model.Enum, literal syntax.Literal, number *big.Int) bool {
	if !enum.HasWrittenType() {
		if !within(number, math.MinInt32, math.MaxUint32) {
			var fixes []diag.Fix
			if number.IsInt64() {
				fixes = diag.Replace(enum.Span, enum.Name+": i64")
			}
			r.report.Suggestf(literal.Span, fixes, "%s does not fit in an enum's 32 bits; give the enum a wider type, as in \"enum %s: i64\"", literal.Text, enum.Name)
			return false
		}
		return true
	}
	_, err := scalarValue(enum.Scalar(), literal)
	if err != nil {
		r.report.Errorf(literal.Span, "%v; write %s, or give %s another type", err, valuesOf(enum.Scalar()), enum.Name)
	}
	return err == nil
}

func (r *resolver) chooseSign(enum *model.Enum) {
	negative := slices.IndexFunc(enum.Values, func(value *model.EnumValue) bool { return value.Number < 0 })
	large := slices.IndexFunc(enum.Values, func(value *model.EnumValue) bool { return value.Number > math.MaxInt32 })
	if enum.Unsigned = large >= 0; large >= 0 && negative >= 0 {
		large, negative := enum.Values[large], enum.Values[negative]
		r.report.Conflictf(large.Span, diag.Note{Span: negative.Span, Message: "the negative value is here"},
			"%q does not fit in an i32, and %q is negative, so the enum cannot be unsigned", large.Name, negative.Name)
	}
}
