package crosslang_test

import (
	"fmt"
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
	check(t, b.trials, answers)
	for i, answer := range b.dynamicAnswers(t) {
		if answer != answers[i] && !t.Failed() {
			t.Errorf("%s: Go and dynamic differ:\n%s\n%s", b.trials[i], answers[i], answer)
		}
	}
}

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
		w.goProgram.messages = append(w.goProgram.messages, message)
		w.expect(w.typeName(t)+"WireSize", t.Size())
		if t.ID != 0 {
			w.expect(w.typeName(t)+"EventID", t.ID)
		}
	}
	for _, t := range w.Types(rs.Enum) {
		for _, value := range t.Members {
			w.expect(w.typeName(t)+value.Name, value.Number)
			w.expect(w.typeName(t)+value.Name+".String()", t.Arm(uint64(value.Number)).Name)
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

func (w goWriter) shape(t *rs.Type) *shape {
	s := newShape(t, w.shape)
	if t.Kind == rs.Text && w.native {
		s.Kind = "string"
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
