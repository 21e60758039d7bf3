package protobuf

import (
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/rules-rho/rules_rho/rho/cmd/rho-import/internal/draft"
	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
)

// call is an rpc's request or response. It is filled in once all messages are known.
type call struct {
	file    *file
	rpc     *draft.Item
	block   string
	message *declared
}

func (f *file) addService(service protoreflect.ServiceDescriptor) {
	f.inlineOptions(service)
	item := f.newItem(draft.Service, string(service.Name()), service)
	item.Spare = item.Name + "Calls"
	f.add(item)
	for method := range all(service.Methods()) {
		f.inlineOptions(method)
		if method.IsStreamingClient() || method.IsStreamingServer() {
			f.report.Warnf(f.at(method), `the rpc %s is left out, as a call has no stream of messages; remove "stream" to import it as one call, or make an event of it`, method.Name())
			item.Members = append(item.Members, f.leftOut(method, "the streaming rpc "+string(method.Name())))
			continue
		}
		rpc := f.newItem(draft.RPC, string(method.Name()), method)
		rpc.Spare = item.Name + rpc.Name
		item.Members = append(item.Members, rpc)
		f.addCall(rpc, "request", method.Input())
		f.addCall(rpc, "response", method.Output())
	}
}

func (f *file) addCall(rpc *draft.Item, block string, message protoreflect.MessageDescriptor) {
	if message.FullName() != "google.protobuf.Empty" {
		f.calls = append(f.calls, call{f, rpc, block, f.typeOf(message)})
	}
}

// fill moves the message into the rpc if it has the name that the rpc would give it, and otherwise holds it in a field.
func (c call) fill() {
	message := c.message.item
	switch {
	case message.Kind == draft.Gap:
		c.file.report.Errorf(c.rpc.At, "the %s of %s is left out; keep it with skip_message:false", c.block, c.rpc.Name)
	case message.Name == c.rpc.Name+naming.Pascal(c.block) && c.message.file == c.file && len(message.Annotations) == 0:
		message.Kind, message.Name = draft.Block, c.block
		c.rpc.Members = append(c.rpc.Members, message)
	default:
		c.file.report.Oncef(c.rpc.At, `an rpc declares its own request and response, so a message that is not named after it is their field "value"`)
		value := &draft.Item{Kind: draft.Field, Name: "value", At: c.rpc.At, Type: draft.Type{Declared: message}}
		c.rpc.Members = append(c.rpc.Members, &draft.Item{Kind: draft.Block, Name: c.block, At: c.rpc.At, Members: []*draft.Item{value}})
	}
}
