package capture

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/rules-rho/rules_rho/rho/dynamic"
	"github.com/rules-rho/rules_rho/rho/internal/front/resolve"
	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/shape"
	"github.com/rules-rho/rules_rho/rho/internal/wire/outline"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// ErrNoSchema is why a record's schema does not load if there is none, or the node has not yet described itself.
var ErrNoSchema = errors.New("no schema was recorded")

// A Schema is a schema as a capture keeps it: the text of its files, a node's description, or both. It is safe for concurrent use.
type Schema struct {
	stored storedSchema
	// An awaited schema stands for a description that has not arrived. Once that has, it is outcome.
	// Until then it is meanwhile, which may be nil.
	awaited   bool
	meanwhile *Schema
	outcome   atomic.Pointer[Schema]

	once     sync.Once
	compiled compiled
	err      error
}

// noSchema is the outcome of an awaited schema that will never be known.
var noSchema = &Schema{}

type storedSchema struct {
	Files       entries[storedFile] `json:"files,omitempty"`
	IDs         entries[ID]         `json:"ids,omitempty"`
	Description []byte              `json:"description,omitempty"`
}

type storedFile struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// An ID says that a message, by its full name, travels under an id that the schema does not give it.
type ID struct {
	ID      uint16 `json:"id"`
	Message string `json:"message"`
}

// SchemaOf keeps the text of a loaded schema, comments included. Files are numbered, so that no path of this machine is kept or needed.
func SchemaOf(s *schema.Schema, ids ...ID) *Schema {
	names := map[*schema.File]string{}
	for i, file := range s.Files {
		names[file] = fmt.Sprintf("%04d.rho", i+1)
	}
	kept := &Schema{stored: storedSchema{IDs: ids}}
	for _, file := range s.Files {
		kept.stored.Files = append(kept.stored.Files, storedFile{names[file], textOf(file, names)})
	}
	kept.once.Do(func() { kept.compiled.schema = s })
	return kept
}

// textOf returns a file with its includes renamed.
func textOf(file *schema.File, names map[*schema.File]string) string {
	var text strings.Builder
	whole, done := model.SourceOf(file).Text, 0
	for _, include := range file.Includes {
		fmt.Fprintf(&text, "%s%q", whole[done:include.Span.Start], names[include.File])
		done = include.Span.End
	}
	return text.String() + whole[done:]
}

// Described keeps a node's description, as [link.Conn.Description] returns it.
func Described(description []byte) *Schema {
	return &Schema{stored: storedSchema{Description: description}}
}

// With returns the files and ids of s, which may be nil, as spoken by a node with this description.
func (s *Schema) With(description []byte) *Schema {
	joined := Described(description)
	if s = s.known(); s != nil {
		joined.stored.Files, joined.stored.IDs = s.stored.Files, s.stored.IDs
	}
	return joined
}

// settled returns what an awaited schema has turned out to be, if that is known.
func (s *Schema) settled() *Schema {
	if s != nil && s.outcome.Load() != nil {
		return s.outcome.Load()
	}
	return s
}

// known returns the best that is known now, which is not awaited, and may be nil.
func (s *Schema) known() *Schema {
	if s = s.settled(); s != nil && s.awaited {
		return s.meanwhile
	} else if s == noSchema {
		return nil
	}
	return s
}

// Description returns the node's description, or nil if none was heard.
func (s *Schema) Description() []byte {
	if s = s.known(); s == nil {
		return nil
	}
	return s.stored.Description
}

// Load compiles the schema, once. That is the one from files, unless the node's own differs from it.
// It may be called on nil, which gives [ErrNoSchema].
func (s *Schema) Load() (*schema.Schema, error) {
	if s = s.known(); s == nil {
		return nil, ErrNoSchema
	}
	s.once.Do(func() { s.compiled, s.err = s.stored.compile() })
	return s.compiled.schema, s.err
}

// Decoder returns a new decoder of the schema's frames, which knows the ids that were recorded with it.
// It refuses a message that the node is known to lay out otherwise.
func (s *Schema) Decoder() (*dynamic.Decoder, error) {
	s = s.known()
	loaded, err := s.Load()
	if err != nil {
		return nil, err
	}
	decoder := dynamic.NewDecoder(loaded)
	for _, id := range s.stored.IDs {
		// The node's own schema need not have it.
		if message, err := loaded.Message(id.Message); err == nil {
			decoder.Assign(id.ID, message)
		}
	}
	if s.compiled.differing != nil {
		return decoder.From(s.compiled.differing, false), nil
	}
	return decoder, nil
}

type compiled struct {
	schema *schema.Schema
	// differing is the description of a node that differs from the schema, and has too little to give its own.
	differing *dynamic.Description
}

func (s storedSchema) isEmpty() bool { return len(s.Files) == 0 && len(s.Description) == 0 }

func (s storedSchema) compile() (compiled, error) {
	if s.isEmpty() {
		return compiled{}, ErrNoSchema
	}
	node, err := dynamic.ParseDescription(s.Description)
	if err != nil {
		return compiled{}, err
	}
	if len(s.Files) == 0 {
		own, err := node.Schema()
		return compiled{schema: own}, err
	}
	given, err := s.compileFiles()
	if err != nil || !differs(given, s.Description) {
		return compiled{schema: given}, err
	}
	if own, err := node.Schema(); err == nil {
		return compiled{schema: own}, nil
	}
	return compiled{given, node}, nil
}

func (s storedSchema) compileFiles() (*schema.Schema, error) {
	in := resolve.Input{FS: noFiles{}, Unsaved: map[string][]byte{}}
	for _, file := range s.Files {
		in.Paths, in.Unsaved[file.Name] = append(in.Paths, file.Name), []byte(file.Text)
	}
	given, err := resolve.Load(in)
	if err != nil {
		// These are no places in the user's files, so they are not passed on as diagnostics.
		return nil, fmt.Errorf("the recorded schema is not valid: %s", err.Error())
	}
	return given, nil
}

// differs reports whether a node would be misread by a schema.
func differs(given *schema.Schema, description []byte) bool {
	if len(description) == 0 {
		return false
	}
	node, nodeErr := shape.Parse(description)
	program, err := shape.Parse(outline.DescribeSchema(given, outline.Program))
	return err != nil || nodeErr != nil ||
		slices.ContainsFunc(shape.Compare(program, node, false), func(v shape.Verdict) bool { return v.Status == shape.Refused })
}

// noFiles keeps an include in a capture from reading the disk.
type noFiles struct{}

func (noFiles) Open(string) (fs.File, error) { return nil, fs.ErrNotExist }
