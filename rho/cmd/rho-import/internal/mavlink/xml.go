package mavlink

import (
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/rules-rho/rules_rho/rho/cmd/rho-import/internal/draft"
	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
)

const deepest = 64

// element notes what has been read of it, so that the rest can be reported.
type element struct {
	name string
	at   diag.Span
	// attributes holds those not yet taken.
	attributes []xml.Attr
	content    []byte
	children   []*element
	// comments holds XML's own comments.
	comments      draft.Comments
	seen, hasText bool
}

// parse returns the root, or nil after reporting why there is none.
func parse(source *diag.Source, report *draft.Report) *element {
	decoder := xml.NewDecoder(strings.NewReader(source.Text))
	// The text is UTF-8 by now, whatever it declares.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	document := &element{}
	open := []*element{document}
	var comments []string
	for {
		start, top := int(decoder.InputOffset()), open[len(open)-1]
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			if syntax := (*xml.SyntaxError)(nil); errors.As(err, &syntax) {
				err = errors.New(syntax.Msg)
			}
			report.Errorf(draft.At(source, int(decoder.InputOffset())), "this is not XML: %v", err)
			return nil
		}
		switch token := token.(type) {
		case xml.StartElement:
			e := &element{name: token.Name.Local, at: draft.At(source, start), attributes: token.Attr, comments: draft.Comments{Above: comments}}
			if len(open) > deepest {
				report.Errorf(e.at, "elements nest deeper than the limit of %d", deepest)
				return nil
			}
			top.children, open, comments = append(top.children, e), append(open, e), nil
		case xml.EndElement:
			top.comments.Below, open, comments = comments, open[:len(open)-1], nil
		case xml.CharData:
			top.content = append(top.content, token...)
		case xml.Comment:
			comments = append(comments, tidy(string(token)))
		}
	}
	if len(document.children) != 1 || document.children[0].name != "mavlink" {
		report.Errorf(diag.WholeFile(source.Path), "expected one <mavlink> element around all else")
		return nil
	}
	root := document.children[0]
	root.seen, root.comments.Below = true, append(root.comments.Below, comments...)
	return root
}

// tidy drops the indentation of XML.
func tidy(text string) string {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	return strings.Join(lines, "\n")
}

func (e *element) text() string {
	e.hasText = true
	return tidy(string(e.content))
}

// take returns an attribute, or "".
func (e *element) take(name string) string {
	i := slices.IndexFunc(e.attributes, func(a xml.Attr) bool { return a.Name == xml.Name{Local: name} })
	if i < 0 {
		return ""
	}
	value := e.attributes[i].Value
	e.attributes = slices.Delete(e.attributes, i, i+1)
	return strings.TrimSpace(value)
}

// takeRest spells the attributes that are left, for a comment.
func (e *element) takeRest() string {
	var parts []string
	for _, a := range e.attributes {
		parts = append(parts, a.Name.Local+": "+a.Value)
	}
	e.attributes = nil
	return strings.Join(parts, ", ")
}

// all returns the children with any of the names.
func (e *element) all(names ...string) (found []*element) {
	for _, child := range e.children {
		if slices.Contains(names, child.name) {
			child.seen = true
			found = append(found, child)
		}
	}
	return found
}

// takeComments returns the XML comments at an element, and those within it that nothing else has taken.
func (e *element) takeComments() draft.Comments {
	comments := e.comments
	e.comments = draft.Comments{}
	var inner []string
	for _, child := range e.children {
		left := child.takeComments()
		inner = append(append(inner, left.Above...), left.Below...)
	}
	comments.Above = append(comments.Above, inner...)
	return comments
}

func (e *element) reportUnread(report *draft.Report) {
	if !e.seen {
		report.Oncef(e.at, "the element <%s> is not carried over", e.name)
		return
	}
	for _, a := range e.attributes {
		// Those with a namespace are XML's own.
		if a.Name.Space == "" && a.Name.Local != "xmlns" {
			report.Oncef(e.at, "the attribute %s of <%s> is not carried over", a.Name.Local, e.name)
		}
	}
	if !e.hasText && e.text() != "" {
		report.Oncef(e.at, "text directly within <%s> is not carried over", e.name)
	}
	for _, child := range e.children {
		child.reportUnread(report)
	}
}
