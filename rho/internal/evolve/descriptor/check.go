package descriptor

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// check refuses a parsed descriptor that no schema would give, and spells each number as Of does.
func (d *Descriptor) check() error {
	if err := d.checkReferences(); err != nil {
		return err
	}
	c := typeChecker{sizes: map[string]int{}, integers: map[string]Type{}}
	// The first release took offsets and sizes on trust, and what it opened must go on opening.
	c.strict = d.Format > firstFormat
	for _, pass := range []func(*Namespace) error{c.declare, c.checkMembers} {
		for i := range d.Namespaces {
			if err := pass(&d.Namespaces[i]); err != nil {
				return err
			}
		}
	}
	if !c.strict {
		return nil
	}
	return cmp.Or(d.checkServices(), d.checkFormerNames())
}

// checkReferences refuses a descriptor that a bad merge has left with an entry twice, or without one.
func (d *Descriptor) checkReferences() error {
	declared := map[string]bool{}
	var repeated []string
	var used []Type
	for _, n := range d.Namespaces {
		declare := func(name string, fields []Field) {
			if name = n.FullName(name); declared[name] {
				repeated = append(repeated, name)
			}
			declared[name] = true
			used = append(used, each(fields, func(f Field) Type { return f.Type })...)
		}
		for _, enum := range n.Enums {
			declare(enum.Name, nil)
		}
		for _, message := range n.Messages {
			declare(message.Name, message.Fields)
		}
		for _, union := range n.Unions {
			declare(union.Name, union.Arms)
		}
		for _, rpc := range n.RPCs {
			if used = append(used, rpc.Request, rpc.Response); rpc.Error != "" {
				used = append(used, rpc.Error)
			}
		}
	}
	if len(repeated) > 0 {
		return fmt.Errorf("it declares %s twice", strings.Join(repeated, ", "))
	}
	for _, t := range used {
		if base := t.Base(); !declared[base] && !t.IsBuiltin() {
			return fmt.Errorf("it uses the type %q, and does not declare it", base)
		}
	}
	return nil
}

type typeChecker struct {
	strict bool
	// sizes has every declared type, and integers every enum, by its full name.
	sizes    map[string]int
	integers map[string]Type
}

func (c typeChecker) declare(n *Namespace) error {
	for i := range n.Enums {
		enum, name := &n.Enums[i], n.FullName(n.Enums[i].Name)
		if err := checkEnum(enum); err != nil {
			return fmt.Errorf("in %s, %w", name, err)
		}
		integer, _ := enum.Integer().scalar()
		c.sizes[name], c.integers[name] = integer.WireSize(), enum.Integer()
	}
	for _, message := range n.Messages {
		c.sizes[n.FullName(message.Name)] = message.Size
	}
	for _, union := range n.Unions {
		c.sizes[n.FullName(union.Name)] = union.Size
	}
	return nil
}

func checkEnum(enum *Enum) error {
	integer, ok := cmp.Or(enum.Type, "i64").scalar()
	if !ok || integer == model.Bool || integer.IsFloat() || enum.Flags && integer.IsSigned() {
		return fmt.Errorf("%q is no type for its values", enum.Type)
	}
	for i := range enum.Values {
		value := &enum.Values[i]
		value.Number = cmp.Or(value.Number, "0")
		if err := value.Number.respell(integer); err != nil {
			return fmt.Errorf("value %q: %w", value.Name, err)
		}
	}
	return nil
}

func (c typeChecker) checkMembers(n *Namespace) error {
	for _, message := range n.Messages {
		if err := c.checkComposite(message.Fields, message.checkLayout); err != nil {
			return fmt.Errorf("in %s, %w", n.FullName(message.Name), err)
		}
	}
	for _, union := range n.Unions {
		if err := c.checkComposite(union.Arms, union.checkLayout); err != nil {
			return fmt.Errorf("in %s, %w", n.FullName(union.Name), err)
		}
	}
	return nil
}

