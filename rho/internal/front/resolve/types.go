package resolve

import (
	"math"
	"math/big"
	"slices"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/front/syntax"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

const (
	defaultTextLength = 64
	maxLength         = math.MaxUint16
)

// resolveType returns the type that t names, or nil after a mistake.
func (r *resolver) resolveType(file *fileScope, t *syntax.Type) model.Type {
	if t == nil {
		return nil
	}
	inner := r.boundedType(file, t)
	if t.Optional == nil || inner == nil {
		return inner
	}
	marks := *t.Optional
	_, isOptional := inner.(model.Optional)
	_, isUnion := inner.(*model.Union)
	switch {
	case isOptional:
		r.report.Suggestf(marks, diag.Replace(marks, ""), `%s is optional already; drop the "?"`, t.Name.Text)
	case marks.Text() != "?":
		r.report.Suggestf(marks, diag.Replace(marks, "?"), `a value is there or not, so it is optional only once; write one "?"`)
	case isUnion:
		r.report.Suggestf(marks, diag.Replace(marks, ""), `a union can hold no arm, so it is optional already; drop the "?"`)
	default:
		return model.Optional{Elem: inner}
	}
	return nil
}

func (r *resolver) boundedType(file *fileScope, t *syntax.Type) model.Type {
	element := r.namedType(file, t.Name)
	if len(t.Bounds) == 0 {
		return element
	}
	if _, isOptional := element.(model.Optional); isOptional {
		r.report.Errorf(t.Name.Span, "%s is optional, and only a whole field can be; put the optional field in a message, and make that the item", t.Name.Text)
		return nil
	}
	bound, isString := t.Bounds[0], t.Name.Text == "string"
	switch {
	case r.namesType(file, bound.Length):
		// As in Option[T], whose own name has been reported.
		if element != nil {
			r.report.Errorf(bound.Length.Span, "%q is a type, but brackets hold a length; no type takes parameters", bound.Length.Text)
		}
		return nil
	case len(t.Bounds) > 1:
		r.report.Errorf(t.Bounds[1].Span, "readers disagree on the order of two lengths; name the element with an alias, "+
			"as in \"type Row = %s%s\", and write Row%s", t.Name.Text, bound.Span.Text(), t.Bounds[1].Span.Text())
		return nil
	case isString && bound.AtMost:
		r.report.Suggestf(bound.Span, diag.Replace(bound.Span, "["+bound.Length.Text+"]"), "string%s could be one string or a list of them; write string[%s] for one, "+
			"or make an alias, as in \"type Name = string[16]\", and write Name%[1]s", bound.Span.Text(), bound.Length.Text)
		return nil
	}
	length := r.length(file, bound.Length)
	switch {
	case element == nil || length == 0:
		return nil
	case isString:
		return model.Text{Length: length}
	case bound.AtMost:
		return model.List{Elem: element, Bound: length}
	}
	return model.Array{Elem: element, Length: length}
}

func (r *resolver) namesType(file *fileScope, literal syntax.Literal) bool {
	isType := func(s *symbol) bool { _, ok := s.model.(model.Type); return ok }
	found := r.candidates(file, literal.Text)
	return literal.Kind == syntax.NameLiteral &&
		(syntax.IsBuiltinType(literal.Text) || len(found) == 1 && isType(found[0]))
}

func (r *resolver) namedType(file *fileScope, name syntax.Name) model.Type {
	if name.Text == "string" {
		return model.Text{Length: defaultTextLength}
	}
	if scalar := slices.Index(model.ScalarNames(), name.Text); scalar >= 0 {
		return model.Scalar(scalar)
	}
	s := r.lookUp(file, name, "type")
	if s == nil {
		return nil
	}
	if t, ok := s.model.(model.Type); ok {
		return t
	}
	if _, isAlias := s.syntax.(*syntax.Alias); !isAlias {
		r.reportWrongKind(name, s.what, s.name.Span, "type")
		return nil
	}
	if r.defineOnDemand(s, name.Span) && s.ordinary {
		r.reportOrdinary(name, "an alias of a type with no place on the wire", s.name.Span, "type")
	}
	return s.aliased
}

// length returns the number in brackets, or 0 after a mistake.
func (r *resolver) length(file *fileScope, literal syntax.Literal) int {
	var value *big.Int
	if literal.Kind == syntax.NameLiteral {
		value = r.constantLength(file, syntax.Name{Text: literal.Text, Span: literal.Span})
	} else {
		value = r.integer(literal)
	}
	if value == nil {
		return 0
	}
	if !within(value, 1, maxLength) {
		r.report.Errorf(literal.Span, "length %s is out of range; the limit is from 1 to 65,535", value)
		return 0
	}
	return int(value.Int64())
}

// constant returns the constant of a name, or nil after a mistake.
func (r *resolver) constant(file *fileScope, name syntax.Name) *model.Constant {
	s := r.lookUp(file, name, "constant")
	if s == nil {
		return nil
	}
	if _, isConst := s.syntax.(*syntax.Const); !isConst {
		r.reportWrongKind(name, s.what, s.name.Span, "constant")
		return nil
	}
	if !r.defineOnDemand(s, name.Span) {
		return nil
	}
	if s.ordinary {
		r.reportOrdinary(name, "a constant of a type with no place on the wire", s.name.Span, "constant")
		return nil
	}
	return s.model.(*model.Constant)
}

func (r *resolver) constantLength(file *fileScope, name syntax.Name) *big.Int {
	constant := r.constant(file, name)
	if constant == nil {
		return nil
	}
	switch value := constant.Value.(type) {
	case nil:
	case int64:
		return big.NewInt(value)
	case uint64:
		return new(big.Int).SetUint64(value)
	default:
		r.report.Errorf(name.Span, "%q is not an integer, so it cannot be a length", name.Text)
	}
	return nil
}
