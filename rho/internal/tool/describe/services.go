package describe

import (
	"fmt"
	"io"
	"slices"

	"github.com/rules-rho/rules_rho/rho/schema"
)

// hasPlainCallsOnly reports whether the tables of a service's messages say all there is.
func hasPlainCallsOnly(service *schema.Service) bool {
	transfers := slices.ContainsFunc(service.RPCs, func(rpc *schema.RPC) bool { return rpc.Transfer() != schema.NoTransfer })
	return !service.IsEdge() && len(service.Events()) == 0 && !transfers
}

func writeService(table io.Writer, service *schema.Service) {
	side := "node"
	if service.IsEdge() {
		side = "edge"
	}
	fmt.Fprintf(table, "service %s: served by the %s%s\n  KIND\tID\tNAME\n", service.FullName(), side, deprecation(service.Deprecated()))
	for _, event := range service.Events() {
		fmt.Fprintf(table, "  event\t%s\t%s\n", idText(event.Message.ID), event.Message)
	}
	for _, rpc := range service.RPCs {
		kind := "rpc"
		if rpc.Transfer() != schema.NoTransfer {
			kind = rpc.Transfer().String()
		}
		fmt.Fprintf(table, "  %s\t%s\t%s\n", kind, idText(rpc.Request.ID), rpc.FullName())
	}
}

// transferOf marks the message beside which a transfer's bytes go, as an rpc need not be in a service.
func transferOf(message *schema.Message) string {
	switch rpc := message.RPC; {
	case rpc != nil && rpc.Transfer() == schema.Upload && message == rpc.Request:
		return ", before an upload"
	case rpc != nil && rpc.Transfer() == schema.Download && message == rpc.Response:
		return ", after a download"
	}
	return ""
}
