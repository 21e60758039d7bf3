package c

import (
	"fmt"

	"github.com/rules-rho/rules_rho/rho/internal/model"
)

func isTransfer(rpc *model.RPC) bool { return rpc.Transfer() != model.NoTransfer }

func (n *names) transferAPI(rpc *model.RPC) busAPI {
	handler, served := n.function(rpc, "handler"), busStatic("handler", rpc)
	last, data := "void *user", "const uint8_t *bytes, size_t size"
	if rpc.Error != nil {
		last = n.typeName(rpc.Error) + " *error, " + last
	}
	if rpc.Transfer() == model.Download {
		data = "uint8_t *bytes, size_t *size"
	}
	parameters := "const " + handler + " *$handler, void *$user"
	subscription := fmt.Sprintf("(%s, %s, &%s);", n.eventID(rpc.Request), busStatic("receive", rpc), served)
	return busAPI{
		of:       rpc,
		callback: handler,
		typedef: fmt.Sprintf(`typedef struct {
    int (*begin)(uint16_t tx_id, const %[2]s *request, %[5]s);
    int (*piece)(uint16_t tx_id, uint32_t offset, %[4]s, %[5]s);
    int (*finish)(uint16_t tx_id, %[3]s *response, %[5]s);
    void (*abort)(int code, void *user);
} %[1]s;`, handler, n.typeName(rpc.Request), n.typeName(rpc.Response), data, last),
		functions: []busFunction{
			{
				verb: "subscribe", result: "RoboHubError ", parameters: "rho_start_for_transfer *rho_start_for_call, " + parameters,
				body: []string{
					"if (rho_handler == NULL || rho_handler->piece == NULL) return ROBOHUB_ERR_INVALID_ARG;",
					fmt.Sprintf("if (%[1]s.handler != NULL) return %[1]s.handler == rho_handler && %[1]s.user == rho_user ? ROBOHUB_OK : ROBOHUB_ERR_NO_MEM;", served),
					served + ".callback = rho_start_for_call;",
					served + ".user = rho_user;",
					"const RoboHubError rho_code = robohub_core_event_subscribe" + subscription,
					"if (rho_code == ROBOHUB_OK) " + served + ".handler = rho_handler;",
					"return rho_code;",
				},
				macro: "(...) %s(rho_handlers_for_a_transfer_need_rho_channel_h, __VA_ARGS__)",
			},
			{verb: "unsubscribe", result: "RoboHubError ", parameters: parameters, body: []string{
				"if (rho_handler == NULL) return ROBOHUB_ERR_INVALID_ARG;",
				fmt.Sprintf("if (%[1]s.handler != rho_handler || %[1]s.user != rho_user) return ROBOHUB_ERR_NOT_FOUND;", served),
				served + ".handler = NULL;",
				"return robohub_core_event_unsubscribe" + subscription,
			}},
			n.respondFunction(rpc),
			n.failFunction(rpc),
		},
	}
}

// defineTransfer prints what begins a transfer for a request, and what the channel then runs for each of its steps.
func (b bus) defineTransfer(rpc *model.RPC) {
	out, served := b.out, busStatic("handler", rpc)
	out.Linef("static rho_subscriber_for_transfer %s;", served)
	b.defineStep(rpc)

	b.openFunction(receiveSignature(rpc))
	out.Linef("(void)rho_id, (void)rho_user;")
	out.Linef("if (%s.handler == NULL) RHO_BUS_RETURN(ROBOHUB_OK);", served)
	b.readRequest(rpc)
	out.Linef("rho_step_for_transfer rho_to = {rho_begin_for_transfer, ROBOHUB_OK, rho_tx_id, %[1]s.handler, %[1]s.user, %[2]s, 0, NULL, 0};",
		served, b.addressOf("rho_request"))
	out.Linef("const int rho_code = %s.callback(%s, &rho_to, %t);", served, busStatic("steps", rpc), rpc.Transfer() == model.Download)
	out.Linef("if (rho_code != ROBOHUB_OK) rho_fail(rho_tx_id, rho_code);")
	out.Linef("RHO_BUS_RETURN(ROBOHUB_OK);")
	b.closeFunction()
}

func (b bus) defineStep(rpc *model.RPC) {
	out, handler := b.out, b.function(rpc, "handler")
	b.openFunction("static int " + busStatic("steps", rpc) + "(rho_step_for_transfer *rho_to)")
	out.Linef("const %[1]s *rho_handler = (const %[1]s *)rho_to->handler;", handler)
	out.Linef("const uint16_t rho_tx_id = rho_to->tx_id;")
	out.Linef("int rho_code = ROBOHUB_OK;")
	const onFull = "return rho_fail(rho_tx_id, ROBOHUB_ERR_NO_MEM), ROBOHUB_ERR_NO_MEM;"
	out.Openf("if (rho_to->tag == rho_abort_for_transfer) {")
	out.Linef("if (rho_handler->abort != NULL) rho_handler->abort(rho_to->code, rho_to->user);")
	out.Linef("return ROBOHUB_OK;")
	out.Closef("}")
	b.printLines(b.enterBuffers())
	last, failure, size := "rho_to->user", "", "rho_to->size"
	if rpc.Error != nil {
		b.declareFresh(rpc.Error, "rho_error", onFull)
		last, failure = b.addressOf("rho_error")+", "+last, ", "+b.addressOf("rho_error")
	}
	if rpc.Transfer() == model.Download {
		size = "&" + size
	}
	b.ensureRoomToAnswer(onFull)
	out.Openf("if (rho_to->tag == rho_piece_for_transfer) {")
	out.Linef("rho_code = rho_handler->piece(rho_tx_id, rho_to->count, rho_to->bytes, %s, %s);", size, last)
	out.Middlef("} else if (rho_to->tag == rho_begin_for_transfer) {")
	out.Linef("if (rho_handler->begin != NULL) rho_code = rho_handler->begin(rho_tx_id, (const %s *)rho_to->request, %s);", b.typeName(rpc.Request), last)
	out.Middlef("} else {")
	b.declareFresh(rpc.Response, "rho_response", onFull)
	b.ensureRoomToAnswer(onFull)
	out.Linef("if (rho_handler->finish != NULL) rho_code = rho_handler->finish(rho_tx_id, %s, %s);", b.addressOf("rho_response"), last)
	out.Linef("if (rho_code == ROBOHUB_OK && %s(rho_tx_id, %s) == ROBOHUB_ERR_INVALID_ARG) rho_fail(rho_tx_id, ROBOHUB_ERR_FAIL);",
		busStatic("send", rpc.Response), b.addressOf("rho_response"))
	out.Closef("}")
	out.Linef("if (rho_code != ROBOHUB_OK && rho_code != RHO_PENDING) %s(rho_tx_id, rho_code%s);", b.function(rpc, "fail"), failure)
	out.Linef("return rho_code;")
	b.closeFunction()
}
