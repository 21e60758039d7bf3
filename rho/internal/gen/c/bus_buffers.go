package c

import (
	"fmt"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// A function of the bus keeps its messages on the stack or, under --c-buffers static, in the
// library's buffer. These give its lines for either. Each onFull is a statement that leaves it.

func (n *names) hasStaticBuffers() bool { return settingsOf(n.Library).staticBuffers }

// enterBuffers comes before a function's first message.
func (n *names) enterBuffers() []string {
	if !n.hasStaticBuffers() {
		return nil
	}
	return []string{"const size_t rho_mark_for_buffers __attribute__((__cleanup__(rho_leave_for_buffers), __unused__)) = rho_enter_for_buffers();"}
}

// declareStruct declares a variable for a message, which addressOf then points to.
func (n *names) declareStruct(message *model.Message, variable, onFull string) []string {
	if !n.hasStaticBuffers() {
		return []string{n.typeName(message) + " " + variable + ";"}
	}
	return []string{
		fmt.Sprintf("%[1]s *%[2]s = (%[1]s *)rho_take_for_buffers(sizeof(%[1]s), 0);", n.typeName(message), variable),
		fmt.Sprintf("if (%s == NULL) %s", variable, onFull),
	}
}

func (n *names) addressOf(variable string) string {
	if n.hasStaticBuffers() {
		return variable
	}
	return "&" + variable
}

// declareOut declares the bytes to publish. It makes sure of a listener's room too, since a listener can tell nobody that it had none.
func (n *names) declareOut(size, listenerSize string) []string {
	if !n.hasStaticBuffers() {
		return []string{"uint8_t out[" + size + "];"}
	}
	return append(n.enterBuffers(),
		fmt.Sprintf("uint8_t *out = (uint8_t *)rho_take_for_buffers(%s, %s);", size, listenerSize),
		"if (out == NULL) return ROBOHUB_ERR_NO_MEM;")
}

// ensureRoomToAnswer comes before a handler, which must not run if its answer could not be published.
func (b bus) ensureRoomToAnswer(onFull string) {
	if b.hasStaticBuffers() {
		b.out.Linef("if (rho_take_for_buffers(0, sizeof(rho_second_for_buffers)) == NULL) %s", onFull)
	}
}

// defineBuffers makes the buffer hold any one call or event, and any one message that its handler publishes.
func (b bus) defineBuffers() {
	room := func(sizes ...string) string {
		return "RHO_VALUE_OF_ROOM(" + strings.Join(sizes, ") + RHO_VALUE_OF_ROOM(") + ")"
	}
	sizeOf := func(message *model.Message) string { return "sizeof(" + b.typeName(message) + ")" }
	var first, second []string
	for _, rpc := range b.RPCs {
		sizes := []string{b.wireSize(rpc.Request), sizeOf(rpc.Request), sizeOf(rpc.Response)}
		if rpc.Error != nil {
			sizes = append(sizes, sizeOf(rpc.Error))
			second = append(second, room("RHO_FAILURE_HEADER_SIZE + "+b.wireSize(rpc.Error)))
		}
		first = append(first, room(sizes...))
	}
	for _, message := range b.Messages {
		if !isOnBus(message) {
			continue
		}
		published := room(b.wireSize(message), sizeOf(message))
		second = append(second, published)
		if message.RPC == nil {
			first = append(first, published)
		}
	}
	b.defineLargest("rho_first_for_buffers", first)
	b.defineLargest("rho_second_for_buffers", append(second, "8"))
	printSupport(b.out, "bus_take")
}

// defineLargest defines a type that has the largest of some sizes.
func (b bus) defineLargest(name string, sizes []string) {
	b.out.Openf("typedef union {")
	for i, size := range sizes {
		b.out.Linef("uint8_t rho_i%d[%s];", i, size)
	}
	b.out.Closef("} %s;", name)
	b.out.Blank()
}

func (b bus) printLines(lines []string) {
	for _, line := range lines {
		b.out.Linef("%s", line)
	}
}
