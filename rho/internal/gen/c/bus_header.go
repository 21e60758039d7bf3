package c

import (
	"cmp"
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
	n.declareDescription(out)
	n.printServices(out)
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
		n.declareEdgeIDs(section, file)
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

// printServices prints what calls to the edge and transfers need, if the library has any.
func (n *names) printServices(out *emit.Printer) {
	calls, transfers := slices.ContainsFunc(n.RPCs, (*model.RPC).IsEdge), slices.ContainsFunc(n.RPCs, isTransfer)
	if calls || transfers {
		printRuntimeHeader(out, "services")
	}
	if calls {
		printSupport(out, "bus_edge")
	}
	if transfers {
		printSupport(out, "bus_transfer")
		redefine(out, "RHO_VALUE_OF_TRANSFERS", "1")
		out.Blank()
	}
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
		out.Linef("#define %s"+cmp.Or(function.macro, " %s"), n.function(api.of, function.verb), n.busSymbol(api.of, function))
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
		if !rpc.IsEdge() {
			rows = append(rows, n.eventID(rpc.Request)+", "+n.eventID(rpc.Response))
		}
	}
	for _, message := range file.Messages {
		if !isOnBus(message) {
			continue
		}
		ids = append(ids, strconv.Itoa(int(message.ID)))
		if message.RPC == nil || message == message.RPC.Error {
			rows = append(rows, n.eventID(message)+", 0")
		}
	}
	if len(rows) == 0 {
		return
	}
	table := "rho_link_ids_" + strings.ToLower(fingerprint(out.Bytes()))
	out.Openf(`RHO_DEFINE_LINK_IDS(%s, %d, %d, "%s",`, table, len(rows), len(ids), strings.Join(ids, ","))
	printRows(out, table, rows, "RHO_LINK_IDS")
	out.Closef(")")
	out.Linef("#undef RHO_LINK_IDS\n#define RHO_LINK_IDS RHO_LINK_IDS_OF(%s)", table)
	out.Linef("#undef RHO_LINK_IDS_LAST\n#define RHO_LINK_IDS_LAST(rho_part, rho_none) %s##rho_part", table)
	out.Blank()
}

// printRows chains the rows of a table, and the last to the rest.
func printRows(out *emit.Printer, table string, rows []string, rest string) {
	for i, row := range rows {
		next := rest
		if i+1 < len(rows) {
			next = fmt.Sprintf("&%s[%d]", table, i+1)
		}
		out.Linef("{%s, %s},", row, next)
	}
}
