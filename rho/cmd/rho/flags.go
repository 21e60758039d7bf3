package main

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rules-rho/rules_rho/rho/schema"
)

// choice is a flag's value that is one of a few words.
type choice struct {
	value   *string
	allowed []string
}

func (c choice) String() string { return *c.value }

func (c choice) Type() string { return strings.Join(c.allowed, "|") }

func (c choice) Set(value string) error {
	if !slices.Contains(c.allowed, value) {
		return fmt.Errorf("choose one of %s", strings.Join(c.allowed, ", "))
	}
	*c.value = value
	return nil
}

// choiceFlag adds a flag whose default is the first of the allowed words.
func choiceFlag(command *cobra.Command, flags *pflag.FlagSet, value *string, name, usage string, allowed ...string) {
	*value = allowed[0]
	flags.Var(choice{value, allowed}, name, usage)
	cobra.CheckErr(command.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(allowed, cobra.ShellCompDirectiveNoFileComp)))
}

// searchPath is the folders of -I.
type searchPath []string

func searchPathFlag(command *cobra.Command) *searchPath {
	folders := &searchPath{}
	command.Flags().StringArrayVarP((*[]string)(folders), "include-path", "I", nil, "look for includes in `DIR`, before those of RHOPATH; may repeat")
	cobra.CheckErr(command.MarkFlagDirname("include-path"))
	return folders
}

func (s *searchPath) loader() schema.Loader {
	return schema.Loader{SearchPath: slices.Concat(*s, schema.EnvSearchPath())}
}

// takes accepts a number of arguments, and otherwise says what is expected.
func takes(least, most int, expected string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return errors.New(expected)
		}
		return nil
	}
}

// takesSchemaPaths makes a command's arguments one or more .rho files or folders.
func takesSchemaPaths(command *cobra.Command) {
	command.Args = takes(1, math.MaxInt, "name at least one .rho file or folder")
	command.ValidArgsFunction = cobra.FixedCompletions([]string{"rho"}, cobra.ShellCompDirectiveFilterFileExt)
}
