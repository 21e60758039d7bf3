package descriptor

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
)

// flatObject matches an indented object that holds no other, as its lines end in no opening bracket.
var flatObject = regexp.MustCompile(`\{\n(?: *".*[^\[{\n]\n)+ *\}`)

// JSON returns the descriptor as it is committed. A field or an enum value
// takes one line, so that a diff shows what changed.
func (d *Descriptor) JSON() []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(d); err != nil {
		panic(err) // Only a constant that is not finite could fail, and no schema has one.
	}
	return flatObject.ReplaceAllFunc(text.Bytes(), func(object []byte) []byte {
		lines := bytes.Split(object, []byte("\n"))
		for i, line := range lines {
			lines[i] = bytes.TrimLeft(line, " ")
		}
		return bytes.Join(lines, []byte(" "))
	})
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
	case d.Format > Format:
		return nil, fmt.Errorf("it has format %d, and this release reads up to %d; use a later release", d.Format, Format)
	case errors.As(err, &badType):
		return nil, fmt.Errorf("unexpected %s at %q", badType.Value, "."+badType.Field)
	case err != nil:
		return nil, err
	case d.Format < 1 || len(d.Namespaces) == 0:
		return nil, errors.New(`it lacks "format" or "namespaces"; "rho protocol describe --json" writes one`)
	}
	return &d, d.checkReferences()
}

// checkReferences refuses a descriptor that a bad merge has left with an entry twice, or without one.
func (d *Descriptor) checkReferences() error {
	declared := map[string]bool{}
	var repeated []string
	var used []Type
	for _, n := range d.Namespaces {
		declare := func(name string, fields []Field) {
			if name = n.FullName(name); declared[name] {
				repeated = append(repeated, name)
			}
			declared[name] = true
			used = append(used, each(fields, func(f Field) Type { return f.Type })...)
		}
		for _, enum := range n.Enums {
			declare(enum.Name, nil)
		}
		for _, message := range n.Messages {
			declare(message.Name, message.Fields)
		}
		for _, union := range n.Unions {
			declare(union.Name, union.Arms)
		}
		for _, rpc := range n.RPCs {
			if used = append(used, rpc.Request, rpc.Response); rpc.Error != "" {
				used = append(used, rpc.Error)
			}
		}
	}
	if len(repeated) > 0 {
		return fmt.Errorf("it declares %s twice", strings.Join(repeated, ", "))
	}
	for _, t := range used {
		if base := t.Base(); !declared[base] && !t.IsBuiltin() {
			return fmt.Errorf("it uses the type %q, and does not declare it", base)
		}
	}
	return nil
}
