package resolve

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/front/syntax"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// Site is the kinds of thing that an annotation may stand on.
type Site uint16

// The kinds of Site. OnField is also an arm's, and OnOtherType an enum's, flags' or a union's.
const (
	OnField Site = 1 << iota
	OnValue
	OnConstant
	OnAlias
	OnAttribute
	OnMessage
	OnOtherType
	OnRPC
	OnService
	// OnBlock is a request, response, error or extensions block, a transfer or reserved bytes, which take none.
	OnBlock

	onAnythingNamed = OnBlock - 1
)

// annotationRule says where an annotation may stand, and with what.
type annotationRule struct {
	sites Site
	// where and example are for messages.
	where, example string
	arguments      int
	apply          func(r *resolver, a syntax.Annotation, on target)
}

// oneOrMore stands for any number of arguments but 0.
const oneOrMore = -1

var argumentCounts = map[int]string{0: "no value", 1: "one value", 2: "two values", oneOrMore: "one value or more"}

// target is what an annotation stands on. Its type is nil for a declaration that has none, and after a mistake.
type target struct {
	file  *fileScope
	typ   model.Type
	added *model.Annotations
}

var annotationRules map[string]annotationRule

// A range may name a constant, which may have annotations, so the table cannot be a variable's first value.
func init() {
	annotationRules = map[string]annotationRule{
		"unit":       {OnField | OnConstant | OnAlias | OnAttribute, "a field, attribute, alias or constant", `@unit("m/s")`, 1, (*resolver).applyUnit},
		"range":      {OnField | OnAlias | OnAttribute, "a field, attribute or alias", "@range(0, 100)", 2, (*resolver).applyRange},
		"deprecated": {onAnythingNamed, "something with a name", `@deprecated("use speed")`, 1, (*resolver).applyDeprecated},
		"c_name": {OnField | OnValue | OnConstant | OnMessage | OnOtherType, "a field, constant, value, enum, message or union",
			`@c_name("crc_value")`, 1, (*resolver).applyCName},
		"was":  {OnField | OnValue, "a field, arm, enum value or flag", `@was("old_name")`, oneOrMore, (*resolver).applyWas},
		"edge": {OnService, "a service", "service Clock @edge", 0, (*resolver).applyEdge},
		// assignIDs applies this one.
		"id": {OnMessage | OnRPC, "a message, an event or an rpc", "@id(0x0210)", 1, func(*resolver, syntax.Annotation, target) {}},
	}
}

// Annotation describes one that a schema may use.
type Annotation struct {
	Name, Where, Example string
	TakesArguments       bool
}

// Annotations returns, by name, those that may stand on a Site.
func Annotations(at Site) (allowed []Annotation) {
	for _, name := range slices.Sorted(maps.Keys(annotationRules)) {
		if rule := annotationRules[name]; rule.sites&at != 0 {
			allowed = append(allowed, Annotation{name, rule.where, rule.example, rule.arguments != 0})
		}
	}
	return allowed
}

// otherAnnotations maps what other languages call an annotation to what to write instead.
var otherAnnotations = map[string]string{
	"default": `write "= value" after the field's type`, "optional": `write "?" after the field's type`,
	"min": "write @range(low, high)", "max": "write @range(low, high)", "doc": "write a comment above it",
	"upload": `write "upload" within the rpc's braces`, "download": `write "download" within the rpc's braces`,
	"event": `write "event Name" in a service`, "node": "a service without @edge is the node's, so remove it",
	"renamed": `write @was("old_name")`, "alias": `write @was("old_name")`,
}

// annotate checks and applies what stands on something, which need not be in the model.
func (r *resolver) annotate(file *fileScope, written []syntax.Annotation, at Site, typ model.Type, added func() *model.Annotations) {
	for i, a := range written {
		name := a.Name.Text
		rule, known := annotationRules[name]
		first := slices.IndexFunc(written[:min(i, len(annotationRules))], func(other syntax.Annotation) bool { return other.Name.Text == name })
		switch {
		case !known:
			r.reportUnknownAnnotation(a, nil)
		case rule.sites&at == 0:
			r.report.Suggestf(a.Span, diag.Replace(a.Span, ""), "@%s cannot stand here; put it on %s, or remove it", name, rule.where)
		case first >= 0:
			r.report.Settlef(a.Span, diag.Note{Span: written[first].Span, Message: "the first is here"}, diag.Remove(a.Span), "@%s is given twice; remove one", name)
		case len(a.Arguments) != rule.arguments && (rule.arguments != oneOrMore || len(a.Arguments) == 0):
			r.report.Errorf(a.Span, "@%s takes %s, as in %s", name, argumentCounts[rule.arguments], rule.example)
		default:
			rule.apply(r, a, target{file, typ, added()})
		}
	}
}

func annotationsOf(of model.Annotated) func() *model.Annotations {
	return func() *model.Annotations { return model.Annotate(of) }
}

