package lsp

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/front/resolve"
	"github.com/rules-rho/rules_rho/rho/internal/gen/markdown"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// card is what a hover says: a line as a schema might write it, the comment, and some sentences.
type card struct {
	signature, doc string
	facts          []string
}

func (c *card) addf(format string, args ...any) {
	c.facts = append(c.facts, fmt.Sprintf(format, args...))
}

func (c *card) String() string {
	parts := []string{"```rho\n" + diag.Printable(c.signature) + "\n```"}
	parts = append(parts, markdown.Paragraphs(c.doc)...)
	return strings.Join(append(parts, markdown.Paragraphs(strings.Join(c.facts, "\n\n"))...), "\n\n")
}

func (s *server) hover(r *fileRequest) (any, error) {
	var c *card
	m, found := r.mention()
	switch {
	case !found:
		m.span, c = r.annotationCard()
	case m.implied() != nil:
		c = messageCard(m.implied())
	case m.symbol != nil:
		c = cardOf(m.symbol)
	default:
		file := r.view.files[m.reference.Target.Source]
		c = &card{signature: "include " + m.span.Text(), facts: []string{file.Path}}
		if name := file.Namespace.Name; name != "" {
			c.addf("Namespace %s, version %d.", name, file.Namespace.Version)
		}
	}
	if c == nil {
		return nil, nil
	}
	return object{"contents": markup(c.String()), "range": r.rangeOf(m.span)}, nil
}

func (r *fileRequest) annotationCard() (diag.Span, *card) {
	for _, s := range r.all {
		for _, written := range s.Annotations {
			if !touches(written.Name.Span, r.at) {
				continue
			}
			for _, a := range resolve.Annotations(s.kind.site) {
				if a.Name == written.Name.Text {
					return written.Name.Span, &card{signature: a.Example, doc: "For " + a.Where + "."}
				}
			}
		}
	}
	return diag.Span{}, nil
}

// cardOf returns nil for a symbol that the model does not have.
func cardOf(s *symbol) *card {
	switch {
	case s.message != nil:
		return messageCard(s.message)
	case s.kind == attributeKind && s.field != nil:
		c := fieldCard(s)
		c.signature, c.doc = "attribute "+s.Name.Text+strings.TrimPrefix(c.signature, s.field.Name), s.Doc
		for _, declaration := range s.declared {
			if rpc, ok := declaration.(*model.RPC); ok {
				c.addf("Rpc %s: %s.", rpc.Name, idsOf(rpc))
			}
		}
		return c.deprecated(s.declared[0].Declared().Deprecated())
	case s.field != nil:
		return fieldCard(s)
	case s.value != nil:
		c := &card{signature: s.parent.Name.Text + "." + s.Name.Text, doc: s.Doc}
		if enum, ok := first[*model.Enum](s.parent); ok {
			c.signature += " = " + markdown.Number(enum, s.value)
		}
		return c.formerly(s.value.Was()).deprecated(s.value.Deprecated())
	case s.alias != nil:
		a := s.alias
		c := &card{signature: "type " + a.FullName() + " = " + typeText(a.Type), doc: s.Doc}
		return c.sized(a.Type).measured(a.Marks.Unit, a.Type, a.Marks.Range).deprecated(a.Marks.Deprecated)
	case len(s.declared) > 0:
		return declarationCard(s).deprecated(s.declared[0].Declared().Deprecated())
	}
	return nil
}

func declarationCard(s *symbol) *card {
	c := &card{signature: s.kind.word + " " + s.declared[0].Declared().FullName(), doc: s.Doc}
	switch d := s.declared[0].(type) {
	case *model.Constant:
		if c.signature += ": " + typeText(d.Type); d.Value != nil {
			c.signature += " = " + model.ValueText(d.Type, d.Value)
		}
		c.measured(d.Unit(), nil, nil)
	case *model.Enum:
		c.signature += ": " + d.Scalar().String()
		c.sized(d)
	case model.Composite:
		c.sized(d)
	case *model.RPC:
		c.addf("Its %s.", idsOf(d))
		for _, message := range []*model.Message{d.Request, d.Response, d.Error} {
			if message != nil && message.WireSize() > 0 {
				c.addf("%s: %s.", message.Name, sizeOf(message))
			}
		}
		if d.Transfer() != model.NoTransfer {
			c.addf("Transfer: %s.", d.Transfer())
		}
	case *model.Service:
		c.addf("Served by the %s. Rpcs: %d. Events: %d.", markdown.Server(d.IsEdge()), len(d.RPCs), len(d.Events()))
	}
	return c
}

