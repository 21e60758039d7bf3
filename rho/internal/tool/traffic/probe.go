package traffic

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/rules-rho/rules_rho/rho/dynamic"
	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/link"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// A Probe is what a peer has said of itself.
type Probe struct {
	peer      Peer
	node      link.Peer
	roundTrip time.Duration
	// description is nil for a plain link, or if it was refused for the reason in fault.
	description *dynamic.Description
	fault       error
}

// Probe opens the link, asks, and closes it again.
func (p Peer) Probe(ctx context.Context, timeout time.Duration) (*Probe, error) {
	conn, err := p.dialWithin(ctx, link.Options{}, timeout)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	probe := &Probe{peer: p}
	if probe.node, err = p.identify(ctx, conn, timeout); err != nil {
		return nil, err
	}
	if probe.node.FrameFormat == 1 {
		probe.fault = fmt.Errorf("%s: it is a plain link, and only a channel's node can describe itself", p.Address)
		return probe, nil
	}
	probe.description, probe.fault = p.describe(ctx, conn, timeout)
	probe.roundTrip = conn.ChannelStats().RoundTrip
	return probe, ctx.Err()
}

// Source returns the node's schema as text.
func (p *Probe) Source() ([]dynamic.SourceFile, error) {
	if p.fault != nil {
		return nil, p.fault
	}
	files, err := p.description.Source()
	if err != nil && !p.description.HasSchema() {
		return nil, fmt.Errorf("%s: %w; build its firmware without RHO_CHANNEL_NO_SCHEMA, or compare it with a schema by --schema", p.peer.Address, err)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", p.peer.Address, err)
	}
	return files, nil
}

// Summarise writes the peer's format, build and limits, and what it offers. It fails after those if the description is bad.
func (p *Probe) Summarise(out io.Writer) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	err := p.summarise(table)
	return cmp.Or(table.Flush(), err)
}

func (p *Probe) summarise(table io.Writer) error {
	if p.node.FrameFormat == 1 {
		fmt.Fprintln(table, "format\t1, a plain link, which cannot describe itself")
		return nil
	}
	transfers := "no transfers"
	if p.node.PieceSize > 0 {
		transfers = fmt.Sprintf("transfers in pieces of %d bytes", p.node.PieceSize)
	}
	fmt.Fprintf(table, "format\t2, a channel\nbuild\t%q\n", p.node.Build)
	fmt.Fprintf(table, "limits\t%d calls at once, messages of %d bytes, a queue of %d bytes, %s\n", p.node.Slots, p.node.MaxPayload, p.node.QueueSize, transfers)
	fmt.Fprintf(table, "round trip\t%v\n", p.roundTrip.Round(10*time.Microsecond))
	switch {
	case p.fault != nil:
		return p.fault
	case !p.description.HasLayouts():
		fmt.Fprintln(table, "schema\tnone, so no layout is checked")
		return nil
	case !p.description.HasSchema():
		fmt.Fprintf(table, "schema\tnot in flash; its table of %d bytes can be compared with a --schema\n", p.node.DescriptionSize)
		return nil
	}
	s, err := p.description.Schema()
	if err != nil {
		return fmt.Errorf("%s: %w", p.peer.Address, err)
	}
	fmt.Fprintf(table, "schema\t%s, in %d bytes\n\n", namespaceNames(s), p.node.DescriptionSize)
	listOffers(table, s)
	return nil
}

func namespaceNames(s *schema.Schema) string {
	var names []string
	for _, namespace := range s.Namespaces {
		names = append(names, cmp.Or(namespace.Name, "with no namespace"))
	}
	return strings.Join(names, " and ")
}

// listOffers lists the rpcs, then the events, and then the other messages that have ids.
func listOffers(table io.Writer, s *schema.Schema) {
	side := map[bool]string{true: "edge "}
	events := map[*schema.Message]*schema.Event{}
	for _, namespace := range s.Namespaces {
		for _, rpc := range namespace.RPCs {
			arrow := [...]string{"->", "upload ->", "-> download"}[rpc.Transfer()]
			fmt.Fprintf(table, "%srpc\t%s\t0x%04X\t%s %s %s", side[rpc.IsEdge()], rpc, rpc.Request.ID, fieldList(rpc.Request), arrow, fieldList(rpc.Response))
			if rpc.Error != nil {
				fmt.Fprintf(table, " or error %s", fieldList(rpc.Error))
			}
			fmt.Fprintln(table)
		}
		for _, service := range namespace.Services {
			for _, event := range service.Events() {
				events[event.Message] = event
			}
		}
	}
	for _, ofEvents := range []bool{true, false} {
		for _, namespace := range s.Namespaces {
			for _, t := range namespace.Messages {
				kind, event := "message", events[t]
				if event != nil {
					kind = side[event.Service.IsEdge()] + "event"
				}
				if t.ID != 0 && t.RPC == nil && (event != nil) == ofEvents {
					fmt.Fprintf(table, "%s\t%s\t0x%04X\t%s\n", kind, t, t.ID, fieldList(t))
				}
			}
		}
	}
}

func fieldList(t *schema.Message) string {
	const mostListed = 12
	var fields []string
	for _, field := range t.Fields[:min(len(t.Fields), mostListed)] {
		fields = append(fields, fmt.Sprint(field.Name, ": ", field.Type))
	}
	if more := len(t.Fields) - mostListed; more > 0 {
		fields = append(fields, fmt.Sprint(more, " more"))
	}
	return "{" + strings.Join(fields, ", ") + "}"
}

// Compare writes what differs between a schema and the node's. It fails if a link would refuse any of that.
func (p *Probe) Compare(out io.Writer, s *schema.Schema) error {
	if p.fault != nil {
		return p.fault
	} else if !p.description.HasLayouts() {
		return fmt.Errorf("%s: the node describes no message, so there is nothing to compare", p.peer.Address)
	}
	verdicts, err := p.description.Compare(s, p.peer.Adapt)
	if err != nil {
		return err
	}
	var report strings.Builder
	count := map[dynamic.Status]int{}
	for _, verdict := range verdicts {
		if count[verdict.Status]++; verdict.Status != dynamic.Agrees || len(verdict.Differences) > 0 {
			writeVerdict(&report, verdict)
		}
	}
	fmt.Fprintf(&report, "%d agree, %d translated, %d refused, %d not on the node, %d only on the node\n",
		count[dynamic.Agrees], count[dynamic.Translated], count[dynamic.Refused], count[dynamic.OnlyInProgram], count[dynamic.OnlyOnNode])
	if _, err := io.WriteString(out, report.String()); err != nil || count[dynamic.Refused] == 0 {
		return err
	}
	if p.peer.Adapt || !p.description.HasSchema() {
		return fmt.Errorf("%s: %w", p.peer.Address, link.ErrLayout)
	}
	return fmt.Errorf("%s: %w; add --adapt to see what can be translated", p.peer.Address, link.ErrLayout)
}

func writeVerdict(report io.Writer, verdict dynamic.Verdict) {
	fmt.Fprintln(report, cmp.Or(verdict.Name, fmt.Sprintf("id 0x%04X", verdict.ID)), verdict.Status)
	for _, difference := range verdict.Differences {
		line := difference.Problem
		if verdict.Status != dynamic.Refused {
			line = "for some values: " + line
		}
		if difference.Remedy != "" {
			line += "; " + difference.Remedy
		}
		fmt.Fprintln(report, "   ", diag.Printable(line))
	}
}