func (c typeChecker) checkComposite(members []Field, checkLayout func() error) error {
	for i := range members {
		if err := c.checkField(&members[i]); err != nil {
			return fmt.Errorf("%q: %w", members[i].Name, err)
		}
	}
	if !c.strict {
		return nil
	}
	return checkLayout()
}

func (c typeChecker) checkField(f *Field) error {
	if c.strict && (f.Size < 1 || f.Type.size(c.sizes) != f.Size) {
		return fmt.Errorf("%d is not the size of %q", f.Size, f.Type)
	}
	if f.Range != nil {
		number, ok := Type(f.Type.Base()).scalar()
		if !ok || number == model.Bool {
			return fmt.Errorf("%q has no range", f.Type)
		}
		if err := cmp.Or(f.Range.Low.respell(number), f.Range.High.respell(number)); err != nil {
			return fmt.Errorf("its range: %w", err)
		}
		if !f.Range.Contains(f.Range.Low) {
			return errors.New("its range is empty")
		}
	}
	if f.Default == "" {
		return nil
	}
	if err := c.respellDefault(f); err != nil {
		return fmt.Errorf("its default: %w", err)
	}
	if !f.Range.Contains(f.Default) {
		return errors.New("its default is outside its range")
	}
	return nil
}

func (c typeChecker) respellDefault(f *Field) error {
	if scalar, ok := cmp.Or(c.integers[string(f.Type)], f.Type).scalar(); ok {
		return f.Default.respell(scalar)
	}
	if f.Type.isText() {
		return f.Default.respellText(f.Size)
	}
	return fmt.Errorf("%q has none", f.Type)
}

// checkLayout requires that the fields and the reserved bytes fill the message, with the extensions last.
func (m Message) checkLayout() error {
	end, reserved := model.VersionSize, m.Reserved
	skipReserved := func() {
		if len(reserved) > 0 && reserved[0].Offset == end && 0 < reserved[0].Size && reserved[0].Size <= largest {
			end, reserved = reserved[0].End(), reserved[1:]
		}
	}
	block := slices.IndexFunc(m.Fields, func(f Field) bool { return f.Extension })
	for i, f := range m.Fields {
		if block < 0 || i <= block {
			skipReserved()
		} else if !f.Extension {
			return fmt.Errorf("%q follows an extension, and is not one", f.Name)
		}
		if f.Offset != end {
			return fmt.Errorf("%q has the offset %d, and what is before it ends at %d", f.Name, f.Offset, end)
		}
		end = f.End()
	}
	if block < 0 {
		skipReserved()
	}
	switch {
	case len(reserved) > 0:
		return fmt.Errorf("the reserved bytes at offset %d are no gap between fields", reserved[0].Offset)
	case m.Size != end:
		return fmt.Errorf("the size is %d, and the fields end at %d", m.Size, end)
	case block >= 0 && m.MinSize != m.Fields[block].Offset, block < 0 && m.MinSize != 0 && m.MinSize != m.Size:
		return fmt.Errorf(`"min_size" is %d, and the extensions do not begin there`, m.MinSize)
	}
	return nil
}

func (u Union) checkLayout() error {
	room, lastTag := u.Reserved, uint32(0)
	for _, arm := range u.Arms {
		switch {
		case arm.Tag <= lastTag:
			return fmt.Errorf("the tag of %q is not above %d", arm.Name, lastTag)
		case arm.Offset != model.TagSize || arm.Extension || arm.Default != "":
			return fmt.Errorf("%q has the offset, the default or the mark of a message's field", arm.Name)
		}
		room, lastTag = max(room, arm.Size), arm.Tag
	}
	if u.Reserved < 0 || room > largest || u.Size != model.TagSize+room {
		return fmt.Errorf("the size is %d, and not that of the tag and the room for an arm", u.Size)
	}
	return nil
}
