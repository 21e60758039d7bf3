package dynamic

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/rules-rho/rules_rho/rho/internal/shape"
	"github.com/rules-rho/rules_rho/rho/internal/wire/outline"
	"github.com/rules-rho/rules_rho/rho/link"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// ErrNoSchema is the error for a node whose description has no names, or nothing at all.
var ErrNoSchema = errors.New("the node has no schema in flash")

// A Description is what a channel's node says of its layouts. It is safe for concurrent use.
type Description struct {
	layouts *shape.Schema
	schema  func() (*schema.Schema, error)
}

// Describe greets the node if need be, and fetches its description. On a plain link the error is [link.ErrNoChannel].
// One that has nothing to say never answers, so give ctx a deadline.
func Describe(ctx context.Context, conn *link.Conn) (*Description, error) {
	data, err := conn.Description(ctx)
	if err != nil {
		return nil, err
	}
	return ParseDescription(data)
}

// ParseDescription reads what [link.Conn.Description] returns. The bytes need not be trusted.
func ParseDescription(data []byte) (*Description, error) {
	layouts, err := shape.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("the node's description is bad: %w", err)
	}
	d := &Description{layouts: layouts}
	d.schema = sync.OnceValues(func() (*schema.Schema, error) {
		if !d.HasSchema() {
			return nil, ErrNoSchema
		}
		if tooIntricate(layouts) {
			return nil, fmt.Errorf("the node's description is too large for a schema: its messages hold more than %d members and values", mostHeld)
		}
		s, err := outline.Compile(layouts)
		// Diagnostics would point into text that the caller has never seen.
		if mistakes := schema.Diagnostics(nil); errors.As(err, &mistakes) {
			return nil, fmt.Errorf("the node's description is no valid schema: %s", mistakes[0].Message)
		}
		return s, err
	})
	return d, nil
}

// mostHeld bounds the work of making a schema, which compares each message with its description.
const mostHeld = 1 << 19

// tooIntricate counts a type once for each message with an id that holds it, as very many may share a very large one.
func tooIntricate(layouts *shape.Schema) bool {
	const bytesPerMember = 32
	held, lastHolder := 0, map[*shape.Type]*shape.Type{}
	var count func(t, holder *shape.Type)
	count = func(t, holder *shape.Type) {
		if lastHolder[t] == holder || held > mostHeld {
			return
		}
		lastHolder[t], held = holder, held+len(t.Members)+len(t.Values)
		for _, member := range t.Members {
			if member.Has(shape.HasDefault) || member.Has(shape.Extension) {
				held += member.Type.Size / bytesPerMember
			}
			count(member.Type.Element(), holder)
		}
	}
	for _, t := range layouts.Types {
		if t.ID != 0 {
			count(t, t)
		}
	}
	return held > mostHeld
}

// HasSchema reports whether the firmware has its schema in flash. Without it, [Description.Compare] works
// on a table of layouts if there is one, and the other methods fail with [ErrNoSchema].
func (d *Description) HasSchema() bool { return d.HasLayouts() && d.layouts.HasNames() }

// HasLayouts reports whether the node describes any message.
func (d *Description) HasLayouts() bool { return len(d.layouts.Types) > 0 }

// Schema returns the node's schema, the same one each time. It has the firmware's bytes, ids and JSON, but no comments or constants.
func (d *Description) Schema() (*schema.Schema, error) { return d.schema() }

// A SourceFile is the .rho text of one namespace. The others include it by its path, which has no folder.
type SourceFile struct{ Path, Text string }

// Source returns the text of [Description.Schema].
func (d *Description) Source() ([]SourceFile, error) {
	// What does not compile is not shown as a schema.
	if _, err := d.Schema(); err != nil {
		return nil, err
	}
	files, err := outline.Source(d.layouts)
	var sources []SourceFile
	for _, file := range files {
		sources = append(sources, SourceFile(file))
	}
	return sources, err
}

// A Status is what becomes of an rpc or a message between a program and a node.
type Status int

// The statuses.
const (
	Agrees        = Status(shape.Agrees)        // it travels as it is
	Translated    = Status(shape.Translated)    // it needs [link.Options.Adapt]
	Refused       = Status(shape.Refused)       // it fails with [link.ErrLayout]
	OnlyInProgram = Status(shape.OnlyInProgram) // the node has nothing for it
	OnlyOnNode    = Status(shape.OnlyOnNode)    // the program has nothing for it
)

// String returns words that follow a name, such as "is refused".
func (s Status) String() string { return shape.Status(s).String() }

// A Verdict is the [Status] of an rpc, an event or another message with an id.
type Verdict struct {
	// Name is the full name. It is "" for what is only on a node with no schema in flash.
	Name string
	// ID is the message's, or that of the rpc's request.
	ID     uint16
	Status Status
	// Differences has the reasons for a refusal, or else what fails for some values only.
	Differences []Difference

	_ struct{} // Keys are required, so that this can grow.
}

// A Difference is something in which a program's layout and a node's do not agree.
type Difference struct {
	// Problem names the field and the message. Remedy, which may be empty, says what to change in the program's schema.
	Problem, Remedy string

	_ struct{}
}

// Compare judges all that a program's schema and the node have, as a link with or without [link.Options.Adapt] would.
func (d *Description) Compare(program *schema.Schema, adapt bool) ([]Verdict, error) {
	layouts, err := shape.Parse(outline.DescribeSchema(program, outline.Program))
	if err != nil {
		return nil, fmt.Errorf("the schema is too large to compare: %w", err)
	}
	var verdicts []Verdict
	for _, found := range shape.Compare(layouts, d.layouts, adapt) {
		verdict := Verdict{Name: found.Name, ID: found.ID, Status: Status(found.Status)}
		for _, difference := range found.Differences {
			verdict.Differences = append(verdict.Differences, Difference{Problem: difference.Error(), Remedy: difference.Remedy})
		}
		verdicts = append(verdicts, verdict)
	}
	return verdicts, nil
}
