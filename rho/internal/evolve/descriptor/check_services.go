package descriptor

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// checkServices requires that each member of a service is declared, and is served by one side.
func (d *Descriptor) checkServices() error {
	c := serviceChecker{rpcs: map[string]RPC{}, numbered: map[string]bool{}, blocks: map[Type]bool{}, edge: map[string]bool{}}
	for _, pass := range []func(*Namespace) error{c.declare, c.checkServices} {
		for i := range d.Namespaces {
			if err := pass(&d.Namespaces[i]); err != nil {
				return err
			}
		}
	}
	return nil
}

// serviceChecker knows everything by its full name.
type serviceChecker struct {
	rpcs     map[string]RPC
	numbered map[string]bool
	// blocks holds the messages of rpcs.
	blocks map[Type]bool
	// edge holds the side of each rpc and event that has been met in a service.
	edge map[string]bool
}

func (c serviceChecker) declare(n *Namespace) error {
	for _, message := range n.Messages {
		c.numbered[n.FullName(message.Name)] = message.ID != 0
	}
	for _, rpc := range n.RPCs {
		if !slices.Contains([]string{"", model.Upload.String(), model.Download.String()}, rpc.Transfer) {
			return fmt.Errorf(`in %s, the transfer %q is neither "upload" nor "download"`, n.FullName(rpc.Name), rpc.Transfer)
		}
		c.rpcs[n.FullName(rpc.Name)] = rpc
		c.blocks[rpc.Request], c.blocks[rpc.Response], c.blocks[rpc.Error] = true, true, true
	}
	return nil
}

func (c serviceChecker) checkServices(n *Namespace) error {
	for _, service := range n.Services {
		if err := cmp.Or(c.checkMembers(service), c.checkSide(service)); err != nil {
			return fmt.Errorf("in %s, %w", n.FullName(service.Name), err)
		}
	}
	return nil
}

func (c serviceChecker) checkMembers(service Service) error {
	for _, name := range service.RPCs {
		switch rpc, declared := c.rpcs[name]; {
		case !declared:
			return fmt.Errorf("the rpc %q is not declared", name)
		case service.Edge && rpc.Transfer != "":
			return fmt.Errorf("the rpc %q has a transfer, which no rpc of the edge has", name)
		}
	}
	for _, name := range service.Events {
		if !c.numbered[name] || c.blocks[Type(name)] {
			return fmt.Errorf("the event %q is no message with an id, or is an rpc's", name)
		}
	}
	return nil
}

func (c serviceChecker) checkSide(service Service) error {
	for _, name := range slices.Concat(service.RPCs, service.Events) {
		if edge, met := c.edge[name]; met && edge != service.Edge {
			return fmt.Errorf("%q is both the edge's and the node's", name)
		}
		c.edge[name] = service.Edge
	}
	return nil
}

// checkFormerNames requires that each is a name, which no other member of its type has or had.
func (d *Descriptor) checkFormerNames() error {
	for _, n := range d.Namespaces {
		var err error
		check := func(owner string, histories [][]string) {
			if name, found := badFormerName(histories); found && err == nil {
				err = fmt.Errorf("in %s, the former name %q is no name, or is there twice", n.FullName(owner), name)
			}
		}
		history := func(f Field) []string { return append([]string{f.Name}, f.Was...) }
		for _, message := range n.Messages {
			check(message.Name, each(message.Fields, history))
		}
		for _, union := range n.Unions {
			check(union.Name, each(union.Arms, history))
		}
		for _, enum := range n.Enums {
			check(enum.Name, each(enum.Values, func(v EnumValue) []string { return append([]string{v.Name}, v.Was...) }))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// badFormerName is given, for each member, its name and then its former ones.
func badFormerName(histories [][]string) (name string, found bool) {
	taken := map[string]bool{}
	for _, names := range histories {
		taken[names[0]] = true
	}
	for _, names := range histories {
		for _, name := range names[1:] {
			if taken[name] || !naming.IsIdentifier(name) {
				return name, true
			}
			taken[name] = true
		}
	}
	return "", false
}
