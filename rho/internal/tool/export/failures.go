package export

import (
	"errors"
	"fmt"
	"sync"

	"github.com/rules-rho/rules_rho/rho/dynamic"
	"github.com/rules-rho/rules_rho/rho/internal/front/resolve"
	"github.com/rules-rho/rules_rho/rho/link"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// failedCallType lets a failure be exported as any message is.
var failedCallType = sync.OnceValue(func() *schema.Message {
	text := "namespace rho\nmessage FailedCall { rpc: string[255]  code: Code }\nenum Code {"
	for code := link.CodeUnknown; code < 0; code++ {
		if name := code.String(); name != fmt.Sprint("code ", int32(code)) {
			text += fmt.Sprintf(" %s = %d", name, code)
		}
	}
	const path = "failed-call.rho"
	s, err := resolve.Load(resolve.Input{Paths: []string{path}, Unsaved: map[string][]byte{path: []byte(text + " }")}})
	if err != nil {
		panic(err)
	}
	return s.Namespaces[0].Messages[0]
})

// failedCall returns a failure, and then its error message if it has one. The rpc is nil if the call was not recorded.
func failedCall(payload []byte, rpc *schema.RPC) ([]*dynamic.Message, error) {
	failure, ok := link.ParseFailure(payload)
	if !ok {
		return nil, errors.New("a failed call that is not a version byte of 1 and a code")
	}
	messages := []*dynamic.Message{dynamic.New(failedCallType())}
	if err := messages[0].Set("code", int32(failure.Code)); err != nil || rpc == nil {
		return messages, err
	}
	_ = messages[0].Set("rpc", rpc.FullName()) // A longer name is left out.
	if rpc.Error == nil || len(failure.Detail) == 0 {
		return messages, nil
	}
	detail := dynamic.New(rpc.Error)
	if err := detail.UnmarshalBinary(failure.Detail); err != nil {
		return messages, err
	}
	return append(messages, detail), nil
}
