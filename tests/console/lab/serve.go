//go:build linux

package main

import (
	"context"
	"fmt"
	"io"
	"iter"

	"github.com/rules-rho/rules_rho/rho/dynamic"
	"github.com/rules-rho/rules_rho/rho/link"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// serve answers every rpc. A download gives the last upload, Hang never answers, an rpc with an error
// block fails with that block's defaults, and any other copies the request's fields to its response.
func serve(s *schema.Schema) *link.Mux {
	mux := &link.Mux{}
	var stored []byte
	for _, namespace := range s.Namespaces {
		for _, rpc := range namespace.RPCs {
			switch {
			case rpc.IsEdge():
			case rpc.Transfer() == schema.Upload:
				dynamic.HandleUpload(mux, rpc, func(_ context.Context, request, response *dynamic.Message, data io.Reader) (err error) {
					if stored, err = io.ReadAll(data); err != nil {
						return err
					}
					report(request)
					return response.Set("size", len(stored))
				})
			case rpc.Transfer() == schema.Download:
				dynamic.HandleDownload(mux, rpc, func(_ context.Context, request, _ *dynamic.Message, data io.Writer) error {
					report(request)
					_, err := data.Write(stored)
					return err
				})
			default:
				dynamic.Handle(mux, rpc, func(ctx context.Context, request, response *dynamic.Message) error {
					return answer(ctx, rpc, request, response)
				})
			}
		}
		for _, service := range namespace.Services {
			for _, event := range service.Events() {
				if !service.IsEdge() {
					// This only puts the event in the node's description.
					dynamic.HandleEvent(mux, event.Message, func(context.Context) iter.Seq[*dynamic.Message] { return func(func(*dynamic.Message) bool) {} })
				}
			}
		}
	}
	return mux
}

func answer(ctx context.Context, rpc *schema.RPC, request, response *dynamic.Message) error {
	if report(request); rpc.Name == "Hang" {
		<-ctx.Done()
		return ctx.Err()
	} else if rpc.Error != nil {
		return &dynamic.Failure{Code: link.CodeState, Detail: dynamic.NewDefault(rpc.Error)}
	}
	for _, field := range rpc.Response.Fields {
		if value, err := request.Get(field.Name); err == nil {
			check(response.Set(field.Name, value))
		}
	}
	return nil
}

func report(message *dynamic.Message) {
	fmt.Printf("%s %s\n", message.Type().Name, must(message.MarshalJSON()))
}

// listen prints the events of the edge.
func listen(s *schema.Schema, conn *link.Conn) {
	for _, namespace := range s.Namespaces {
		for _, service := range namespace.Services {
			for _, event := range service.Events() {
				if !service.IsEdge() {
					continue
				}
				frames := conn.Subscribe(event.Message.ID, 16).Frames()
				go func() {
					for frame := range frames {
						message := dynamic.New(event.Message)
						check(message.UnmarshalBinary(frame.Payload))
						report(message)
					}
				}()
			}
		}
	}
}
