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
	f := &schemaFlag{folders: searchPathFlag(command)}
	command.Flags().StringArrayVarP(&f.wanted, "schema", "s", nil, "the schema `S`: a .rho file, a folder, or the name of a namespace or module; may repeat")
	cobra.CheckErr(command.MarkFlagRequired("schema"))
	cobra.CheckErr(command.MarkFlagFilename("schema", "rho"))
	return f
}

func (f *schemaFlag) open() (*schema.Schema, error) { return f.folders.loader().Open(f.wanted...) }

// messageFlag adds --message, which completes from the schema.
func (f *schemaFlag) messageFlag(command *cobra.Command) *string {
	name := command.Flags().StringP("message", "m", "", "the message `M`, by its bare or full name")
	cobra.CheckErr(command.RegisterFlagCompletionFunc("message", func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return f.complete(func(_ *schema.Schema, message string) (string, bool) { return message, true })
	}))
	return name
}

func (f *schemaFlag) completeRPCs() ([]string, cobra.ShellCompDirective) {
	return f.complete(func(s *schema.Schema, message string) (string, bool) {
		name, isRequest := strings.CutSuffix(message, "Request")
		_, err := dynamic.FindRPC(s, name)
		return name, isRequest && err == nil
	})
}

// complete offers the words that offer makes of each message's shortest name.
func (f *schemaFlag) complete(offer func(s *schema.Schema, message string) (string, bool)) (words []string, _ cobra.ShellCompDirective) {
	s, err := f.open()
	if err != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	for _, namespace := range s.Namespaces {
		for _, message := range namespace.Messages {
			name := message.Name
			if _, ambiguous := s.Message(name); ambiguous != nil {
				name = message.FullName()
			}
			if word, ok := offer(s, name); ok {
				words = append(words, word)
			}
		}
	}
	return words, cobra.ShellCompDirectiveNoFileComp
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
