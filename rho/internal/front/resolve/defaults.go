package resolve

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/front/syntax"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// writtenDefault waits until every enum has its values.
type writtenDefault struct {
	file  *fileScope
	field *model.Field
	typ   *syntax.Type
	*syntax.Default
}

func (r *resolver) defineDefaults() {
	for _, d := range r.defaults {
		value := r.defaultValue(d)
		if value == nil {
			r.badDefaults[d.field] = true
			continue
		}
		if bounds := d.field.Range(); bounds != nil && !bounds.Contains(value) {
			r.badDefaults[d.field] = true
			r.report.Errorf(d.Span, "the default of %q is %v, outside its range; choose one from %v to %v, or widen the range", d.field.Name, value, bounds.Low, bounds.High)
		}
		model.Annotate(d.field).Default = value
	}
}

// defaultValue returns nil after a mistake.
func (r *resolver) defaultValue(d writtenDefault) any {
	enum, isEnum := d.field.Type.(*model.Enum)
	if len(d.Terms) > 1 && d.field.Type != nil && (!isEnum || !enum.Flags) {
		r.report.Errorf(d.Span, `only flags are joined by "|"; give %s one value`, d.field.Type)
		return nil
	}
	switch t := d.field.Type.(type) {
	case nil:
	case model.Scalar:
		return r.scalarValue(d.file, t, d.Terms[0])
	case *model.Enum:
		return r.enumValue(d.file, t, d.Terms)
	case model.Text:
		return r.textValue(d, t)
	case model.Optional:
		r.report.Suggestf(d.Span, diag.Replace(d.Clause, ""), `an optional field has no default, as it is then absent; drop the default or the "?"`)
	case model.Array, model.List, model.Composite:
		r.report.Suggestf(d.Span, diag.Replace(d.Clause, ""), "only a number, bool, enum, flags or text has a default, and not %s; remove it", t)
	default:
		panic(model.Unknown(t))
	}
	return nil
}

// literalOf returns a literal as it is, or for a constant's name one that has its value.
func (r *resolver) literalOf(file *fileScope, written syntax.Literal) (syntax.Literal, bool) {
	if written.Kind != syntax.NameLiteral {
		return written, true
	}
	constant := r.constant(file, syntax.Name{Text: written.Text, Span: written.Span})
	if constant == nil || constant.Value == nil {
		return written, false
	}
	literal := syntax.Literal{Text: fmt.Sprint(constant.Value), Span: written.Span}
	switch value := constant.Value.(type) {
	case bool:
		literal.Kind = syntax.BoolLiteral
	case string:
		literal.Kind, literal.Text = syntax.StringLiteral, strconv.Quote(value)
	case float64:
		// With a point or an exponent, it is no integer.
		if !strings.ContainsAny(literal.Text, ".e") {
			literal.Text += ".0"
		}
	}
	return literal, true
}

// scalarValue returns a literal or a constant as a value of a type, or nil after a mistake.
func (r *resolver) scalarValue(file *fileScope, t model.Scalar, written syntax.Literal) any {
	literal, ok := r.literalOf(file, written)
	if !ok {
		return nil
	}
	value, err := scalarValue(t, literal)
	if err != nil && (t == model.Bool || literal.Fixes(err) != nil) {
		r.report.Suggestf(written.Span, literal.Fixes(err), "%v", err)
		return nil
	} else if err != nil {
		r.report.Errorf(written.Span, "%v; write %s", err, valuesOf(t))
		return nil
	}
	// Go's constants have no negative zero, so no language gets one.
	if value == any(0.0) {
		return 0.0
	}
	return value
}

// valuesOf says which values a type has.
func valuesOf(t model.Scalar) string {
	bits := 8 * t.WireSize()
	switch {
	case t.IsFloat():
		return "a number that fits " + t.String()
	case t.IsSigned():
		return fmt.Sprintf("an integer from %d to %d", int64(math.MinInt64)>>(64-bits), int64(math.MaxInt64)>>(64-bits))
	}
	return fmt.Sprintf("an integer from 0 to %d", uint64(math.MaxUint64)>>(64-bits))
}

func (r *resolver) textValue(d writtenDefault, t model.Text) any {
	written := d.Terms[0]
	literal, ok := r.literalOf(d.file, written)
	if !ok {
		return nil
	}
	text, err := literal.Unquote()
	switch {
	case literal.Kind != syntax.StringLiteral:
		r.report.Suggestf(written.Span, diag.Replace(written.Span, `"`+literal.Text+`"`), "%v; write text in double quotes", err)
	case err != nil:
		r.report.Errorf(written.Span, "%v", err)
	case len(text) > t.Length:
		at := d.typ.Name.Span
		at.End = d.typ.End().End
		r.report.Suggestf(written.Span, diag.Replace(at, fmt.Sprintf("string[%d]", len(text))), "this text has %d bytes, and does not fit in %s; shorten it, or write string[%[1]d]", len(text), t)
	default:
		return text
	}
	return nil
}