// reportUnknownAnnotation takes the field that it stands on, if that is known. Only the first report of one is kept.
func (r *resolver) reportUnknownAnnotation(a syntax.Annotation, field *syntax.Member) {
	if advice := otherAnnotations[a.Name.Text]; advice != "" {
		r.report.Suggestf(a.Span, otherAnnotationFixes(a, field), "unknown annotation @%s; %s", a.Name.Text, advice)
	} else if closest := diag.Closest(a.Name.Text, maps.Keys(annotationRules)); closest != "" {
		r.report.Suggestf(a.Span, diag.Replace(a.Name.Span, closest), "unknown annotation @%s; did you mean @%s?", a.Name.Text, closest)
	} else {
		r.report.Errorf(a.Span, "unknown annotation @%s; write one of @%s", a.Name.Text, strings.Join(slices.Sorted(maps.Keys(annotationRules)), ", @"))
	}
}

func otherAnnotationFixes(a syntax.Annotation, field *syntax.Member) []diag.Fix {
	instead := func(text string) []diag.Fix {
		return []diag.Fix{{Title: "Write " + strconv.Quote(strings.TrimSpace(text)) + " after the type", Edits: []diag.Edit{{Span: field.Type.End(), Text: text}, diag.Removal(a.Span)}}}
	}
	isPlain := field != nil && field.Type != nil && field.Type.Optional == nil && field.Default == nil
	switch name := a.Name.Text; {
	case name == "renamed" || name == "alias":
		return diag.Replace(a.Name.Span, "was")
	case name == "node":
		return diag.Remove(a.Span)
	case name == "optional" && isPlain:
		return instead("?")
	case name == "default" && isPlain && len(a.Arguments) == 1:
		return instead(" = " + a.Arguments[0].Text)
	}
	return nil
}

// text returns an annotation's one argument, or "" after reporting why it is not one line of text.
func (r *resolver) text(a syntax.Annotation) string { return r.textOf(a, a.Arguments[0]) }

func (r *resolver) textOf(a syntax.Annotation, argument syntax.Literal) string {
	if argument.Kind != syntax.StringLiteral {
		r.report.Suggestf(argument.Span, diag.Replace(argument.Span, `"`+argument.Text+`"`), `@%s takes text; write "%s", in double quotes`, a.Name.Text, argument.Text)
		return ""
	}
	text, err := argument.Unquote()
	switch {
	case err != nil:
		r.report.Errorf(argument.Span, "%v", err)
	case strings.TrimSpace(text) == "" || len(text) > maxNameLength || strings.ContainsFunc(text, func(c rune) bool { return !unicode.IsGraphic(c) }):
		r.report.Errorf(argument.Span, "@%s takes one line of up to %d bytes, as in %s", a.Name.Text, maxNameLength, annotationRules[a.Name.Text].example)
	default:
		return text
	}
	return ""
}

// number returns the kind of number that an annotation describes, and reports any other type.
func (r *resolver) number(a syntax.Annotation, t model.Type) (model.Scalar, bool) {
	scalar, ok := model.Element(t).(model.Scalar)
	if ok = ok && scalar != model.Bool; !ok && t != nil {
		r.report.Suggestf(a.Span, diag.Replace(a.Span, ""), "@%s describes numbers, and arrays, lists and options of them, and not %s; remove it", a.Name.Text, t)
	}
	return scalar, ok
}

func (r *resolver) applyUnit(a syntax.Annotation, on target) {
	if _, ok := r.number(a, on.typ); ok {
		on.added.Unit = r.text(a)
	}
}

func (r *resolver) applyDeprecated(a syntax.Annotation, on target) { on.added.Deprecated = r.text(a) }

func (r *resolver) applyCName(a syntax.Annotation, on target) {
	if name := r.text(a); name != "" && !naming.IsIdentifier(name) {
		r.report.Errorf(a.Arguments[0].Span, `%q is no name in C; use A to Z, digits and "_", and no digit first`, name)
	} else {
		on.added.CName = name
	}
}

func (r *resolver) applyRange(a syntax.Annotation, on target) {
	on.added.Range = nil
	scalar, ok := r.number(a, on.typ)
	if !ok {
		return
	}
	low, high := r.scalarValue(on.file, scalar, a.Arguments[0]), r.scalarValue(on.file, scalar, a.Arguments[1])
	if low == nil || high == nil {
		return
	}
	if bounds := (&model.Range{Low: low, High: high}); bounds.Contains(low) {
		on.added.Range = bounds
		return
	}
	swapped := "@range(" + a.Arguments[1].Text + ", " + a.Arguments[0].Text + ")"
	r.report.Suggestf(a.Span, diag.Replace(a.Span, swapped), "no value is from %v to %v; write %s", low, high, swapped)
}

// inherit gives a field or an alias the unit and range of the alias that its type names.
func (r *resolver) inherit(file *fileScope, t *syntax.Type, added func() *model.Annotations) {
	if t == nil || syntax.IsBuiltinType(t.Name.Text) {
		return
	}
	if found := r.candidates(file, t.Name.Text); len(found) == 1 && found[0].aliasAnnotations != nil {
		added().Unit, added().Range = found[0].aliasAnnotations.Unit, found[0].aliasAnnotations.Range
	}
}
