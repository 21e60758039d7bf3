package capture

import (
	"errors"
	"fmt"
	"io/fs"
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

// A Schema is a schema as a capture keeps it: the text of its files, or a node's description. It is safe for concurrent use.
type Schema struct {
	stored storedSchema
	// An awaited schema stands for a description that has not arrived. Once that has, it is outcome.
	awaited bool
	outcome atomic.Pointer[Schema]

	once     sync.Once
	compiled *schema.Schema
	err      error
}

type storedSchema struct {
	Files       []storedFile `json:"files,omitempty"`
	IDs         []ID         `json:"ids,omitempty"`
	Description []byte       `json:"description,omitempty"`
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
	kept.once.Do(func() { kept.compiled = s })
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

// settled returns what an awaited schema has turned out to be, if that is known.
func (s *Schema) settled() *Schema {
	if s != nil && s.outcome.Load() != nil {
		return s.outcome.Load()
	}
	return s
}

// Description returns the node's description, or nil if the schema came from files.
func (s *Schema) Description() []byte {
	if s == nil {
		return nil
	}
	return s.settled().stored.Description
}

// Load compiles the schema, once. It may be called on nil, which gives [ErrNoSchema].
func (s *Schema) Load() (*schema.Schema, error) {
	if s = s.settled(); s == nil || s.awaited {
		return nil, ErrNoSchema
	}
	s.once.Do(func() { s.compiled, s.err = s.stored.compile() })
	return s.compiled, s.err
}

// Decoder returns a new decoder of the schema's frames, which knows the ids that were recorded with it.
func (s *Schema) Decoder() (*dynamic.Decoder, error) {
	loaded, err := s.Load()
	if err != nil {
		return nil, err
	}
	decoder := dynamic.NewDecoder(loaded)
	for _, id := range s.settled().stored.IDs {
		message, err := loaded.Message(id.Message)
		if err != nil {
			return nil, fmt.Errorf("the recorded id %d: %w", id.ID, err)
		}
		decoder.Assign(id.ID, message)
	}
	return decoder, nil
}

func (s storedSchema) isEmpty() bool { return len(s.Files) == 0 && len(s.Description) == 0 }

func (s storedSchema) compile() (*schema.Schema, error) {
	if s.isEmpty() {
		return nil, ErrNoSchema
	}
	if len(s.Files) == 0 {
		described, err := shape.Parse(s.Description)
		if err != nil {
			return nil, err
		}
		return outline.Compile(described)
	}
	in := resolve.Input{FS: noFiles{}, Unsaved: map[string][]byte{}}
	for _, file := range s.Files {
		in.Paths, in.Unsaved[file.Name] = append(in.Paths, file.Name), []byte(file.Text)
	}
	compiled, err := resolve.Load(in)
	if err != nil {
		// These are no places in the user's files, so they are not passed on as diagnostics.
		return nil, fmt.Errorf("the recorded schema is not valid: %s", err.Error())
	}
	return compiled, nil
}

// noFiles keeps an include in a capture from reading the disk.
type noFiles struct{}

func (noFiles) Open(string) (fs.File, error) { return nil, fs.ErrNotExist }
