package outline

import (
	"errors"
	"fmt"
	"io/fs"
	"math/bits"
	"slices"

	"github.com/rules-rho/rules_rho/rho/internal/front/resolve"
	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/shape"
)

// The compiler lists all that each service inherits and all that each file reaches, and seeks each default among
// its enum's values. A short description could make any of these grow with the square of its length.
const (
	maxSought     = 1 << 26
	maxInherited  = 1 << 18
	maxNamespaces = 1024
)

// Compile returns the model of a description's Source.
func Compile(s *shape.Schema) (*model.Schema, error) {
	files, err := Source(s)
	switch {
	case err != nil:
		return nil, err
	case len(files) == 0:
		return nil, errors.New("the description is empty")
	case len(files) > maxNamespaces:
		return nil, fmt.Errorf("the description has %d namespaces, and at most %d are read as a schema", len(files), maxNamespaces)
	case inheritsTooMuch(s):
		return nil, fmt.Errorf("the description's services inherit more than %d rpcs and events in all", maxInherited)
	case seeksTooMuch(s):
		return nil, errors.New("the description has too many defaults from too large enums")
	}
	in := resolve.Input{FS: noFiles{}, Unsaved: map[string][]byte{}}
	for _, file := range files {
		in.Paths, in.Unsaved[file.Path] = append(in.Paths, file.Path), []byte(file.Text)
	}
	compiled, err := resolve.Load(in)
	if err != nil {
		return nil, fmt.Errorf("the description is no valid schema: %w", err)
	}
	if err := checkCompiled(s, compiled); err != nil {
		return nil, err
	}
	return compiled, nil
}

// inheritsTooMuch knows services by their names, as their Source does.
func inheritsTooMuch(s *shape.Schema) bool {
	members, all, inherited := map[fullName]int{}, 0, 0
	for _, service := range s.Services {
		if _, repeats := members[nameOf(&service.Declaration)]; repeats {
			continue
		}
		count := len(service.RPCs) + len(service.Events)
		all += count
		for _, parent := range service.Parents {
			fromParent := members[nameOf(&parent.Declaration)]
			// What comes along several paths is listed once.
			count, inherited = min(count+fromParent, all), inherited+fromParent
			if inherited > maxInherited {
				return true
			}
		}
		members[nameOf(&service.Declaration)] = count
	}
	return false
}

func seeksTooMuch(s *shape.Schema) bool {
	// A name stands for its first declaration, which may be the largest.
	values, sought := map[fullName]int64{}, int64(0)
	for _, t := range s.Types {
		if name := nameOf(&t.Declaration); len(t.Values) > 0 {
			values[name] = max(values[name], int64(len(t.Values)))
		}
		for _, m := range t.Members {
			if m.Has(shape.HasDefault) && m.Type.Kind >= shape.Enum {
				// Flags have a name for each bit.
				sought += values[nameOf(&m.Type.Declaration)] * int64(1+bits.OnesCount64(shape.Bits(m.Default)))
			}
		}
	}
	return sought > maxSought
}

// noFiles keeps a compile away from the disk.
type noFiles struct{}

func (noFiles) Open(name string) (fs.File, error) {
	return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
}

type fullName struct{ namespace, name string }

func nameOf(d *shape.Declaration) fullName { return fullName{d.Namespace.Name.Text, d.Name.Text} }

// checkCompiled finds a description whose ids or versions do not follow from its names, or that has two layouts for one name.
// It looks at each declaration once, and only one level deep.
func checkCompiled(s *shape.Schema, compiled *model.Schema) error {
	again, err := shape.Parse(DescribeSchema(compiled, Program))
	if err != nil {
		return err
	}
	c := comparison{types: map[fullName]*shape.Type{}}
	for _, n := range namespacesOf(s) {
		if n.renamed {
			c.given = n.name
		}
	}
	for _, t := range again.Types {
		c.types[nameOf(&t.Declaration)] = t
	}
	for _, t := range s.Types {
		// A type that nothing holds is no part of a description.
		if twin := c.twin(t); twin == nil && t.ID != 0 || twin != nil && !c.sameDeclaration(s, again, t, twin) {
			return fmt.Errorf("the description contradicts itself about %s", t.FullName())
		}
	}
	return nil
}

// comparison holds a description to that of its own compile.
type comparison struct {
	types map[fullName]*shape.Type
	// given is the name that Source has given to the namespace with none, or "".
	given string
}

func (c comparison) twin(t *shape.Type) *shape.Type {
	name := nameOf(&t.Declaration)
	if name.namespace == "" {
		name.namespace = c.given
	}
	return c.types[name]
}

func (c comparison) sameDeclaration(s, again *shape.Schema, a, b *shape.Type) bool {
	isEvent, edge := s.Event(a)
	twinIsEvent, twinEdge := again.Event(b)
	return a.Kind == b.Kind && a.Size == b.Size && a.Number == b.Number && a.ID == b.ID && a.Namespace.Version == b.Namespace.Version &&
		a.Reserved == b.Reserved && isEvent == twinIsEvent && edge == twinEdge && sameRPC(a.RPC, b.RPC) &&
		slices.EqualFunc(a.Values, b.Values, func(a, b shape.Value) bool { return a.Name == b.Name && a.Number == b.Number }) &&
		slices.EqualFunc(a.Members, b.Members, c.sameMember)
}

func sameRPC(a, b *shape.RPC) bool {
	return a == b || a != nil && b != nil && a.Transfer == b.Transfer && a.Edge == b.Edge && (a.Error == nil) == (b.Error == nil)
}

func (c comparison) sameMember(a, b shape.Member) bool {
	ofA, ofB := a.Type, b.Type
	for ofA.Elem != nil && ofA.Kind == ofB.Kind && ofA.Length == ofB.Length {
		ofA, ofB = ofA.Elem, ofB.Elem
	}
	return a.Name == b.Name && a.Offset == b.Offset && a.Tag == b.Tag && a.Unit == b.Unit && a.Default == b.Default &&
		a.Has(shape.Extension) == b.Has(shape.Extension) && ofA.Kind == ofB.Kind && ofA.Length == ofB.Length && (ofA.Kind < shape.Enum || c.twin(ofA) == ofB)
}
