package crosslang_test

import (
	"encoding/hex"
	"encoding/json"
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	rs "github.com/rules-rho/rules_rho/internal/randschema"
	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/tests/internal/pycheck"
)

const (
	pythonKeywords = "class if for while return and not import as in assert"
	pythonInClass  = "bool bytes int list str validate"
)

// pythonShape tells the driver in testdata/python how to reach a value.
type pythonShape struct {
	Kind   string
	Length int
	// Class is a module and then the names within it, with spaces between.
	Class                     string
	IsBytes, IsFlags, IsError bool
	Elem                      *pythonShape
	Members                   []*pythonShape
	// Name is that of a field, or of an arm's class.
	Name string
	Tag  int64
}

func (b *batch) testPython(t *testing.T) {
	var program struct {
		Messages []*pythonShape
		Facts    map[string]any
	}
	program.Facts = map[string]any{}
	for _, s := range b.samples {
		testenv.Run(t, b.dir, b.rho, "protocol", "generate", "--target", "python", "--out", s.folder("python"), s.rootPath())
		w := pythonWriter{s}
		w.addFacts(program.Facts)
		for _, message := range s.messages() {
			program.Messages = append(program.Messages, w.shape(message))
		}
	}
	shapes, err := json.Marshal(program)
	if err != nil {
		t.Fatal(err)
	}
	b.copyDriver(t, "pydriver", "python/driver.py")
	testenv.WriteFiles(t, b.dir, map[string]string{"pydriver/shapes.json": string(shapes)})

	trials := slices.Clone(b.trials)
	for i, trial := range trials {
		trials[i].before, trials[i].after = withUsualNaNs(trial.message, trial.before), withUsualNaNs(trial.message, trial.after)
	}
	for _, python := range testenv.Pythons {
		t.Run(string(python), func(t *testing.T) {
			cmd := python.Command(t, filepath.Join(b.dir, "pydriver"), "-W", "error", "driver.py")
			cmd.Env, cmd.Stdin = append(cmd.Env, "PYTHONPATH="+b.dir), strings.NewReader(requests(trials))
			var complaints strings.Builder
			cmd.Stderr = &complaints
			output, err := cmd.Output()
			answers := strings.Split(string(output), "\n")
			if err != nil || len(answers) <= len(trials) {
				t.Fatalf("%s: the driver ended with %v\n%s", trials[min(len(answers), len(trials))-1], err, &complaints)
			}
			check(t, trials, answers, func(complaint, path string) bool { return namesThePath(complaint, rs.Snake(path)) })
		})
	}
	t.Run("lint", func(t *testing.T) { pycheck.Package(t, b.dir, "python") })
}

// withUsualNaNs drops the payloads, which a Python float need not keep.
func withUsualNaNs(t *rs.Type, v rs.Value) rs.Value {
	if t.Kind == rs.Float && math.IsNaN(reflect.ValueOf(v.Scalar(t)).Float()) {
		return rs.ForJSON(t, v)
	}
	v.Items = slices.Clone(v.Items)
	for i, item := range v.Items {
		v.Items[i] = withUsualNaNs(t.ItemType(v, i), item)
	}
	return v
}

type pythonWriter struct{ *sample }

func (w pythonWriter) module(namespace *rs.Namespace) string {
	parts := strings.Split(w.namespaceFolder("python", namespace), "/")
	for i, part := range parts {
		parts[i] = escape(part, pythonKeywords)
	}
	return strings.Join(parts, ".") + ".protocol"
}

func (w pythonWriter) class(t *rs.Type) string {
	return w.module(t.File.Namespace) + " " + goExported(t.Name)
}

func pythonPublic(letter, name string) string {
	if name[0] == '_' {
		return letter + name
	}
	return name
}

func (w pythonWriter) addFacts(facts map[string]any) {
	for _, namespace := range w.Namespaces {
		facts[w.module(namespace)+" SCHEMA_VERSION"] = namespace.Version
	}
	for _, t := range w.messages() {
		facts[w.class(t)+" WIRE_SIZE"], facts[w.class(t)+" MIN_WIRE_SIZE"] = t.Size(), t.MinSize()
		if t.ID != 0 {
			facts[w.class(t)+" MESSAGE_ID"] = t.ID
		}
	}
	for _, t := range w.Types(rs.Enum) {
		for _, value := range t.Members {
			facts[w.class(t)+" "+escape(pythonPublic("X", value.Name), pythonKeywords)] = rs.Value{Bits: uint64(value.Number)}.Scalar(t)
		}
	}
	for _, file := range w.Files {
		for _, constant := range file.Constants {
			value := constantValue(constant)
			switch typed := value.(type) {
			case string:
				value = hex.EncodeToString([]byte(typed))
			case float32, float64:
				// With an exponent, so that it is read as a float.
				value = json.Number(strconv.FormatFloat(reflect.ValueOf(typed).Float(), 'e', -1, 64))
			}
			facts[w.module(file.Namespace)+" "+rs.UpperSnake(constant.Name)] = value
		}
	}
}

func (w pythonWriter) shape(t *rs.Type) *pythonShape {
	carrier := t.Carrier()
	s := &pythonShape{Length: carrier.Length, IsFlags: t.Flags, IsError: t.IsError(), Kind: map[rs.Kind]string{
		rs.Bool: "bool", rs.Unsigned: "unsigned", rs.Signed: "signed", rs.Float: "float",
		rs.Text: "text", rs.Array: "array", rs.List: "list", rs.Message: "message", rs.Union: "union", rs.Option: "option",
	}[carrier.Kind]}
	if t.File != nil {
		s.Class = w.class(t)
	}
	if t.Elem != nil {
		s.Elem, s.IsBytes = w.shape(t.Elem), t.Elem.Kind == rs.Unsigned && t.Elem.Length == 1
	}
	for _, member := range carrier.Members {
		inner := w.shape(member.Type)
		inner.Name, inner.Tag = escape(pythonPublic("x", rs.Snake(member.Name)), pythonKeywords, pythonInClass), member.Number
		if t.Kind == rs.Union {
			inner.Name = escape(goExported(member.Name), "True Unknown")
		}
		s.Members = append(s.Members, inner)
	}
	return s
}