func (r *resolver) enumValue(file *fileScope, enum *model.Enum, terms []syntax.Literal) any {
	var joined int64
	for _, term := range terms {
		qualifier, bare := naming.SplitQualified(term.Text)
		i := slices.IndexFunc(enum.Values, func(value *model.EnumValue) bool { return value.Name == bare })
		switch {
		case term.Kind == syntax.NameLiteral && i >= 0 && (qualifier == "" || qualifier == enum.Name || qualifier == enum.FullName()):
			joined |= enum.Values[i].Number
			r.referToValue(file, term.Span, enum, enum.Values[i])
		case term.Kind == syntax.NameLiteral && len(r.candidates(file, term.Text)) == 0:
			r.reportUnknownValue(enum, term)
			return nil
		default:
			value := r.scalarValue(file, enum.Scalar(), term)
			if value == nil {
				return nil
			}
			joined |= bitsOf(value)
		}
	}
	return joined
}

// referToValue notes a use such as Mode.RUN as two, of the enum and of its value.
func (r *resolver) referToValue(file *fileScope, use diag.Span, enum *model.Enum, value *model.EnumValue) {
	var tokens []diag.Span
	for token, isComment := range file.loaded.Tokens(use.Start) {
		if token.Start >= use.End {
			break
		} else if !isComment {
			tokens = append(tokens, token)
		}
	}
	r.refer(tokens[len(tokens)-1], value.Span, nil)
	if len(tokens) > 2 {
		use.End = tokens[len(tokens)-3].End
		r.refer(use, enum.Span, enum)
	}
}

// bitsOf returns an integer as an EnumValue holds it.
func bitsOf(integer any) int64 {
	if unsigned, ok := integer.(uint64); ok {
		return int64(unsigned)
	}
	return integer.(int64)
}

func (r *resolver) reportUnknownValue(enum *model.Enum, term syntax.Literal) {
	if r.brokenEnums[enum] || r.report.Full() {
		return
	}
	var names []string
	for _, value := range enum.Values {
		names = append(names, value.Name)
	}
	_, bare := naming.SplitQualified(term.Text)
	closest := diag.Closest(bare, slices.Values(names))
	advice := diag.DidYouMean(closest)
	if closest == "" && len(names) > 0 {
		advice = "; write one of its values, such as " + names[0]
	}
	r.report.Suggestf(term.Span, syntax.Rewrite(term.Span, closest), "%s has no value %q%s", enum.Name, term.Text, advice)
}

// checkFallbacks reports an extension that an older writer would leave outside its range.
func (r *resolver) checkFallbacks() {
	known := map[*model.Message]*model.Field{}
	for _, s := range r.symbols {
		message, ok := s.model.(*model.Message)
		if !ok || !message.Extensible || message.WireSize() == 0 {
			continue
		}
		for _, field := range message.Fields {
			if !field.IsExtension() {
				continue
			}
			switch outside := r.zeroOutsideRange(field, known); outside {
			case nil:
			case field:
				r.report.Suggestf(field.Span, r.extensions[field].OptionalFix(), `an older writer leaves %q at 0, outside its range; give it a default, or make it optional with "?"`, field.Name)
			default:
				r.report.Settlef(field.Span, diag.Note{Span: outside.Span, Message: "that field is here"}, r.extensions[field].OptionalFix(),
					`an older writer leaves the field %q of %q at 0, outside its range; give that a default, or make %[2]q optional with "?"`, outside.Name, field.Name)
			}
		}
	}
}

// zeroOutsideRange returns the field itself or one within it, if that has no default and a range without 0.
func (r *resolver) zeroOutsideRange(field *model.Field, known map[*model.Message]*model.Field) *model.Field {
	t := field.Type
	for array, ok := t.(model.Array); ok; array, ok = t.(model.Array) {
		t = array.Elem
	}
	if scalar, isNumber := t.(model.Scalar); isNumber && field.Range() != nil && field.Default() == nil && !r.badDefaults[field] {
		if zero, _ := scalarValue(scalar, syntax.Literal{Text: "0"}); !field.Range().Contains(zero) {
			return field
		}
	}
	message, ok := t.(*model.Message)
	if !ok {
		return nil
	}
	if _, done := known[message]; !done {
		known[message] = nil
		for _, inner := range message.Fields {
			if outside := r.zeroOutsideRange(inner, known); outside != nil {
				known[message] = outside
				break
			}
		}
	}
	return known[message]
}
