package dynamic

import (
	"context"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/wire/outline"
	"github.com/rules-rho/rules_rho/rho/link"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// layouts has one description for each namespace, as a link keeps its verdicts by address.
var layouts cache[schema.Namespace, *string]

func layoutOf(t *schema.Message) *string {
	return layouts.get(t.File.Namespace, func(namespace *schema.Namespace) *string {
		description := string(outline.Describe(namespace.Declarations, outline.Program))
		return &description
	})
}

// rpcLayout goes by an rpc's messages, since a program may make a [schema.RPC] of any two.
// The layout is nil unless the schema relates them, and then nothing is checked.
func rpcLayout(rpc *schema.RPC) (layout *string, name string) {
	if declared := rpc.Request.RPC; declared != nil && declared.Request == rpc.Request && declared.Response == rpc.Response {
		return layoutOf(rpc.Request), declared.FullName()
	}
	if name, ok := strings.CutSuffix(rpc.Request.FullName(), "Request"); ok && rpc.Response.FullName() == name+"Response" {
		return layoutOf(rpc.Request), name
	}
	return nil, ""
}

func withRPC(ctx context.Context, rpc *schema.RPC) context.Context {
	layout, name := rpcLayout(rpc)
	return link.WithLayout(ctx, layout, name, rpc.Request.ID)
}

func withMessage(ctx context.Context, t *schema.Message) context.Context {
	return link.WithLayout(ctx, layoutOf(t), t.FullName(), t.ID)
}
