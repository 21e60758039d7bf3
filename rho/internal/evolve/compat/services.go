package compat

import "cmp"

// linkService tells a service's rpcs and events whose they are.
func (x *index) linkService(service *declaration) {
	for _, member := range x.membersOf(service) {
		member.service, member.edge, member.event = service, service.edge, member.kind == messageKind
	}
}

// membersOf returns the rpcs of a service, and the messages of its events.
func (x *index) membersOf(service *declaration) (members []*declaration) {
	for _, name := range service.rpcs {
		if rpc := x.rpcs[name]; rpc != nil {
			members = append(members, rpc)
		}
	}
	for _, name := range service.events {
		if message := x.types[name]; message != nil && message.kind == messageKind {
			members = append(members, message)
		}
	}
	return members
}

// compareService reports the members that lost their method and route. Those that break the wire are reported as that.
func (c *checker) compareService(old, current *declaration) {
	kept := map[*declaration]bool{}
	for _, member := range c.current.membersOf(current) {
		kept[member] = true
	}
	for _, was := range c.old.membersOf(old) {
		if now := was.partner; now != nil && !kept[now] && now.event == was.event && now.edge == was.edge {
			c.breaksSource(current.Span, "%s left %s", was, current)
		}
	}
}

// compareSides reports a service that was turned round, or else each rpc and event that moved to the other side.
func (c *checker) compareSides(old, current *declaration) {
	switch {
	case old.edge == current.edge || old.event != current.event:
	case old.kind == serviceKind && current.edge:
		c.breaksWire(current.Span, "%s gained @edge, so its calls and events go the other way", current)
	case old.kind == serviceKind:
		c.breaksWire(current.Span, "%s lost its @edge, so its calls and events go the other way", current)
	case old.service != nil && old.service.partner != nil && old.service.partner.edge != old.edge:
		// The finding on its service covers it.
	default:
		side := map[bool]string{false: "node", true: "edge"}
		c.breaksWire(current.Span, "%s moved from the %s to the %s, so it goes the other way", current, side[old.edge], side[current.edge])
	}
}

func (c *checker) compareTransfers(old, current *declaration) {
	if old.transfer != current.transfer {
		c.breaksWire(current.Span, "the transfer of %s changed from %s to %s", current, cmp.Or(old.transfer, "none"), cmp.Or(current.transfer, "none"))
	}
}
