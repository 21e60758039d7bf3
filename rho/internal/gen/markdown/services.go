package markdown

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// senderOf returns "" for a message that the schema does not give to either side.
func senderOf(m *model.Message) string {
	if event := model.EventOf(m); event != nil {
		return "The " + Server(event.Service.IsEdge())
	} else if m.RPC != nil {
		return "The " + Server(m.RPC.IsEdge() != (m == m.RPC.Request))
	}
	return ""
}

// summary returns the first paragraph of a comment, for a table that links to the rest.
func summary(doc string) string { return append(Paragraphs(doc), "")[0] }

func (d *document) service(s *model.Service) {
	d.heading(3, s, "Service "+code(s.Name))
	d.paragraphs(remarksOn(&s.Declaration)...)
	facts := fmt.Sprintf("The %s serves it, and the %s uses it.", Server(s.IsEdge()), Server(!s.IsEdge()))
	if len(s.Parents) > 0 {
		facts += " It inherits from " + d.links(named(s.Parents)) + "."
	}
	d.paragraphs(facts)
	from := func(declarer *model.Service) string {
		if declarer == s {
			return ""
		}
		return d.link(declarer)
	}
	var rows [][]string
	for _, rpc := range s.RPCs {
		kind := "rpc"
		if rpc.Transfer() != model.NoTransfer {
			kind += ", " + rpc.Transfer().String()
		}
		rows = append(rows, []string{d.link(rpc), kind, ID(rpc.Request.ID), from(rpc.Service), summary(rpc.Doc)})
	}
	for _, event := range s.Events() {
		description := summary(event.Message.Doc)
		if !model.DeclaresMessage(event) && event.Doc != "" {
			description = remarks(Paragraphs(event.Doc)).cell()
		}
		rows = append(rows, []string{d.link(event.Message), "event", ID(event.Message.ID), from(event.Service), description})
	}
	d.table([]string{"Member", "Kind", "Id", "Inherited from", "Description"}, rows)
}

func (d *document) rpc(rpc *model.RPC) {
	d.heading(3, rpc, "Rpc "+code(rpc.Name))
	d.paragraphs(remarksOn(&rpc.Declaration)...)
	facts := remarks{fmt.Sprintf("The %s calls it.", Server(!rpc.IsEdge()))}
	if rpc.Service != nil {
		facts.addf("It belongs to %s.", d.link(rpc.Service))
	}
	switch rpc.Transfer() {
	case model.Upload:
		facts.addf("It has an upload: up to 4 GiB of bytes go to the node after the request.")
	case model.Download:
		facts.addf("It has a download: up to 4 GiB of bytes come from the node before the response.")
	case model.NoTransfer:
	}
	if rpc.Request.DerivedID {
		facts.addf("Its ids are derived from its name.")
	}
	d.paragraphs(strings.Join(facts, " "))

	row := func(role string, m *model.Message) []string {
		return []string{role, ID(m.ID), d.link(m), strconv.Itoa(m.WireSize())}
	}
	failure := []string{"Failure", ID(0x0FFF), "The byte 1, then an `i32` code", "5"}
	if rpc.Error != nil {
		failure[2] += ", then " + d.link(rpc.Error) + " if the handler failed"
		failure[3] += fmt.Sprint(" or ", 5+rpc.Error.WireSize())
	}
	d.table([]string{"Frame", "Id", "Payload", "Size:"}, [][]string{row("Request", rpc.Request), row("Response", rpc.Response), failure})
	for _, m := range []*model.Message{rpc.Request, rpc.Response, rpc.Error} {
		if m != nil {
			d.message(4, m)
		}
	}
}
