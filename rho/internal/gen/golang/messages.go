package golang

import (
	"fmt"

	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
)

func (g *generator) printMessage(message *model.Message) {
	name := typeName(message)
	g.printMarkedDoc(message, message.Doc, "%s is the message %s.", name, message)
	g.printStruct(message)
	g.printWireSize(message)
	if message.Extensible {
		g.printMinWireSize(message)
	}
	if message.ID != 0 {
		g.printDoc("", "%s is the id of %s in a frame.", eventID(message), name)
		g.out.Linef("const %s = 0x%04X", eventID(message), message.ID)
		g.out.Blank()
	}
	v, l := value{code: "m", of: message, place: message.Name}, layout.Of(message)
	if l.HasDefaults {
		g.printDefault(message)
	}
	g.printCodec(message, "m", func() { g.put(v, "b, ", l.Moves...) }, func() {
		if len(l.Extensions) > 0 {
			g.readExtended(v, l)
			return
		}
		g.checkDeclared(v, message, "wire")
		g.get(v, l.Moves...)
	})
	g.printValidate(message, "m", func() {
		g.test(v, inValue, l.Tests...)
		g.out.Line("return nil")
	})
	if isError(message) {
		g.printErrorMethods(message)
	}
}

func (g *generator) printStruct(message *model.Message) {
	if len(message.Fields) == 0 {
		g.out.Linef("type %s struct{}", typeName(message))
	} else {
		g.out.Openf("type %s struct {", typeName(message))
		fields := table{g, make([][3]string, 0, len(message.Fields))}
		for _, field := range message.Fields {
			fields.row(memberDoc(field, field.Doc), fieldName(message, field), g.goType(field.Type), "`json:\""+field.JSONName+"\"`")
		}
		fields.end()
		g.out.Closef("}")
	}
	g.out.Blank()
}

func (g *generator) printWireSize(t model.Composite) {
	g.out.Line("// ", wireSize(t), " is the size of every ", typeName(t), " on the wire.")
	g.out.Linef("const %s = %d", wireSize(t), t.WireSize())
	g.out.Blank()
}

// printCodec prints the binary and JSON methods. The statements of put and read work on "wire", which is long enough.
func (g *generator) printCodec(t model.Composite, receiver string, put, read func()) {
	g.supports[codecSupport] = true
	name, size := typeName(t), wireSize(t)

	g.out.Line("// AppendBinary appends the wire bytes. It allocates nothing if b has room.")
	g.function(func() {
		g.out.Linef("out, wire := rhoExtend(b, %s)", size)
		put()
		g.out.Line("return out, nil")
	}, "func (%s *%s) AppendBinary(b []byte) ([]byte, error)", receiver, name)

	g.out.Line("// MarshalBinary returns the wire bytes.")
	g.out.Linef("func (%[1]s *%s) MarshalBinary() ([]byte, error) { return %[1]s.AppendBinary(nil) }", receiver, name)
	g.out.Blank()

	g.out.Line("// UnmarshalBinary reads from the start of wire. After an error ", receiver, " is as it was.")
	g.function(func() {
		g.checkLength(t)
		read()
		g.out.Line("return nil")
	}, "func (%s *%s) UnmarshalBinary(wire []byte) error", receiver, name)

	g.printJSONMethods(t, receiver)
}

// mostOnStack is the largest wire size for which a read of JSON takes its room from the stack, which is quicker than a pool.
const mostOnStack = 1024

// printJSONMethods serves any type that has the binary methods.
func (g *generator) printJSONMethods(t model.Composite, receiver string) {
	name, shape := typeName(t), g.shape(t)
	g.out.Line("// MarshalJSON implements json.Marshaler.")
	g.out.Linef("func (%[1]s %s) MarshalJSON() ([]byte, error) { return rhoToJSON(%[3]s, %[1]s.AppendBinary) }", receiver, name, shape)
	g.out.Blank()
	g.out.Line("// UnmarshalJSON implements json.Unmarshaler. After an error ", receiver, " is as it was.")
	g.function(func() {
		if t.WireSize() > mostOnStack {
			g.out.Linef("return rhoFromJSON(%s, text, %s.UnmarshalBinary)", shape, receiver)
			return
		}
		g.out.Linef("var wire [%s]byte", wireSize(t))
		g.returnIf(fmt.Sprintf("err := rhoParseJSON(%s, wire[:], text); err != nil", shape), "err")
		g.out.Linef("return %s.UnmarshalBinary(wire[:])", receiver)
	}, "func (%s *%s) UnmarshalJSON(text []byte) error", receiver, name)
}

func (g *generator) printErrorMethods(message *model.Message) {
	name := typeName(message)
	g.out.Line("// Error returns the message's name and fields.")
	g.function(func() {
		g.out.Line("fields, err := m.MarshalJSON()")
		g.returnIf("err != nil", "err.Error()")
		g.out.Linef(`return "%s " + string(fields)`, message.Name)
	}, "func (m %s) Error() string", name)

	g.printDoc("", "As lets errors.As fill a %[1]s or a *%[1]s, whichever of the two was returned.", name)
	g.function(func() {
		g.out.Openf("switch target := target.(type) {")
		g.out.Middlef("case *%s:", name)
		g.out.Line("*target = m")
		g.out.Middlef("case **%s:", name)
		g.out.Line("*target = &m")
		g.out.Middlef("default:")
		g.out.Line("return false")
		g.out.Closef("}")
		g.out.Line("return true")
	}, "func (m %s) As(target any) bool", name)
}
