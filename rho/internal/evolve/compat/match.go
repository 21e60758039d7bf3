package compat

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
)

// match gives each old declaration its successor: the one of its name, or one that
// generated code spells the same, or else a new one that looks like a rename.
// A wrong guess hides nothing, as partners are then compared in full.
func match(old, current *index) {
	m := matcher{old: old, current: current}
	byName := func(d *declaration) string { return d.fullName }
	named := m.pair(old.all, m.candidates(byName), byName)
	for _, d := range named {
		m.followMembers(d)
	}
	for _, key := range []func(*declaration) string{
		inNamespace(naming.GoExported), inNamespace(naming.UpperSnake),
		bareNameAndID, bare(asWritten), bare(naming.GoExported), bare(naming.UpperSnake),
		id,
	} {
		for _, d := range m.pair(old.all, m.candidates(key), key) {
			m.followMembers(d)
		}
	}
	m.pairByShape()
}

type matcher struct{ old, current *index }

// candidateKey keeps a declaration from succeeding one of another kind or version.
type candidateKey struct {
	kind    kind
	version uint8
	key     string
}

func (m matcher) candidates(key func(*declaration) string) map[candidateKey][]*declaration {
	found := map[candidateKey][]*declaration{}
	for _, d := range m.current.all {
		if d.partner == nil {
			if k := (candidateKey{d.kind, d.namespace.Version, key(d)}); k.key != "" {
				found[k] = append(found[k], d)
			}
		}
	}
	return found
}

// pair joins each declaration that is still alone to a candidate with its key, and returns those that it joined.
func (m matcher) pair(olds []*declaration, candidates map[candidateKey][]*declaration, key func(*declaration) string) (joined []*declaration) {
	for _, d := range olds {
		if d.partner != nil {
			continue
		}
		k := candidateKey{d.kind, d.namespace.Version, key(d)}
		for d.partner == nil && len(candidates[k]) > 0 {
			if join(d, candidates[k][0]) {
				joined = append(joined, d)
			}
			candidates[k] = candidates[k][1:]
		}
	}
	return joined
}

func join(old, current *declaration) bool {
	if old == nil || current == nil || old.partner != nil || current.partner != nil ||
		old.kind != current.kind || old.namespace.Version != current.namespace.Version {
		return false
	}
	old.partner, current.partner = current, old
	return true
}

// followMembers finds a renamed type by a field that still holds it.
func (m matcher) followMembers(old *declaration) {
	for i, j := range pairMembers(old, old.partner) {
		if j < 0 {
			continue
		}
		held := m.old.types[old.members[i].Type.Base()]
		if join(held, m.current.types[old.partner.members[j].Type.Base()]) {
			m.followMembers(held)
		}
	}
}

// pairByShape goes from the largest to the smallest, so that a type is first sought through what holds it.
func (m matcher) pairByShape() {
	keys := []func(*declaration) string{shapeKey(true, true), shapeKey(false, true), shapeKey(true, false), shapeKey(false, false)}
	var candidates []map[candidateKey][]*declaration
	for _, key := range keys {
		candidates = append(candidates, m.candidates(key))
	}
	olds := slices.Clone(m.old.all)
	slices.SortStableFunc(olds, func(a, b *declaration) int { return cmp.Compare(b.size, a.size) })
	for len(olds) > 0 {
		end := 1
		for end < len(olds) && olds[end].size == olds[0].size {
			end++
		}
		for i, key := range keys {
			for _, d := range m.pair(olds[:end], candidates[i], key) {
				m.followMembers(d)
			}
		}
		olds = olds[end:]
	}
}

// bare knows a declaration by one spelling of its name. The blocks of an rpc follow that.
func bare(spell func(string) string) func(*declaration) string {
	return func(d *declaration) string {
		if d.owner != nil {
			return ""
		}
		return spell(d.Name)
	}
}

func asWritten(name string) string { return name }

func inNamespace(spell func(string) string) func(*declaration) string {
	return func(d *declaration) string {
		if d.owner != nil {
			return ""
		}
		return d.namespace.FullName(spell(d.Name))
	}
}

func bareNameAndID(d *declaration) string {
	if id(d) == "" {
		return ""
	}
	return d.Name + " " + id(d)
}

func id(d *declaration) string {
	if d.id == 0 || d.owner != nil {
		return ""
	}
	return fmt.Sprint(d.id, " ", d.minSize)
}

// shapeKey describes a type one level deep, without its extensions. What travels under an id is known by that, and has no shape.
func shapeKey(memberNames, typeNames bool) func(*declaration) string {
	return func(d *declaration) string {
		if d.id != 0 || d.owner != nil || d.kind == constantKind || d.kind == serviceKind {
			return ""
		}
		var text strings.Builder
		describe := func(name string, facts ...any) {
			if memberNames {
				text.WriteString(name + " ")
			}
			fmt.Fprintln(&text, facts...)
		}
		describe("", d.minSize)
		for _, member := range d.members {
			if member.Extension {
				break
			}
			t := member.Type
			if !typeNames && !t.IsBuiltin() {
				t = t.WithBase("?")
			}
			describe(member.Name, member.Tag, member.Size, t)
		}
		for _, value := range d.values {
			describe(value.Name, value.Number)
		}
		return text.String()
	}
}
