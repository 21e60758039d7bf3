package crosslang_test

import (
	"fmt"
	"math/bits"
	"strings"
	"testing"

	rs "github.com/rules-rho/rules_rho/internal/randschema"
)

const goCodecMethods = "AppendBinary MarshalBinary UnmarshalBinary MarshalJSON UnmarshalJSON"

func (b *batch) testGo(t *testing.T) {
	var p goProgram
	for _, s := range b.samples {
		goWriter{&p, s}.addSample()
	}
	answers := b.ask(t, "", p.build(t, b, "go"), b.trials)
	check(t, b.trials, answers, namesThePath)
	for i, answer := range b.dynamicAnswers(t) {
		if afterValidation(answer) != afterValidation(answers[i]) && !t.Failed() {
			t.Errorf("%s: Go and dynamic differ:\n%s\n%s", b.trials[i], answers[i], answer)
		}
	}
}

// afterValidation drops the first two words of an answer, as each party words its own complaint.
func afterValidation(answer string) string { return strings.SplitN(answer, " ", 4)[3] }

type goWriter struct {
	*goProgram
	*sample
}

func goExported(name string) string {
	if name = rs.Pascal(name); name[0] <= '9' {
		return "X" + name
	}
	return name
}

func (w goWriter) alias(namespace *rs.Namespace) string {
	return fmt.Sprintf("s%d_%s", w.seed, prefix(namespace))
}

func (w goWriter) typeName(t *rs.Type) string {
	return w.alias(t.File.Namespace) + "." + goExported(t.Name)
}

func (w goWriter) addSample() {
	for _, namespace := range w.Namespaces {
		w.addImport(w.alias(namespace), strings.Replace(w.namespaceFolder("go", namespace), "/internal/", "/internal_/", 1))
		w.expect(w.alias(namespace)+".SchemaVersion", namespace.Version)
	}
	for _, t := range w.Types(rs.Message) {
		message := w.shape(t)
		message.Symbol, message.MayAllocate = w.addSymbols("(*"+w.typeName(t)+")(nil)"), w.native
		if t.HasDefaults() {
			message.Defaults = w.addSymbols(w.alias(t.File.Namespace) + ".Default" + goExported(t.Name))
		}
		if t.HasRanges() {
			message.Validate, message.Validator = goAddedMethod(t, "Validate"), w.addSymbols(w.alias(t.File.Namespace)+".ErrRange")
		}
		if t.Extensible {
			w.expect(w.typeName(t)+"MinWireSize", t.MinSize())
		}
		w.goProgram.messages = append(w.goProgram.messages, message)
		w.expect(w.typeName(t)+"WireSize", t.Size())
		if t.ID != 0 {
			w.expect(w.typeName(t)+"EventID", t.ID)
		}
	}
	for _, t := range w.Types(rs.Enum) {
		for _, value := range t.Members {
			w.addEnumValue(t, value)
		}
	}
	for _, t := range w.Types(rs.Union) {
		for _, arm := range t.Members {
			w.expect(w.typeName(t)+"Tag"+goExported(arm.Name), arm.Number)
		}
	}
	for _, file := range w.Files {
		for _, constant := range file.Constants {
			name := constant.Name
			if name == strings.ToUpper(name) {
				name = strings.ToLower(name)
			}
			w.expect(w.alias(file.Namespace)+"."+rs.Pascal(name), constantValue(constant))
		}
	}
}

func (w goWriter) addEnumValue(t *rs.Type, value rs.Member) {
	name, number := w.typeName(t)+value.Name, uint64(value.Number)
	w.expect(name, rs.Value{Bits: number}.Scalar(t))
	// Flags of several bits have more than one right text.
	if t.Flags && bits.OnesCount64(number) != 1 {
		return
	}
	w.expect(name+".String()", t.Arm(number).Name)
	if t.Flags {
		// No random schema names the bit 8.
		w.expect("("+name+"|8).String()", t.Arm(number).Name+"|0x8")
		w.expect(fmt.Sprintf("((%s|8).Has(%[1]s) && !%s(8).Has(%[1]s))", name, w.typeName(t)), true)
	}
}

// goAddedMethod spells a method that yields to a field, or to an arm's getter or setter.
func goAddedMethod(t *rs.Type, name string) string {
	for _, member := range t.Members {
		if own := goExported(member.Name); own == name || t.Kind == rs.Union && "Set"+own == name {
			return name + "_"
		}
	}
	return name
}

func (w goWriter) shape(t *rs.Type) *shape {
	s := newShape(t, w.shape)
	if t.Kind == rs.Text && w.native {
		s.Kind = "string"
	}
	if t.IsOpen() {
		s.Unknown = &shape{Name: goAddedMethod(t, "Unknown"), Setter: goAddedMethod(t, "SetUnknown")}
	}
	reserved := goCodecMethods
	if t.Kind == rs.Union {
		reserved += " Tag String"
	} else if t.IsError() {
		reserved += " Error As"
	}
	for _, member := range t.Carrier().Members {
		inner := w.shape(member.Type)
		inner.Name, inner.Setter, inner.Tag = escape(goExported(member.Name), reserved), "Set"+goExported(member.Name), member.Number
		s.Members = append(s.Members, inner)
	}
	return s
}
