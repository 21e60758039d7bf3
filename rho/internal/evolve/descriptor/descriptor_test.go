package descriptor_test

import (
	"bytes"
	"os"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rules-rho/rules_rho/internal/testtext"
	"github.com/rules-rho/rules_rho/rho/internal/evolve/compat"
	"github.com/rules-rho/rules_rho/rho/internal/evolve/descriptor"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// firstFormat is what users have committed. It is never rewritten.
const firstFormat = "testdata/format1.json"

func rover(t testing.TB) *schema.Schema {
	t.Helper()
	s, err := schema.Loader{}.Load("testdata/rover.rho")
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func readFirstFormat(t testing.TB) []byte {
	t.Helper()
	text, err := os.ReadFile(firstFormat)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestWritesTheFirstFormat(t *testing.T) {
	if diff := testtext.Diff(string(readFirstFormat(t)), string(descriptor.Of(rover(t)).JSON())); diff != "" {
		t.Error(diff)
	}
}

func TestTheFirstFormatKeepsOpening(t *testing.T) {
	text := readFirstFormat(t)
	for name, saved := range map[string][]byte{
		"as written":  text,
		"on Windows":  append([]byte("\uFEFF"), bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))...),
		"a later key": bytes.Replace(text, []byte(`"format": 1,`), []byte(`"format": 1, "later": [],`), 1),
	} {
		old, err := descriptor.Parse(name, saved)
		if err != nil {
			t.Fatal(err)
		}
		if err := compat.Check(name, old, rover(t), compat.Options{}); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		next := old.Namespaces[1].Messages[3].Fields[3]
		if want := (descriptor.Field{Named: descriptor.Named{Name: "next"}, Type: "rover.v2.Command", Offset: 62, Size: 8}); !reflect.DeepEqual(next, want) {
			t.Errorf("%s: got %+v, want %+v", name, next, want)
		}
	}
}

func TestFilesAndOrderChangeNothing(t *testing.T) {
	describe := func(files fstest.MapFS) string {
		s, err := schema.Loader{FS: files}.Load(".")
		if err != nil {
			t.Fatal(err)
		}
		return string(descriptor.Of(s).JSON())
	}
	one := describe(fstest.MapFS{
		"a.rho": {Data: []byte("namespace n.v1\nmessage A { b: B }\nunion B { x: u8 = 1  y: u8 = 2 }\nmessage C {}")},
	})
	two := describe(fstest.MapFS{
		"deep/z.rho": {Data: []byte("namespace n.v1\n// Moved.\nmessage A {\n b: B\n}")},
		"b.rho":      {Data: []byte("namespace n.v1\nmessage C {}\nunion B { y: u8 = 0x2  x: u8 = 1 }")},
	})
	if diff := testtext.Diff(one, two); diff != "" {
		t.Error(diff)
	}
}

func TestRefusesWhatIsNoDescriptor(t *testing.T) {
	for text, want := range map[string]string{
		" \n":                              "old.json: cannot read this descriptor: the file is empty",
		"\xFF\xFE{\x00}\x00":               "not UTF-8",
		"{\n <<<<<<< HEAD\n}":              "old.json:2:",
		"<<<<<<< HEAD":                     "cannot read this descriptor: invalid character '<'",
		`{"format": 1, "namespaces": [`:    "unexpected end",
		`{"name": "package"}`:              `it lacks "format"`,
		`{"format": 1}`:                    `or "namespaces"`,
		`[1]`:                              "unexpected array",
		`{"namespaces": "x", "format": 3}`: "it has format 3, and this release reads up to 2",
		`{"format": 1, "namespaces": [{"version": 256}]}`:                                         `unexpected number 256 at ".namespaces.`,
		`{"format": 1, "namespaces": [{"messages": [{"name": "A"}, {"name": "A"}]}]}`:             "it declares A twice",
		`{"format": 1, "namespaces": [{"messages": [{"name": "A", "fields": [{"type": "B"}]}]}]}`: `it uses the type "B"`,
	} {
		if _, err := descriptor.Parse("old.json", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
