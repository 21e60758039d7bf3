package resolve

import (
	"fmt"
	"math"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/front/syntax"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// defineOnDemand resolves a const or an alias when it is first needed, since
// each may refer to the other. It returns false if the symbol cannot be used.
func (r *resolver) defineOnDemand(s *symbol, use diag.Span) bool {
	switch s.progress {
	case finished:
		return true
	case underWay:
		r.report.Errorf(use, "%q is defined in terms of itself", s.name.Text)
		return false
	}
	r.depth++
	defer func() { r.depth-- }()
	if !r.withinDepth(r.depth, use, "aliases") {
		return false
	}
	s.progress = underWay
	switch decl := s.syntax.(type) {
	case *syntax.Const:
		if s.ordinary = r.isOrdinaryType(s.file, decl.Type); s.ordinary {
			s.model = nil
		} else {
			r.defineConstant(s, decl)
			constant := s.model.(*model.Constant)
			r.annotate(s.file, decl.Annotations, OnConstant, constant.Type, annotationsOf(constant))
		}
	case *syntax.Alias:
		if s.ordinary = r.isOrdinaryType(s.file, decl.Type); !s.ordinary {
			r.defineAlias(s, decl)
		}
	}
	s.progress = finished
	return true
}

// isOrdinaryType reports whether a type in the form of ours belongs to ordinary
// code after all: a struct, an alias of one, or a generic such as Slice[Point].
func (r *resolver) isOrdinaryType(file *fileScope, t *syntax.Type) bool {
	for _, bound := range t.Bounds {
		if bound.Length.Kind != syntax.NameLiteral {
			continue
		}
		found := r.candidates(file, bound.Length.Text)
		if len(found) == 0 && r.ordinaryNamed(file, bound.Length.Text) != nil {
			return true
		}
		if len(found) > 0 {
			if _, isConst := found[0].syntax.(*syntax.Const); !isConst {
				return true
			}
		}
	}
	found := r.candidates(file, t.Name.Text)
	if len(found) == 0 {
		return r.ordinaryNamed(file, t.Name.Text) != nil
	}
	_, isAlias := found[0].syntax.(*syntax.Alias)
	return isAlias && found[0].progress != underWay && r.defineOnDemand(found[0], t.Name.Span) && found[0].ordinary
}

func (r *resolver) defineAlias(s *symbol, decl *syntax.Alias) {
	s.aliased, s.aliasHeight = r.resolveType(s.file, decl.Type), 1
	if found := r.candidates(s.file, decl.Type.Name.Text); len(found) == 1 {
		s.aliasHeight += found[0].aliasHeight
	}
	if !r.withinDepth(s.aliasHeight, s.name.Span, "aliases") {
		s.aliased = nil
	}
	added := func() *model.Annotations {
		if s.aliasAnnotations == nil {
			s.aliasAnnotations = &model.Annotations{}
		}
		return s.aliasAnnotations
	}
	r.inherit(s.file, decl.Type, added)
	r.annotate(s.file, decl.Annotations, OnAlias, s.aliased, added)
}

func (r *resolver) defineConstant(s *symbol, decl *syntax.Const) {
	constant := s.model.(*model.Constant)
	var err error
	switch t := r.resolveType(s.file, decl.Type).(type) {
	case nil:
	case model.Scalar:
		constant.Type = t
		constant.Value, err = scalarValue(t, decl.Value)
		if number, ok := constant.Value.(float64); ok && err == nil && number == 0 && math.Signbit(number) {
			r.report.Advisef(decl.Value.Span, diag.Replace(decl.Value.Span, "0.0"), "%s is negative zero, which a Go constant cannot be, so C and Go would send different bytes; "+
				"write 0.0, or choose another marker such as -1.0", decl.Value.Text)
		}
	case model.Text:
		var text string
		text, err = decl.Value.Unquote()
		if decl.Type.Name.Text == "string" && len(decl.Type.Bounds) == 0 {
			// A constant does not travel, so the default length does not bind it.
			t.Length = max(t.Length, len(text))
		}
		if len(text) > t.Length {
			err = fmt.Errorf("this text has %d bytes, and does not fit in %s", len(text), t)
		}
		constant.Type, constant.Value = t, text
	default:
		r.report.Errorf(decl.Type.Name.Span, "a constant is a number, a bool or a string, not %s", t)
	}
	if err != nil {
		constant.Value = nil
		r.report.Suggestf(decl.Value.Span, decl.Value.Fixes(err), "%v", err)
	}
}

func scalarValue(t model.Scalar, literal syntax.Literal) (any, error) {
	bits := 8 * t.WireSize()
	switch {
	case t == model.Bool && literal.Kind == syntax.BoolLiteral:
		return literal.Text == "true", nil
	case t == model.Bool:
		return nil, fmt.Errorf("a bool is true or false, not %s", literal.Text)
	case t.IsFloat():
		return literal.Float(bits)
	}
	value, err := literal.Integer()
	switch {
	case err != nil:
		return nil, err
	case t.IsSigned() && within(value, -1<<(bits-1), 1<<(bits-1)-1):
		return value.Int64(), nil
	case !t.IsSigned() && value.Sign() >= 0 && value.BitLen() <= bits:
		return value.Uint64(), nil
	}
	return nil, fmt.Errorf("%s does not fit in %s", literal.Text, t)
}
