package dynamic

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// FindRPC returns the rpc of that name. Failing one, it makes an rpc of the
// messages NAMERequest and NAMEResponse, if the schema gives both an id.
// A bare name that several rpcs have, or several such pairs, is an error.
func FindRPC(s *schema.Schema, name string) (*schema.RPC, error) {
	rpc, noRPC := s.RPC(name)
	if noRPC == nil || hasRPC(s, name) {
		return rpc, noRPC
	}
	var found []*schema.RPC
	var names []string
	for _, pair := range pairs(s) {
		if names = append(names, pair.Name, pair.FullName()); name == pair.Name || name == pair.FullName() {
			found = append(found, pair)
		}
	}
	switch len(found) {
	case 0:
		if closest := diag.Closest(name, slices.Values(names)); closest != "" {
			return nil, fmt.Errorf("the schema has no rpc %q; did you mean %q?", name, closest)
		}
		return nil, noRPC
	case 1:
		rpc = found[0]
	default:
		var fullNames []string
		for _, pair := range found {
			fullNames = append(fullNames, pair.FullName())
		}
		return nil, fmt.Errorf("%q may be %s; write it in full", name, strings.Join(fullNames, " or "))
	}
	if rpc.Request.ID == 0 || rpc.Response.ID == 0 || rpc.Request.ID == rpc.Response.ID {
		return nil, fmt.Errorf("%s and %s are not an rpc until enum MessageId gives each an id of its own", rpc.Request, rpc.Response)
	}
	return rpc, nil
}

func hasRPC(s *schema.Schema, bareName string) bool {
	return slices.ContainsFunc(s.Namespaces, func(namespace *schema.Namespace) bool {
		return slices.ContainsFunc(namespace.RPCs, func(rpc *schema.RPC) bool { return rpc.Name == bareName })
	})
}

// pairs makes an rpc of each XRequest and XResponse that no rpc declares.
func pairs(s *schema.Schema) (rpcs []*schema.RPC) {
	for _, namespace := range s.Namespaces {
		plain := map[string]*schema.Message{}
		for _, message := range namespace.Messages {
			if message.RPC == nil {
				plain[message.Name] = message
			}
		}
		for _, request := range namespace.Messages {
			name, isRequest := strings.CutSuffix(request.Name, "Request")
			if response := plain[name+"Response"]; isRequest && response != nil {
				rpc := &schema.RPC{Declaration: request.Declaration, Request: request, Response: response}
				rpc.Name = name
				rpcs = append(rpcs, rpc)
			}
		}
	}
	return rpcs
}
