package c

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/emit"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// busHeader returns protocol_bus.h. As in protocol.h, each file's part has a
// guard of its own. The rest can be repeated.
func busHeader(n *names) []byte {
	out := newFile()
	out.Linef("#include \"protocol.h\"\n#include \"robohub/core/event.h\"")
	out.Blank()
	printSupport(out, "bus_constants")
	printSupport(out, "bus_link_ids")
	printSupport(out, "bus_contract")
	if slices.ContainsFunc(n.RPCs, hasDefaultsOrRanges) {
		printSupport(out, "bus_checks")
	}
	n.allowDeprecated(out)
	openExternC(out)
	for _, file := range n.Files {
		section := newPrinter()
		for _, api := range n.busAPIs(file.Declarations) {
			n.declareBusAPI(section, api)
		}
		if len(section.Bytes()) == 0 {
			continue
		}
		n.declareLinkIDs(section, file)
		guard := n.guard(section.Bytes())
		openGuard(out, guard)
		out.Raw(section.Bytes())
		closeGuard(out, guard)
		out.Blank()
	}
	closeExternC(out)
	n.endAllowDeprecated(out)
	return out.Trimmed()
}

func hasDefaultsOrRanges(rpc *model.RPC) bool {
	return hasRanges(rpc.Request) || hasDefaults(rpc.Response) || rpc.Error != nil && hasDefaults(rpc.Error)
}

func (n *names) declareBusAPI(out *emit.Printer, api busAPI) {
	if rpc, ok := api.of.(*model.RPC); ok {
		printDoc(out, rpc.Doc)
	}
	out.Linef("%s", api.typedef)
	for _, function := range api.functions {
		out.Linef("#define %s %s", n.function(api.of, function.verb), n.symbol(api.of, stem(api.of)+"_"+function.verb))
	}
	for _, function := range api.functions {
		out.Linef("%s%s;", n.busSignature(api.of, function, ""), deprecation(busReason(api.of)))
	}
	out.Blank()
}

// declareLinkIDs puts a file's rows in front of those included so far. A list
// lets any number of headers make one table, with no name for each to know.
func (n *names) declareLinkIDs(out *emit.Printer, file *model.File) {
	var rows, ids []string
	for _, rpc := range file.RPCs {
		rows = append(rows, n.eventID(rpc.Request)+", "+n.eventID(rpc.Response))
	}
	for _, message := range file.Messages {
		if message.ID == 0 {
			continue
		}
		ids = append(ids, strconv.Itoa(int(message.ID)))
		if message.RPC == nil || message == message.RPC.Error {
			rows = append(rows, n.eventID(message)+", 0")
		}
	}
	table := "rho_link_ids_" + strings.ToLower(fingerprint(out.Bytes()))
	out.Openf(`RHO_DEFINE_LINK_IDS(%s, %d, %d, "%s",`, table, len(rows), len(ids), strings.Join(ids, ","))
	for i, row := range rows {
		next := "RHO_LINK_IDS"
		if i+1 < len(rows) {
			next = fmt.Sprintf("&%s[%d]", table, i+1)
		}
		out.Linef("{%s, %s},", row, next)
	}
	out.Closef(")")
	out.Linef("#undef RHO_LINK_IDS\n#define RHO_LINK_IDS RHO_LINK_IDS_OF(%s)", table)
	out.Linef("#undef RHO_LINK_IDS_LAST\n#define RHO_LINK_IDS_LAST(rho_part, rho_none) %s##rho_part", table)
	out.Blank()
}
