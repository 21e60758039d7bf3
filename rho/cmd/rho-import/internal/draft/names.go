package draft

import (
	"slices"
	"strconv"

	"github.com/rules-rho/rules_rho/rho/internal/front/syntax"
)

// names hands out the names of declarations, and new names to whatever must give way.
type names struct {
	taken map[[2]string]bool
	// tried counts the numbers that have been put after a name.
	tried map[string]int
	// first has the name that each renamed item began with.
	first map[*Item]string
}

// claim returns false if the item's name is not free in its namespace.
func (n *names) claim(item *Item) bool {
	if item.Kind == Field || item.Kind == Value {
		return !slices.ContainsFunc(item.parent.Members, func(other *Item) bool { return other != item && other.Name == item.Name })
	}
	wanted := []string{item.Name}
	if item.Kind == RPC {
		wanted = append(wanted, item.Name+"Request", item.Name+"Response")
	}
	// An enum of this name would number the messages.
	if syntax.IsBuiltinType(item.Name) || item.Name == "MessageId" && item.Kind != Message ||
		slices.ContainsFunc(wanted, func(name string) bool { return n.taken[[2]string{item.file.Namespace, name}] }) {
		return false
	}
	for _, name := range wanted {
		n.taken[[2]string{item.file.Namespace, name}] = true
	}
	return true
}

func (n *names) rename(item *Item, why string, report *Report) {
	old := item.Name
	if n.first[item] == "" {
		n.first[item] = old
	}
	for done := false; !done; done = n.claim(item) {
		if item.Spare != "" {
			item.Name, item.Spare = item.Spare, ""
			continue
		}
		n.tried[n.first[item]]++
		item.Name = n.first[item] + "_" + strconv.Itoa(n.tried[n.first[item]]+1)
	}
	report.Warnf(item.At, "the %s %s is named %s, as %s", item.Kind, old, item.Name, why)
}

// newNames makes the declarations of each namespace differ. Names that the user wrote choose first.
func newNames(files []*File, report *Report) *names {
	n := &names{taken: map[[2]string]bool{}, tried: map[string]int{}, first: map[*Item]string{}}
	var written, rpcs, derived, refused []*Item
	Walk(files, func(item *Item) {
		switch {
		case item.Kind == RPC:
			rpcs = append(rpcs, item)
		case item.parent != nil || item.Kind == Gap:
		case item.Derived:
			derived = append(derived, item)
		default:
			written = append(written, item)
		}
	})
	for _, item := range slices.Concat(written, rpcs, derived) {
		if !n.claim(item) {
			refused = append(refused, item)
		}
	}
	for _, item := range refused {
		why := "its name is taken"
		if item.Kind == RPC {
			why += ", or that of its Request or Response"
		}
		n.rename(item, why, report)
	}
	return n
}
