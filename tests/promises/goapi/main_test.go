package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const (
	public = `package api

import (
	"sample.test/internal/diag"
)

type Diagnostic = diag.Diagnostic

const Limit = 50

type Frame struct{ ID, Tx uint16 }

type Base struct{ Name string }

type Conn struct {
	Base
	secret int
}

func (*Conn) Close() error { return nil }
func (*Conn) sealed()      {}

type Closer interface {
	Close() error
	sealed()
}

type Box[T any] struct{ Item T }

func (b Box[T]) Get() T { return b.Item }

func Dial(address string) Box[*Conn] { return Box[*Conn]{} }
`
	internal = `package diag

type Diagnostic struct {
	Notes []Note
	line  int
}

func (Diagnostic) Text() string { return "" }

type Note struct{ Message string }

func (Note) Length() int { return 0 }

func Helper() {}
`
)

// write makes the sample module, with each text of edits replaced by the next one.
func write(t *testing.T, dir string, edits ...string) {
	replacer := strings.NewReplacer(edits...)
	for name, text := range map[string]string{"go.mod": "module sample.test\ngo 1.24\n", "api/api.go": public, "internal/diag/diag.go": internal} {
		path := filepath.Join(dir, replacer.Replace(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(replacer.Replace(text)), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func TestWhatBreaks(t *testing.T) {
	dir := t.TempDir()
	flat := func(t *testing.T, edits ...string) (*module, []byte) {
		write(t, dir, edits...)
		m, err := load(dir, []string{"./..."})
		if err != nil {
			t.Fatal(err)
		}
		text, err := flatten(m)
		if err != nil {
			t.Fatal(err)
		}
		return m, text
	}
	_, released := flat(t)
	const frame = "type Frame struct{ ID, Tx uint16 }"
	for name, c := range map[string]struct {
		edits []string
		want  string
	}{
		"an addition":                  {[]string{"const Limit", "func New() {}\nconst Limit", "secret int", "secret, Open int"}, ""},
		"an internal package moves":    {[]string{"internal/diag", "internal/base/diag", "func Helper() {}", ""}, ""},
		"internal types are renamed":   {[]string{"diag.Diagnostic", "diag.Finding", "Diagnostic struct", "Finding struct", "(Diagnostic)", "(Finding)", "[]Note", "[]Hint", "Note struct", "Hint struct", "(Note)", "(Hint)"}, ""},
		"a type moves behind an alias": {[]string{frame, "type Frame = diag.Frame", "func Helper() {}", frame}, ""},
		"and there loses a field":      {[]string{frame, "type Frame = diag.Frame", "func Helper() {}", "type Frame struct{ ID uint16 }"}, "Api_Frame.Tx: removed"},
		"a function goes":              {[]string{"func Dial", "func dial"}, "Api_Dial: removed"},
		"a constant changes":           {[]string{"50", "51"}, "Api_Limit: value changed"},
		"an alias's method goes":       {[]string{"Text()", "text()"}, "Api_Diagnostic.Text: removed"},
		"a nameless type's field goes": {[]string{"Message string", "Words string"}, "Note.Message: removed"},
		"its method goes":              {[]string{"Length()", "length()"}, "Note.Length: removed"},
		"a generic method goes":        {[]string{"Get()", "get()"}, "Get: removed"},
		"a struct gains a field":       {[]string{"Tx uint16", "Tx uint16; Sent bool"}, "Api_Frame: an unkeyed literal"},
		"or an unexported one":         {[]string{"Tx uint16", "Tx uint16; sent bool"}, "Api_Frame: an unkeyed literal"},
		"fields trade places":          {[]string{"ID, Tx", "Tx, ID"}, "Api_Frame: an unkeyed literal"},
		"== stops compiling":           {[]string{"secret int", "secret []int"}, "Api_Conn: old is comparable"},
		"a type leaves an interface":   {[]string{"func (*Conn) sealed()      {}", ""}, "no longer implements"},
		"an embedded field is renamed": {[]string{"type Base struct", "type Base = Core\ntype Core struct", "\tBase\n", "\tCore\n"}, "Embeds_Base: removed"},
	} {
		t.Run(name, func(t *testing.T) {
			m, current := flat(t, c.edits...)
			broken, err := breaks(m.importer, released, current)
			if got := strings.Join(broken, "\n"); err != nil || !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
				t.Errorf("got %q, %v; want %q", got, err, c.want)
			}
		})
	}
}
