package crosslang_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	rs "github.com/rules-rho/rules_rho/internal/randschema"
	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/tests/internal/rhotogo"
)

// rhoField spells the names that randschema gives to fields.
func rhoField(name string) string {
	const needLetters = `const default struct if for return signed int uint8_t NULL
		func type range map chan go select defer package interface var import`
	switch {
	case name == "_9lives":
		return "field_9lives"
	case slices.Contains(strings.Fields(needLetters), name):
		return name + "_field"
	}
	return escape(name, "enum while true fn let match step reverse route module include")
}

func (b *batch) testRho(t *testing.T) {
	var p goProgram
	for _, s := range b.samples {
		path := s.folder("rho") + "/protocol.rho"
		text, err := os.ReadFile(filepath.Join(b.dir, path))
		if err != nil {
			t.Fatal(err)
		}
		code, err := rhotogo.Translate(map[string]string{path: string(text)}, path)
		if err != nil {
			t.Fatal(err)
		}
		testenv.WriteFiles(t, b.dir, map[string]string{path + ".go": strings.Replace(code, "package main", "package translated", 1)})
		rhoWriter{&p, s}.addSample()
	}
	trials := b.wireTrials()
	// Rho names no field.
	check(t, trials, b.ask(t, "", p.build(t, b, "rho"), trials), func(complaint, _ string) bool { return complaint == "" })
}

type rhoWriter struct {
	*goProgram
	*sample
}

func (w rhoWriter) global(name string) string { return fmt.Sprintf("s%d.R_%s", w.seed, name) }

// stem begins the names of a type's functions and constants. An included type that clashes takes its prefix.
func (w rhoWriter) stem(t *rs.Type) string {
	if w.HasTwin(t) && t.File.Namespace != w.Root().Namespace {
		return prefix(t.File.Namespace) + "_" + rs.Snake(t.Name) + "_"
	}
	return rs.Snake(t.Name) + "_"
}

func (w rhoWriter) function(t *rs.Type, verb string) string { return w.global(w.stem(t) + verb) }

func (w rhoWriter) constant(t *rs.Type, suffix string) string {
	return w.global(strings.ToUpper(w.stem(t) + suffix))
}

func (w rhoWriter) addSample() {
	w.addImport(fmt.Sprint("s", w.seed), w.folder("rho"))
	for _, namespace := range w.Namespaces {
		w.expect(w.global(strings.ToUpper(prefix(namespace))+"_SCHEMA_VERSION"), namespace.Version)
	}
	for _, t := range w.Types(rs.Message) {
		message := w.shape(t)
		message.Symbol = w.addSymbols(w.function(t, "marshal"), w.function(t, "unmarshal"), w.function(t, "valid"))
		if t.HasDefaults() {
			message.Defaults = w.addSymbols(w.function(t, "defaults"))
		}
		if t.HasRanges() {
			message.Validator = w.addSymbols(w.function(t, "validate"))
		}
		if t.Extensible {
			w.expect(w.constant(t, "MIN_WIRE_SIZE"), t.MinSize())
		}
		w.goProgram.messages = append(w.goProgram.messages, message)
		w.expect(w.constant(t, "WIRE_SIZE"), t.Size())
		if t.ID != 0 {
			w.expect(w.constant(t, "EVENT_ID"), t.ID)
		}
	}
	for _, t := range w.Types(rs.Enum, rs.Union) {
		for _, member := range t.Members {
			var number any = uint32(member.Number)
			if t.Base != nil {
				number = rs.Value{Bits: uint64(member.Number)}.Scalar(t)
			}
			w.expect(w.constant(t, map[rs.Kind]string{rs.Union: "TAG_"}[t.Kind]+rs.Snake(member.Name)), number)
		}
	}
	for _, file := range w.Files {
		for _, constant := range file.Constants {
			w.expect(w.global(constant.Name), constantValue(constant))
		}
	}
}

func (w rhoWriter) shape(t *rs.Type) *shape {
	switch t.Kind {
	case rs.Enum:
		if t.Base != nil {
			return w.shape(t.Base)
		}
		return &shape{Kind: "uint32", Length: 4}
	case rs.Text:
		return &shape{Kind: "string"}
	}
	s := newShape(t, w.shape)
	if t.IsOpen() {
		s.Unknown = &shape{Name: "R_arm"}
	}
	for _, member := range t.Members {
		inner := w.shape(member.Type)
		inner.Name, inner.Tag = "R_"+rhoField(member.Name), member.Number
		if t.Kind == rs.Union {
			inner.Symbol = w.addSymbols(w.function(t, "from_"+rs.Snake(member.Name)), w.function(t, "as_"+rs.Snake(member.Name)))
		}
		s.Members = append(s.Members, inner)
	}
	return s
}
