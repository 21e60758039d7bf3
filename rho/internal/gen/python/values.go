package python

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/emit"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// pythonType is a schema's type as a field has it.
type pythonType struct {
	annotation string
	// zero is the value of a field with no default. If it is mutable, each message needs its own.
	zero    string
	mutable bool
}

func (g *generator) pythonType(t model.Type) pythonType {
	switch t := t.(type) {
	case model.Scalar:
		if t == model.Bool {
			return pythonType{annotation: "bool", zero: "False"}
		} else if t.IsFloat() {
			return pythonType{annotation: "float", zero: "0.0"}
		}
		return pythonType{annotation: "int", zero: "0"}
	case model.Text:
		return pythonType{annotation: "str", zero: `""`}
	case model.Array:
		if t.Elem == model.U8 {
			return pythonType{annotation: "bytes", zero: fmt.Sprintf(`b"\0" * %d`, t.Length)}
		}
		item, format := g.pythonType(t.Elem), "[%s] * %d"
		if item.mutable {
			format = "[%s for _ in range(%d)]"
		}
		return pythonType{"list[" + item.annotation + "]", fmt.Sprintf(format, item.zero, t.Length), true}
	case model.List:
		if t.Elem == model.U8 {
			return pythonType{annotation: "bytes", zero: `b""`}
		}
		return pythonType{"list[" + g.annotation(t.Elem) + "]", "[]", true}
	case model.Optional:
		return pythonType{annotation: g.annotation(t.Elem) + " | None", zero: "None"}
	case *model.Enum:
		return pythonType{annotation: g.classRef(t), zero: g.enumLiteral(t, 0)}
	case *model.Message:
		return pythonType{g.classRef(t), call(g.classRef(t)), true}
	case *model.Union:
		return pythonType{annotation: g.classRef(t) + "." + oneOf + " | None", zero: "None"}
	default:
		panic(model.Unknown(t))
	}
}

func (g *generator) annotation(t model.Type) string { return g.pythonType(t).annotation }

// initial returns an expression for the value that a field starts with, and whether that is mutable.
func (g *generator) initial(field *model.Field) (expression string, mutable bool) {
	if field.Default() != nil {
		return g.literal(field.Type, field.Default()), false
	}
	t := g.pythonType(field.Type)
	return t.zero, t.mutable
}

// literal returns a constant, a default or an end of a range.
func (g *generator) literal(t model.Type, value any) string {
	if enum, ok := t.(*model.Enum); ok {
		return g.enumLiteral(enum, value.(int64))
	}
	switch value := value.(type) {
	case bool:
		if value {
			return "True"
		}
		return "False"
	case int64, uint64:
		return fmt.Sprint(value)
	case float64:
		// With all the digits of an f32, so that it equals what is read.
		if model.Element(t) == model.F32 {
			value = float64(float32(value))
		}
		return floatLiteral(value)
	case string:
		return quote(value)
	default:
		panic(model.Unknown(value))
	}
}

func floatLiteral(value float64) string {
	if plain := strconv.FormatFloat(value, 'f', -1, 64); len(plain) <= 16 && !strings.Contains(plain, ".") {
		return plain + ".0"
	}
	return strings.Replace(emit.Float(value, 64), "e+", "e", 1)
}

func (g *generator) enumLiteral(enum *model.Enum, number int64) string {
	class, rest := g.classRef(enum), number
	var masks []string
	for _, value := range enum.Values {
		if value.Number == number {
			return class + "." + valueName(value)
		} else if enum.Flags && number&value.Number == value.Number && rest&value.Number != 0 {
			masks, rest = append(masks, class+"."+valueName(value)), rest&^value.Number
		}
	}
	if rest == 0 && masks != nil {
		return strings.Join(masks, " | ")
	}
	return call(class, enumNumber(enum, number))
}

func enumNumber(enum *model.Enum, number int64) string {
	if enum.Flags {
		return fmt.Sprintf("0x%X", uint64(number))
	} else if enum.Scalar() == model.U64 {
		return strconv.FormatUint(uint64(number), 10)
	}
	return strconv.FormatInt(number, 10)
}

// quote returns a string in ASCII, in the quotes that need fewer escapes. A byte that is not UTF-8 is spelled as a read gives it.
func quote(text string) string {
	mark := `"`
	if strings.Count(text, `"`) > strings.Count(text, "'") {
		mark = "'"
	}
	var out strings.Builder
	for i, c := range text {
		switch {
		case c == '\uFFFD' && !strings.HasPrefix(text[i:], "\uFFFD"):
			fmt.Fprintf(&out, `\udc%02x`, text[i])
		case string(c) == mark:
			out.WriteString(`\` + mark)
		case c == '\'':
			out.WriteRune(c)
		default:
			quoted := strconv.QuoteRuneToASCII(c)
			out.WriteString(quoted[1 : len(quoted)-1])
		}
	}
	return mark + out.String() + mark
}
