package crosslang_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	rs "github.com/rules-rho/rules_rho/internal/randschema"
	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/tests/internal/tscheck"
)

const typeScriptGlobals = "Error Map String"

// typeScriptShape tells the driver in testdata/typescript how to reach a value.
type typeScriptShape struct {
	// Kind is as for Go's driver, and Length a number's width or an array's length.
	Kind    string
	Length  int
	Elem    *typeScriptShape
	Members []*typeScriptShape
	// Name is a field's property or an arm's kind, and Key its key in JSON.
	Name, Key string
	Tag       int64
	// Codec leads to a message's: a module, and a name within it.
	Codec []string
}

// A typeScriptFact is an exported value, with a type and words as in a request.
type typeScriptFact struct {
	Place []string
	Shape *typeScriptShape
	Words string
}

func (b *batch) testTypeScript(t *testing.T) {
	var program struct {
		Messages []*typeScriptShape
		Facts    []typeScriptFact
	}
	for _, s := range b.samples {
		testenv.Run(t, b.dir, b.rho, "protocol", "generate", "--target", "ts", "--out", s.folder("ts"), s.rootPath())
		w := typeScriptWriter{s}
		program.Facts = append(program.Facts, w.facts()...)
		for _, message := range s.messages() {
			program.Messages = append(program.Messages, w.shape(message))
		}
	}
	shapes, err := json.Marshal(program)
	if err != nil {
		t.Fatal(err)
	}
	b.copyDriver(t, "ts", "typescript/driver.mjs")
	testenv.WriteFiles(t, b.dir, map[string]string{"ts/shapes.json": string(shapes)})
	tscheck.Native.Compile(t, filepath.Join(b.dir, "ts"), nil)

	trials := slices.Clone(b.trials)
	for i, trial := range trials {
		trials[i].before, trials[i].after = withUsualNaNs(trial.message, trial.before), withUsualNaNs(trial.message, trial.after)
	}
	// The path is of properties, which are in camel case.
	plain := strings.NewReplacer("_", "")
	check(t, trials, b.ask(t, "node", "ts/driver.mjs", trials), func(complaint, path string) bool {
		return namesThePath(strings.ToLower(plain.Replace(complaint)), strings.ToLower(plain.Replace(path)))
	})
}

type typeScriptWriter struct{ *sample }

func (w typeScriptWriter) module(namespace *rs.Namespace) string {
	return "../" + w.namespaceFolder("ts", namespace) + "/protocol.js"
}

func (w typeScriptWriter) place(t *rs.Type, within ...string) []string {
	return append([]string{w.module(t.File.Namespace), escape(goExported(t.Name), typeScriptGlobals)}, within...)
}

func (w typeScriptWriter) facts() (facts []typeScriptFact) {
	add := func(place []string, t *rs.Type, value rs.Value) {
		facts = append(facts, typeScriptFact{place, w.shape(t), string(words(t, value))})
	}
	addSize := func(place []string, size int) {
		add(place, &rs.Type{Kind: rs.Unsigned, Length: 4}, rs.Value{Bits: uint64(size)})
	}
	for _, namespace := range w.Namespaces {
		addSize([]string{w.module(namespace), "SCHEMA_VERSION"}, int(namespace.Version))
	}
	for _, t := range w.Types(rs.Message, rs.Union) {
		addSize(w.place(t, "WIRE_SIZE"), t.Size())
	}
	for _, t := range w.messages() {
		addSize(w.place(t, "MIN_WIRE_SIZE"), t.MinSize())
		if t.ID != 0 {
			addSize(w.place(t, "ID"), int(t.ID))
		}
	}
	for _, t := range w.Types(rs.Enum) {
		for _, value := range t.Members {
			add(w.place(t, value.Name), t, rs.Value{Bits: uint64(value.Number)})
		}
	}
	for _, file := range w.Files {
		for _, constant := range file.Constants {
			add([]string{w.module(file.Namespace), rs.UpperSnake(constant.Name)}, constant.Type, constant.Value)
		}
	}
	return facts
}

func (w typeScriptWriter) shape(t *rs.Type) *typeScriptShape {
	t = t.Carrier()
	s := &typeScriptShape{Length: t.Length, Kind: newShape(t, func(*rs.Type) *shape { return nil }).Kind}
	if t.Kind == rs.Message {
		s.Codec = w.place(t)
	}
	if t.Elem != nil {
		s.Elem = w.shape(t.Elem)
	}
	for _, member := range t.Members {
		inner := w.shape(member.Type)
		inner.Key, inner.Tag = rs.Snake(member.Name), member.Number
		pascal := rs.Pascal(inner.Key)
		if inner.Name = strings.ToLower(pascal[:1]) + pascal[1:]; pascal[0] <= '9' {
			inner.Name = fmt.Sprint("_", pascal)
		} else if t.Kind == rs.Union {
			inner.Name = escape(inner.Name, "unknown")
		}
		s.Members = append(s.Members, inner)
	}
	return s
}
