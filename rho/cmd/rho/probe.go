package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rules-rho/rules_rho/rho/dynamic"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/plan"
	"github.com/rules-rho/rules_rho/rho/internal/tool/output"
)

func (a *app) probeCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "probe [--source | --schema S] ADDRESS",
		Short: "Ask a node what it is",
		Long: "Probe prints a node's frame format, build, limits, rpcs and events. With --source it prints the node's schema,\n" +
			"and with --schema what differs from that one; it then fails if a link would refuse any message.\n" + addressHelp,
		Example: "  rho protocol probe /dev/ttyUSB0\n  rho protocol probe --schema telemetry.v1 --adapt /dev/ttyUSB0",
		Args:    takes(1, 1, "give one ADDRESS, such as /dev/ttyUSB0@115200 or tcp://host:port"),
	}
	source, links, flags := optionalSchemaFlag(command), newLinkFlags(command), command.Flags()
	timeout := timeoutFlag(command, "how long to wait for the link, and for each answer of the node, as in 500ms")
	wantsSource := flags.Bool("source", false, "print the node's schema as .rho")
	folder := flags.String("out", "", "with --source, write a file for each namespace to `DIR`")
	force := flags.Bool("force", false, "with --out, replace files that differ")
	cobra.CheckErr(command.MarkFlagDirname("out"))
	command.RunE = a.run(func(command *cobra.Command, args []string) error {
		switch {
		case *wantsSource && len(source.wanted) > 0:
			return usagef("give --source or --schema, and not both")
		case *folder != "" && !*wantsSource:
			return usagef("--out goes with --source")
		case *force && *folder == "":
			return usagef("--force goes with --out")
		case links.format == "1":
			return usagef("--frame-format 1 leaves nothing to ask, as only a channel's node can describe itself")
		}
		patience, err := timeout()
		if err != nil {
			return err
		}
		peer, err := links.peer(args[0], source)
		if err != nil {
			return err
		}
		given, err := a.givenSchema(source)
		if err != nil {
			return err
		}
		probe, err := peer.Probe(endPromptly(command), patience)
		switch {
		case err != nil:
			return err
		case given != nil:
			return probe.Compare(command.OutOrStdout(), given)
		case !*wantsSource:
			return probe.Summarise(command.OutOrStdout())
		}
		files, err := probe.Source()
		if err != nil {
			return err
		}
		return writeSource(command, files, *folder, *force)
	})
	return command
}

// writeSource prints the files, or with a folder writes them there and prints their paths.
func writeSource(command *cobra.Command, files []dynamic.SourceFile, folder string, force bool) (err error) {
	var printed []string
	var outputs []plan.Output
	for _, file := range files {
		if outputs = append(outputs, plan.Output{Path: file.Path, Content: []byte(file.Text)}); len(files) > 1 {
			printed = append(printed, "// File "+file.Path)
		}
		printed = append(printed, strings.TrimSuffix(file.Text, "\n"))
	}
	if folder != "" {
		if printed, err = output.Create(folder, outputs, force); err != nil {
			return err
		}
	} else if len(files) > 1 {
		defer command.PrintErrf("The schema has %d files, which --out DIR writes apart.\n", len(files))
	}
	_, err = fmt.Fprintln(command.OutOrStdout(), strings.Join(printed, "\n"))
	return err
}
