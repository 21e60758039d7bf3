package c

import (
	"fmt"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// A busFunction is a public function of protocol_bus.h.
type busFunction struct {
	verb, result string
	// parameters has "$" before each name that takes the prefix in a definition.
	parameters string
	body       []string
	// macro, if set, follows the function's name in its #define, with %s for the symbol. It passes
	// the channel's function, so that the library links without a channel until firmware calls this.
	macro string
}

func (n *names) busSymbol(of model.Named, f busFunction) string {
	return n.symbol(of, stem(of)+"_"+f.verb)
}

func (n *names) busSignature(of model.Named, f busFunction, prefix string) string {
	name := n.function(of, f.verb)
	if f.macro != "" {
		name = n.busSymbol(of, f)
	}
	return f.result + name + "(" + strings.ReplaceAll(f.parameters, "$", prefix) + ")"
}

// A busAPI is what protocol_bus.h offers for one rpc, or one message with an id.
type busAPI struct {
	of model.Named
	// callback is the name of the handler's or listener's type, and typedef declares it.
	callback, typedef string
	functions         []busFunction
}

func (n *names) busAPIs(declarations model.Declarations) []busAPI {
	var apis []busAPI
	for _, rpc := range declarations.RPCs {
		switch {
		case rpc.IsEdge():
			apis = append(apis, n.edgeAPI(rpc))
		case isTransfer(rpc):
			apis = append(apis, n.transferAPI(rpc))
		default:
			apis = append(apis, n.rpcAPI(rpc))
		}
	}
	for _, message := range declarations.Messages {
		if isOnBus(message) {
			apis = append(apis, n.messageAPI(message))
		}
	}
	return apis
}

func isOnBus(message *model.Message) bool { return message.ID != 0 && !isForEdge(message) }

// busStatic names a static function or variable of protocol_bus.c.
func busStatic(role string, of model.Named) string {
	return "rho_" + role + "_for_" + of.Declared().Name
}

func (n *names) messageAPI(message *model.Message) busAPI {
	listener, pointer := n.function(message, "listener"), "const "+n.typeName(message)+" *message"
	return busAPI{
		of:       message,
		callback: listener,
		typedef:  fmt.Sprintf("typedef void (*%s)(%s, void *user);", listener, pointer),
		functions: append(n.subscriptionFunctions(message, "listener", message),
			returnsError("publish", pointer, returnSend(message, "0"))),
	}
}

func (n *names) rpcAPI(rpc *model.RPC) busAPI {
	request, response := n.typeName(rpc.Request), n.typeName(rpc.Response)
	parameters := fmt.Sprintf("const %s *request, %s *response", request, response)
	if rpc.Error != nil {
		parameters += ", " + n.typeName(rpc.Error) + " *error"
	}
	handler := n.function(rpc, "handler")
	return busAPI{
		of:       rpc,
		callback: handler,
		typedef:  fmt.Sprintf("typedef int (*%s)(%s);", handler, parameters),
		functions: append(n.subscriptionFunctions(rpc, "handler", rpc.Request),
			busFunction{verb: "user", result: "void *", parameters: "void", body: []string{"return " + busStatic("user", rpc) + ";"}},
			returnsError("publish_request", "const "+request+" *message", n.sendRequest(rpc.Request)...),
			returnsError("publish_response", "const "+response+" *message", returnSend(rpc.Response, "robohub_core_event_current_tx()")),
			n.respondFunction(rpc),
			n.failFunction(rpc)),
	}
}

func (n *names) respondFunction(rpc *model.RPC) busFunction {
	return returnsError("respond", "uint16_t $tx_id, const "+n.typeName(rpc.Response)+" *message", returnSend(rpc.Response, "rho_tx_id"))
}

func returnsError(verb, parameters string, body ...string) busFunction {
	return busFunction{verb: verb, result: "RoboHubError ", parameters: parameters, body: body}
}

func (n *names) sendRequest(request *model.Message) (body []string) {
	if hasRanges(request) {
		body = append(body, "if (!"+n.gainedFunction(request, validateSuffix)+"(message)) return ROBOHUB_ERR_INVALID_ARG;")
	}
	return append(body, returnSend(request, "0"))
}

func returnSend(message *model.Message, txID string) string {
	return fmt.Sprintf("return %s(%s, message);", busStatic("send", message), txID)
}

func (n *names) subscriptionFunctions(of model.Named, kind string, event *model.Message) []busFunction {
	var functions []busFunction
	for _, verb := range []string{"subscribe", "unsubscribe"} {
		functions = append(functions, returnsError(verb, n.function(of, kind)+" $"+kind+", void *$user",
			fmt.Sprintf("return rho_%s((rho_callback)rho_%s, rho_user, %s, %s, %s);",
				verb, kind, busStatic("table", of), n.eventID(event), busStatic("receive", of)),
		))
	}
	return functions
}

func (n *names) failFunction(rpc *model.RPC) busFunction {
	const parameters, notAFailure = "uint16_t $tx_id, int $code", "rho_code == ROBOHUB_OK || rho_code == RHO_PENDING"
	if rpc.Error == nil {
		return returnsError("fail", parameters,
			"if ("+notAFailure+") return ROBOHUB_ERR_INVALID_ARG;",
			"return rho_fail(rho_tx_id, rho_code);",
		)
	}
	size := n.wireSize(rpc.Error)
	return returnsError("fail", parameters+", const "+n.typeName(rpc.Error)+" *message", append(n.declareOut("RHO_FAILURE_HEADER_SIZE + "+size, "0"),
		"if (message == NULL || "+notAFailure+") return ROBOHUB_ERR_INVALID_ARG;",
		fmt.Sprintf("return rho_fail_with(rho_tx_id, rho_code, out, %s(message, out + RHO_FAILURE_HEADER_SIZE, %s));",
			n.function(rpc.Error, "serialize"), size),
	)...)
}
