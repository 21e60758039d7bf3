package c

import (
	"fmt"
	"slices"

	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/emit"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// bus prints the functions of protocol_bus.c.
type bus struct {
	*names
	out       *emit.Printer
	sharedIDs map[uint16]bool
}

func busSource(n *names) []byte {
	b := bus{names: n, out: newFile(), sharedIDs: n.sharedIDs()}
	apis := n.busAPIs(n.Declarations)
	if slices.ContainsFunc(n.Messages, isOnBus) {
		// The helpers come before the header, whose names could otherwise shadow their locals.
		b.out.Linef("#include <stddef.h>\n#include <stdint.h>")
		b.out.Blank()
		printRuntimeHeader(b.out, "handler")
		printSupport(b.out, "bus_constants")
		printSupport(b.out, "bus_subscribers")
	}
	served := slices.DeleteFunc(slices.Clone(n.RPCs), (*model.RPC).IsEdge)
	if len(served) > 0 {
		printSupport(b.out, "bus_serve")
	}
	if slices.ContainsFunc(served, startsFromZeros) {
		printSupport(b.out, "bus_zero")
	}
	buffered := n.hasStaticBuffers() && len(apis) > 0
	if buffered {
		b.out.Linef("#include <stddef.h>")
		printSupport(b.out, "bus_buffers")
	}
	b.out.Linef(`#include "protocol_bus.h"`)
	b.out.Blank()
	n.allowDeprecated(b.out)
	n.claimIDs(b.out)
	if buffered {
		b.defineBuffers()
	}

	for _, message := range n.Messages {
		if isOnBus(message) {
			b.defineSend(message)
		}
	}
	for _, api := range apis {
		switch rpc, isRPC := api.of.(*model.RPC); {
		case !isRPC:
			b.defineNotify(api.of.(*model.Message))
		case rpc.IsEdge():
			b.defineCall(rpc)
		case isTransfer(rpc):
			b.defineTransfer(rpc)
		default:
			b.defineServe(rpc)
		}
		for _, function := range api.functions {
			b.openFunction(n.busSignature(api.of, function, "rho_"))
			b.printLines(function.body)
			b.closeFunction()
		}
	}
	n.endAllowDeprecated(b.out)
	return b.out.Trimmed()
}

func (b bus) declareSubscribers(of model.Named) {
	b.out.Linef("static rho_subscriber %s[RHPROTO_MAX_SUBSCRIBERS];", busStatic("table", of))
}

func (b bus) openFunction(signature string) {
	b.out.Blank()
	b.out.Linef("%s", signature)
	b.out.Openf("{")
}

func (b bus) closeFunction() {
	b.out.Closef("}")
	b.out.Blank()
}

func (b bus) defineSend(message *model.Message) {
	b.openFunction("static RoboHubError " + busStatic("send", message) + "(uint16_t rho_tx_id, const " + b.typeName(message) + " *message)")
	size := "sizeof out"
	if b.hasStaticBuffers() {
		size = b.wireSize(message)
	}
	b.printLines(b.declareOut(b.wireSize(message), "sizeof *message"))
	b.out.Linef("if (%s(message, out, %s) == 0) return ROBOHUB_ERR_INVALID_ARG;", b.function(message, "serialize"), size)
	b.out.Linef("return robohub_core_event_publish_with_tx(%s, rho_tx_id, out, %s);", b.eventID(message), size)
	b.closeFunction()
}

func receiveSignature(of model.Named) string {
	return "RHO_BUS_HANDLER " + busStatic("receive", of) + "(robohub_event_id rho_id, const void *in, rh_size length, void *rho_user)"
}

// openReceive starts the function that the bus calls for one subscriber.
func (b bus) openReceive(of model.Named) {
	b.openFunction(receiveSignature(of))
	b.out.Linef("const rho_subscriber *rho_to = (const rho_subscriber *)rho_user;")
	b.out.Linef("(void)rho_id;")
	// Another bus may finish a dispatch with the subscribers that it began with.
	b.out.Linef("if (rho_to->callback == NULL) RHO_BUS_RETURN(ROBOHUB_OK);")
}

// knownBySize reports whether a message shares its id, so that only its size tells it from the others.
func (b bus) knownBySize(message *model.Message) bool {
	return b.sharedIDs[message.ID] && !message.Extensible
}

// refused returns the condition under which a payload is not that message. Otherwise it is read into variable.
func (b bus) refused(message *model.Message, variable string) string {
	condition := "!" + b.function(message, "deserialize") + "((const uint8_t *)in, (size_t)length, " + b.addressOf(variable) + ")"
	if b.knownBySize(message) {
		return "length != " + b.wireSize(message) + " || " + condition
	}
	return condition
}

// refusal returns what the bus is told of a refused payload.
func (b bus) refusal(message *model.Message) string {
	result := fmt.Sprintf("rho_refusal(in, length, %d)", message.Version())
	if b.knownBySize(message) {
		return "length != " + b.wireSize(message) + " ? ROBOHUB_OK : " + result
	}
	return result
}

func (b bus) defineNotify(message *model.Message) {
	b.declareSubscribers(message)
	b.openReceive(message)
	b.printLines(b.enterBuffers())
	b.printLines(b.declareStruct(message, "message", "RHO_BUS_RETURN(ROBOHUB_ERR_NO_MEM);"))
	b.out.Linef("if (%s) RHO_BUS_RETURN(%s);", b.refused(message, "message"), b.refusal(message))
	b.out.Linef("((%s)rho_to->callback)(%s, rho_to->user);", b.function(message, "listener"), b.addressOf("message"))
	b.out.Linef("RHO_BUS_RETURN(ROBOHUB_OK);")
	b.closeFunction()
}

func (b bus) defineServe(rpc *model.RPC) {
	out, user := b.out, busStatic("user", rpc)
	b.declareSubscribers(rpc)
	out.Linef("static void *%s;", user)
	b.openReceive(rpc)
	b.readRequest(rpc)
	b.declareFresh(rpc.Response, "rho_response", failForWantOfRoom)
	errorArgument := ""
	if rpc.Error != nil {
		b.declareFresh(rpc.Error, "rho_error", failForWantOfRoom)
		errorArgument = ", " + b.addressOf("rho_error")
	}
	b.ensureRoomToAnswer(failForWantOfRoom)
	out.Linef("void *rho_outer = %s;", user)
	out.Linef("%s = rho_to->user;", user)
	out.Linef("const int rho_code = ((%s)rho_to->callback)(%s, %s%s);",
		b.function(rpc, "handler"), b.addressOf("rho_request"), b.addressOf("rho_response"), errorArgument)
	out.Linef("%s = rho_outer;", user)
	out.Blank()

	if rpc.Error != nil {
		out.Openf("if (rho_code != ROBOHUB_OK && rho_code != RHO_PENDING) {")
		out.Linef("%s(rho_tx_id, rho_code%s);", b.function(rpc, "fail"), errorArgument)
		out.Middlef("} else if (rho_code != ROBOHUB_OK) {")
	} else {
		out.Openf("if (rho_code != ROBOHUB_OK) {")
	}
	out.Linef("rho_fail(rho_tx_id, rho_code);")
	out.Middlef("} else if (%s(rho_tx_id, %s) == ROBOHUB_ERR_INVALID_ARG) {", busStatic("send", rpc.Response), b.addressOf("rho_response"))
	out.Linef("rho_fail(rho_tx_id, ROBOHUB_ERR_FAIL);")
	out.Linef("RHO_BUS_RETURN(ROBOHUB_ERR_FAIL);")
	out.Closef("}")
	// A handler's own failure is an answer, so the event was taken.
	out.Linef("RHO_BUS_RETURN(ROBOHUB_OK);")
	b.closeFunction()
}

const failForWantOfRoom = "RHO_BUS_RETURN((rho_fail(rho_tx_id, ROBOHUB_ERR_NO_MEM), ROBOHUB_ERR_NO_MEM));"

// readRequest declares rho_tx_id and rho_request, and fails a call whose request is bad.
func (b bus) readRequest(rpc *model.RPC) {
	out := b.out
	out.Linef("const uint16_t rho_tx_id = robohub_core_event_current_tx();")
	b.printLines(b.enterBuffers())
	b.printLines(b.declareStruct(rpc.Request, "rho_request", failForWantOfRoom))
	out.Openf("if (%s) {", b.refused(rpc.Request, "rho_request"))
	out.Linef("rho_fail(rho_tx_id, ROBOHUB_ERR_PROTOCOL);")
	out.Linef("RHO_BUS_RETURN(%s);", b.refusal(rpc.Request))
	out.Closef("}")
	if hasRanges(rpc.Request) {
		out.Openf("if (!%s(%s)) {", b.gainedFunction(rpc.Request, validateSuffix), b.addressOf("rho_request"))
		out.Linef("rho_fail(rho_tx_id, ROBOHUB_ERR_INVALID_ARG);")
		out.Linef("RHO_BUS_RETURN(ROBOHUB_OK);")
		out.Closef("}")
	}
	out.Blank()
}

func startsFromZeros(rpc *model.RPC) bool {
	return !hasDefaults(rpc.Response) || rpc.Error != nil && !hasDefaults(rpc.Error)
}

// declareFresh declares what a handler fills in.
func (b bus) declareFresh(message *model.Message, variable, onFull string) {
	b.printLines(b.declareStruct(message, variable, onFull))
	switch {
	case hasDefaults(message):
		b.out.Linef("%s(%s);", b.gainedFunction(message, initSuffix), b.addressOf(variable))
	case b.hasStaticBuffers():
		b.out.Linef("rho_zero(%[1]s, sizeof *%[1]s);", variable)
	default:
		b.out.Linef("rho_zero(&%[1]s, sizeof %[1]s);", variable)
	}
}
