package c

import (
	"fmt"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/emit"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// isForEdge reports whether a message is half of a call that the node makes, which never passes over the bus.
func isForEdge(message *model.Message) bool {
	return message.RPC != nil && message.RPC.IsEdge() && message != message.RPC.Error
}

func (n *names) edgeAPI(rpc *model.RPC) busAPI {
	callback := n.function(rpc, "callback")
	parameters := "int code, const " + n.typeName(rpc.Response) + " *response, "
	if rpc.Error != nil {
		parameters += "const " + n.typeName(rpc.Error) + " *error, "
	}
	return busAPI{
		of:       rpc,
		callback: callback,
		typedef:  fmt.Sprintf("typedef void (*%s)(%svoid *user);", callback, parameters),
		functions: []busFunction{{
			verb: "call", result: "RoboHubError ",
			parameters: "rho_start_for_edge *rho_start_for_call, const struct rho_definition_for_channel *rho_to, const " +
				n.typeName(rpc.Request) + " *$request, " + callback + " $listener, void *$user, uint32_t rho_timeout_for_call",
			body: []string{fmt.Sprintf("return rho_start_for_call(rho_to, &%s, rho_request, (void (*)(void))rho_listener, rho_user, rho_timeout_for_call);",
				busStatic("call", rpc))},
			macro: "(rho_to, ...) %s(rho_calls_for_the_edge_need_rho_channel_h, ((void)sizeof (rho_to)->rho_this_needs_a_channel_not_a_link, (rho_to)), __VA_ARGS__)",
		}},
	}
}

// declareEdgeIDs is declareLinkIDs for the rpcs that the node calls.
func (n *names) declareEdgeIDs(out *emit.Printer, file *model.File) {
	var rows []string
	largest := 0
	for _, rpc := range file.RPCs {
		if rpc.IsEdge() {
			rows = append(rows, n.eventID(rpc.Request)+", "+n.eventID(rpc.Response))
			largest = max(largest, rpc.Request.WireSize())
		}
	}
	if len(rows) == 0 {
		return
	}
	table := "rho_ids_for_edge_" + strings.ToLower(fingerprint(out.Bytes()))
	out.Openf("RHO_IF_USED(__attribute__((__unused__)) static const rho_link_id %s[%d] = {", table, len(rows))
	printRows(out, table, rows, "RHO_VALUE_OF_EDGE_IDS")
	out.Closef("};)")
	redefine(out, "RHO_VALUE_OF_EDGE_IDS", table)
	out.Linef("#if RHO_VALUE_OF_EDGE_REQUEST < %d", largest)
	redefine(out, "RHO_VALUE_OF_EDGE_REQUEST", fmt.Sprint(largest))
	out.Linef("#endif")
	out.Blank()
}

// defineCall prints what the channel needs to write an rpc's request, and to hand on its answer.
func (b bus) defineCall(rpc *model.RPC) {
	out, request := b.out, "(const "+b.typeName(rpc.Request)+" *)message"
	b.openFunction("static bool " + busStatic("write", rpc) + "(const void *message, uint8_t *out)")
	if hasRanges(rpc.Request) {
		out.Linef("if (!%s(%s)) return false;", b.gainedFunction(rpc.Request, validateSuffix), request)
	}
	out.Linef("return %s(%s, out, %s) != 0;", b.function(rpc.Request, "serialize"), request, b.wireSize(rpc.Request))
	b.closeFunction()

	b.openFunction("static void " + busStatic("end", rpc) + "(int rho_code, const uint8_t *in, size_t length, void (*rho_listener)(void), void *rho_user)")
	callback, noError := "(("+b.function(rpc, "callback")+")rho_listener)", ""
	if rpc.Error != nil {
		noError = "NULL, "
	}
	onFull := fmt.Sprintf("{ %s(ROBOHUB_ERR_NO_MEM, NULL, %srho_user); return; }", callback, noError)
	b.printLines(b.enterBuffers())
	b.printLines(b.declareStruct(rpc.Response, "rho_response", onFull))
	errorArgument := ""
	if rpc.Error != nil {
		b.printLines(b.declareStruct(rpc.Error, "rho_error", onFull))
		out.Linef("const bool rho_read_for_error = rho_code != ROBOHUB_OK && %s(in, length, %s);", b.function(rpc.Error, "deserialize"), b.addressOf("rho_error"))
		errorArgument = "rho_read_for_error ? " + b.addressOf("rho_error") + " : NULL, "
	}
	out.Linef("if (rho_code == ROBOHUB_OK && (%s)) rho_code = ROBOHUB_ERR_PROTOCOL;", b.refused(rpc.Response, "rho_response"))
	out.Linef("%s(rho_code, rho_code == ROBOHUB_OK ? %s : NULL, %srho_user);", callback, b.addressOf("rho_response"), errorArgument)
	b.closeFunction()

	out.Linef("static const rho_rpc_for_edge %s = {%s, %s, %s, %s, %s};", busStatic("call", rpc),
		b.eventID(rpc.Request), b.eventID(rpc.Response), b.wireSize(rpc.Request), busStatic("write", rpc), busStatic("end", rpc))
}
