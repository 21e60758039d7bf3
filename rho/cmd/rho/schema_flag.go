package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rules-rho/rules_rho/rho/dynamic"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// schemaFlag is --schema, with -I.
type schemaFlag struct {
	folders *searchPath
	wanted  []string
}

func newSchemaFlag(command *cobra.Command) *schemaFlag {
	f := optionalSchemaFlag(command)
	cobra.CheckErr(command.MarkFlagRequired("schema"))
	return f
}

// optionalSchemaFlag is for a command that can ask a node for its schema.
func optionalSchemaFlag(command *cobra.Command) *schemaFlag {
	f := &schemaFlag{folders: searchPathFlag(command)}
	command.Flags().StringArrayVarP(&f.wanted, "schema", "s", nil, "the schema `S`: a .rho file, a folder, or the name of a namespace or module; may repeat")
	cobra.CheckErr(command.MarkFlagFilename("schema", "rho"))
	return f
}

func (f *schemaFlag) open() (*schema.Schema, error) { return f.folders.loader().Open(f.wanted...) }

// givenSchema returns nil if there is no --schema.
func (a *app) givenSchema(f *schemaFlag) (*schema.Schema, error) {
	if len(f.wanted) == 0 {
		return nil, nil
	}
	return a.warn(f.open())
}

// messageFlag adds --message, which completes from the schema.
func (f *schemaFlag) messageFlag(command *cobra.Command) *string {
	name := command.Flags().StringP("message", "m", "", "the message `M`, by its bare or full name")
	cobra.CheckErr(command.RegisterFlagCompletionFunc("message", func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return f.complete(messageNames)
	}))
	return name
}

// completeSecond completes the argument after the address from the schema.
func (f *schemaFlag) completeSecond(command *cobra.Command, names func(*schema.Schema) []string) {
	command.ValidArgsFunction = func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
		if len(args) == 1 {
			return f.complete(names)
		}
		return nil, cobra.ShellCompDirectiveDefault
	}
}

func (f *schemaFlag) complete(names func(*schema.Schema) []string) ([]string, cobra.ShellCompDirective) {
	s, err := f.open()
	if err != nil || len(f.wanted) == 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return names(s), cobra.ShellCompDirectiveNoFileComp
}

// messageNames gives a name in full only where the bare one is ambiguous.
func messageNames(s *schema.Schema) (names []string) {
	for _, namespace := range s.Namespaces {
		for _, message := range namespace.Messages {
			name := message.Name
			if _, ambiguous := s.Message(name); ambiguous != nil {
				name = message.FullName()
			}
			names = append(names, name)
		}
	}
	return names
}

func rpcNames(s *schema.Schema) (names []string) {
	for _, message := range messageNames(s) {
		if name, isRequest := strings.CutSuffix(message, "Request"); isRequest {
			if rpc, err := dynamic.FindRPC(s, name); err == nil && !rpc.IsEdge() {
				names = append(names, name)
			}
		}
	}
	return names
}

// findRPC lists the choices, if they are few and the error suggests none.
func findRPC(s *schema.Schema, name string) (*schema.RPC, error) {
	const mostListed = 20
	rpc, err := dynamic.FindRPC(s, name)
	if err != nil && !strings.Contains(err.Error(), ";") {
		if names := rpcNames(s); 0 < len(names) && len(names) <= mostListed {
			return nil, fmt.Errorf("%w; you can call %s", err, strings.Join(names, ", "))
		}
	}
	return rpc, err
}

func findMessage(s *schema.Schema, name string) (*schema.Message, error) {
	message, err := s.Message(name)
	if err == nil {
		return message, nil
	}
	if rpc, noRPC := dynamic.FindRPC(s, name); noRPC == nil {
		return nil, fmt.Errorf("%s is an rpc; its messages are %s and %s", rpc, rpc.Request.Name, rpc.Response.Name)
	}
	return nil, err
}