func messageCard(m *model.Message) *card {
	c := &card{signature: "message " + m.FullName(), doc: m.Doc}
	if m.RPC != nil {
		c.doc = cmp.Or(m.Doc, m.RPC.Doc)
	} else if event := model.EventOf(m); event != nil && model.DeclaresMessage(event) {
		c.signature = "event " + m.FullName()
	}
	if m.WireSize() > 0 {
		c.addf("Size: %s.", sizeOf(m))
	}
	switch {
	case m.DerivedID:
		c.addf("Id: %s, derived from its name.", markdown.ID(m.ID))
	case m.ID != 0:
		c.addf("Id: %s.", markdown.ID(m.ID))
	}
	return c.deprecated(m.Deprecated())
}

func fieldCard(s *symbol) *card {
	f := s.field
	c := &card{signature: f.Name + ": " + typeText(f.Type), doc: f.Doc}
	if f.Tag != 0 {
		c.signature += fmt.Sprint(" = ", f.Tag)
	} else if f.Default() != nil {
		c.signature += " = " + model.ValueText(f.Type, f.Default())
	}
	if s.placed {
		c.addf("Offset: %d. Size: %s.", f.Offset, markdown.Bytes(f.Type.WireSize()))
	}
	if f.IsExtension() {
		c.addf("An extension, which an older writer may leave out.")
	}
	return c.measured(f.Unit(), f.Type, f.Range()).formerly(f.Was()).deprecated(f.Deprecated())
}

func (c *card) sized(t model.Type) *card {
	if hasSize(t) {
		c.addf("Size: %s.", markdown.Bytes(t.WireSize()))
	}
	return c
}

func (c *card) measured(unit string, t model.Type, bounds *model.Range) *card {
	if t == nil {
		bounds = nil
	}
	c.facts = append(c.facts, model.MeasuresText(unit, t, bounds))
	return c
}

func (c *card) formerly(names []string) *card {
	if len(names) > 0 {
		c.addf("Formerly %s.", strings.Join(names, ", "))
	}
	return c
}

func (c *card) deprecated(why string) *card {
	if why != "" {
		c.addf("Deprecated: %s", why)
	}
	return c
}

func typeText(t model.Type) string {
	if t == nil {
		return "?"
	}
	return t.String()
}

func sizeOf(m *model.Message) string {
	if m.MinWireSize() < m.WireSize() {
		return fmt.Sprintf("%s, at least %d", markdown.Bytes(m.WireSize()), m.MinWireSize())
	}
	return markdown.Bytes(m.WireSize())
}

func idsOf(rpc *model.RPC) string {
	if rpc.Request.ID == 0 {
		return "ids are not known"
	}
	return fmt.Sprintf("request has the id %s, and its response %s", markdown.ID(rpc.Request.ID), markdown.ID(rpc.Response.ID))
}

type inlayHint struct {
	Position    position `json:"position"`
	Label       string   `json:"label"`
	PaddingLeft bool     `json:"paddingLeft"`
}

func (s *server) inlayHints(r *fileRequest) (any, error) {
	hints, wanted := []inlayHint{}, r.span()
	for _, symbol := range r.all {
		at := symbol.Name.Span.End
		if symbol.field != nil {
			at = symbol.Span.End
		}
		if !touches(wanted, at) {
			continue
		}
		if label := hintOf(symbol); label != "" {
			hints = append(hints, inlayHint{r.position(at), label, true})
		}
	}
	return hints, nil
}

func hintOf(s *symbol) string {
	var parts []string
	switch {
	case s.kind == attributeKind || s.kind == rpcKind:
		for _, declaration := range s.declared {
			if rpc, ok := declaration.(*model.RPC); ok && rpc.Request.ID != 0 {
				parts = append(parts, fmt.Sprintf("id 0x%04X", rpc.Request.ID))
			}
		}
	case s.placed:
		parts = append(parts, fmt.Sprint("offset ", s.field.Offset), markdown.Bytes(s.field.Type.WireSize()))
	case s.message != nil:
		if s.message.WireSize() > 0 {
			parts = append(parts, sizeOf(s.message))
		}
		if s.message.ID != 0 {
			parts = append(parts, fmt.Sprintf("id 0x%04X", s.message.ID))
		}
	case s.kind == unionKind:
		if union, ok := first[model.Composite](s); ok && hasSize(union) {
			parts = append(parts, markdown.Bytes(union.WireSize()))
		}
	}
	return strings.Join(parts, ", ")
}
