package descriptor

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/base/startup"
)

// flatObject matches an indented object that holds no other, as its lines end in no opening bracket.
var flatObject = startup.Regexp(`\{\n(?: *".*[^\[{\n]\n)+ *\}`)

// formerNames matches the indented list of a member's former names.
var formerNames = startup.Regexp(`"was": \[\n(?: *".*\n)+ *\]`)

// JSON returns the descriptor as it is committed. A field or an enum value
// takes one line, so that a diff shows what changed.
func (d *Descriptor) JSON() []byte {
	text := flatten(formerNames().ReplaceAllFunc(encode(d, "  "), joinLines))
	if bytes.Contains(text, []byte(`"range": {`)) {
		// With its range on one line, a field is flat too.
		text = flatten(text)
	}
	return text
}

func encode(value any, indent string) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	if err := encoder.Encode(value); err != nil {
		panic(err) // Only a number that is not finite could fail, and no schema has one.
	}
	return text.Bytes()
}

func flatten(text []byte) []byte { return flatObject().ReplaceAllFunc(text, joinLines) }

func joinLines(text []byte) []byte {
	lines := bytes.Split(text, []byte("\n"))
	for i, line := range lines {
		lines[i] = bytes.TrimLeft(line, " ")
	}
	return bytes.Join(lines, []byte(" "))
}

// ReadFile reads a descriptor. A fault in its text is a diag.List.
func ReadFile(path string) (*Descriptor, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, data)
}

// Parse reads a descriptor as an editor or a checkout left it. Its error is a diag.List.
func Parse(path string, data []byte) (*Descriptor, error) {
	source := diag.NewSource(path, data)
	d, err := decode([]byte(source.Text))
	if err == nil {
		return d, nil
	}
	at := diag.WholeFile(path)
	var badSyntax *json.SyntaxError
	if errors.As(err, &badSyntax) && badSyntax.Offset > 0 {
		at = diag.Span{Source: source, Start: int(badSyntax.Offset) - 1, End: int(badSyntax.Offset)}
	}
	return nil, diag.List{{Span: at, Message: "cannot read this descriptor: " + err.Error()}}
}

func decode(text []byte) (*Descriptor, error) {
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, errors.New("the file is empty")
	}
	if bytes.IndexByte(text, 0) >= 0 {
		return nil, errors.New("the file is not UTF-8 text")
	}
	// A later format may give a key another type, so its number is checked before that fault.
	var d Descriptor
	err := json.Unmarshal(text, &d)
	var badType *json.UnmarshalTypeError
	switch {
	case d.Format > latestFormat:
		return nil, fmt.Errorf("it has format %d, and this release reads up to %d; use a later release", d.Format, latestFormat)
	case errors.As(err, &badType):
		return nil, fmt.Errorf("unexpected %s at %q", badType.Value, "."+badType.Field)
	case err != nil:
		return nil, err
	case d.Format < firstFormat || len(d.Namespaces) == 0:
		return nil, errors.New(`it lacks "format" or "namespaces"; "rho protocol describe --json" writes one`)
	}
	return &d, d.check()
}
