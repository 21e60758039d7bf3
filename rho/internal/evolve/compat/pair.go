package compat

import (
	"slices"

	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/evolve/descriptor"
)

// item is a field, an arm, an rpc's block or an enum value.
type item struct {
	name   string
	former []string
	// slot is what the wire knows it by: a position, an offset, a tag or a number.
	slot any
}

// pairMembers returns, for each old member, the index of its successor or -1.
func pairMembers(old, current *declaration) []int {
	items := func(members []descriptor.Field) []item {
		items := make([]item, 0, len(members))
		for i, member := range members {
			var slot any = i
			switch {
			case old.kind == unionKind:
				slot = member.Tag
			case old.kind == rpcKind:
				slot = member.Name
			case len(old.reserved) > 0:
				// A field in reserved bytes changes the positions of those after it.
				slot = member.Offset
			}
			items = append(items, item{member.Name, member.Was, slot})
		}
		return items
	}
	return pairItems(items(old.members), items(current.members), naming.MemberSpellings)
}

// pairValues is pairMembers for the values of an enum.
func pairValues(old, current *declaration) []int {
	items := func(values []descriptor.EnumValue) (items []item) {
		for _, value := range values {
			items = append(items, item{value.Name, value.Was, value.Number})
		}
		return items
	}
	return pairItems(items(old.values), items(current.values), naming.ValueSpellings)
}

// pairItems gives each old item the current one that a program's text now means
// by it: the one of its name, or one that some target spells the same. Failing
// that, it is one that a @was ties to it, or one with a new name in the same slot.
func pairItems(old, current []item, spell func(string) []naming.Spelling) []int {
	successors, taken := make([]int, len(old)), make([]bool, len(current))
	// Nearly every type keeps its names, and an editor has them all compared at each key.
	isSame := slices.EqualFunc(old, current, func(was, now item) bool { return was.name == now.name })
	for i := range successors {
		if successors[i] = -1; isSame {
			successors[i] = i
		}
	}
	if isSame {
		return successors
	}
	pairBy := func(keys func(item) []any, accepts func(was, now item) bool) {
		free := map[any][]int{}
		for j, now := range current {
			if !taken[j] {
				for _, key := range keys(now) {
					free[key] = append(free[key], j)
				}
			}
		}
		for i, was := range old {
			if successors[i] >= 0 {
				continue
			}
			for _, key := range keys(was) {
				if js := free[key]; len(js) > 0 && !taken[js[0]] && accepts(was, current[js[0]]) {
					successors[i], taken[js[0]], free[key] = js[0], true, js[1:]
					break
				}
			}
		}
	}
	spelt := func(it item) (keys []any) {
		for _, s := range spell(it.name) {
			keys = append(keys, s)
		}
		return keys
	}
	everSpelt := func(it item) []any {
		keys := spelt(it)
		for _, name := range it.former {
			keys = append(keys, spelt(item{name: name})...)
		}
		return keys
	}
	always := func(_, _ item) bool { return true }
	pairBy(func(it item) []any { return []any{it.name} }, always)
	// Two targets may disagree on the successor, and then the one that moved must not be hidden.
	pairBy(spelt, func(was, now item) bool { return was.slot != now.slot })
	pairBy(spelt, always)
	// Several may have had one name in turn, and then too a move must not be hidden.
	pairBy(everSpelt, func(was, now item) bool { return was.slot != now.slot })
	pairBy(everSpelt, always)
	pairBy(func(it item) []any { return []any{it.slot} }, always)
	return successors
}
