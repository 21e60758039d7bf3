package compat

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rules-rho/rules_rho/rho/internal/evolve/descriptor"
)

// The rules in this file read two layouts as plain data, and know nothing of schemas, options or reports.

// verdict is how much a change breaks.
type verdict uint8

const (
	// breaksCode keeps the bytes and their meaning, but a program may no longer compile.
	breaksCode verdict = iota
	// breaksUse keeps them too, but a program may send or refuse other values than it did.
	breaksUse
	// breaksMeaning keeps the bytes, and the two ends take them for different things.
	breaksMeaning
)

// change is one difference in the annotations of something, as a phrase that follows its name.
type change struct {
	verdict
	what string
}

// memberChanges compares what two fields or arms of one layout say about their values.
func memberChanges(was, now descriptor.Field) []change {
	changes := slices.Concat(unitChanges(was.Unit, now.Unit), defaultChanges(was, now), cNameChanges(was.CName, now.CName))
	switch {
	case now.Range.Covers(was.Range):
	case was.Range == nil:
		changes = append(changes, change{breaksUse, fmt.Sprintf("gained %s, so values that were valid are refused", now.Range)})
	default:
		changes = append(changes, change{breaksUse, fmt.Sprintf("narrowed %s to %s, so values that were valid are refused", was.Range, now.Range)})
	}
	return changes
}

func unitChanges(was, now string) []change {
	switch {
	case was == "" || was == now:
		return nil
	case now == "":
		return []change{{breaksUse, fmt.Sprintf("lost its unit %q, so a later change of it would not be seen", was)}}
	}
	return []change{{breaksMeaning, fmt.Sprintf("changed its unit from %q to %q", was, now)}}
}

func defaultChanges(was, now descriptor.Field) []change {
	switch {
	case was.Extension && !sameDefault(was, now):
		return []change{{breaksMeaning, "is an extension, and changed its default " + fromTo(was.Default, now.Default)}}
	case was.Default == "" || was.Default == now.Default:
		return nil
	case now.Default == "":
		return []change{{breaksUse, fmt.Sprintf("lost its default %s, on which programs and JSON may rely", was.Default)}}
	}
	return []change{{breaksUse, fmt.Sprintf("changed its default %s, on which programs and JSON may rely", fromTo(was.Default, now.Default))}}
}

func fromTo(was, now descriptor.Value) string {
	return fmt.Sprintf("from %s to %s", cmp.Or(was, "none"), cmp.Or(now, "none"))
}

// sameDefault takes no default for a default of zero.
func sameDefault(was, now descriptor.Field) bool {
	return was.Default == now.Default || was.Default.IsZero() && now.Default.IsZero()
}

func cNameChanges(was, now string) []change {
	spelt := func(name string) string {
		if name == "" {
			return "its own"
		}
		return fmt.Sprintf("%q", name)
	}
	if was == now {
		return nil
	}
	return []change{{breaksCode, fmt.Sprintf("changed its name in C from %s to %s", spelt(was), spelt(now))}}
}

// reservedAt returns the index of the reserved bytes that hold all of a field, or -1.
func reservedAt(reserved []descriptor.Reserved, f descriptor.Field) int {
	i, _ := slices.BinarySearchFunc(reserved, f.End(), func(r descriptor.Reserved, end int) int { return cmp.Compare(r.End(), end) })
	if i < len(reserved) && reserved[i].Offset <= f.Offset {
		return i
	}
	return -1
}

// zeroFault says why zeros, which an older writer leaves in reserved bytes, will not do for a field. It is "" if they will.
func (x *index) zeroFault(f descriptor.Field) string {
	held := x.alwaysHeld(f)
	switch {
	case !f.Default.IsZero():
		return fmt.Sprintf("the default of %q is %s", f.Name, f.Default)
	case !f.Type.MayBeEmpty() && !f.Range.Contains("0"):
		return fmt.Sprintf("0 is outside the %s of %q", f.Range, f.Name)
	case held == nil:
		return ""
	case held.namespace.Version != 0:
		return fmt.Sprintf("%s begins with the version byte %d", held.fullName, held.namespace.Version)
	}
	return firstFault(x.zeroFaults, held, x.zeroFault)
}

// fallbackFault says why a field cannot be an extension: with no default, it would fall back to a 0 outside its range.
func (x *index) fallbackFault(f descriptor.Field) string {
	if held := x.alwaysHeld(f); held != nil {
		return firstFault(x.fallbackFaults, held, x.fallbackFault)
	}
	if f.Default != "" {
		return ""
	}
	return x.zeroFault(f)
}

// firstFault remembers its answers, as a message may be reached along very many paths.
func firstFault(known map[*declaration]string, message *declaration, fault func(descriptor.Field) string) string {
	if _, done := known[message]; !done {
		known[message] = ""
		for _, f := range message.members {
			if known[message] = fault(f); known[message] != "" {
				break
			}
		}
	}
	return known[message]
}

// alwaysHeld returns the message that a field is, or is an array of, or nil.
func (x *index) alwaysHeld(f descriptor.Field) *declaration {
	if held := x.types[f.Type.Base()]; held != nil && held.kind == messageKind && !f.Type.MayBeEmpty() {
		return held
	}
	return nil
}
