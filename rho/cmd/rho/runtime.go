package main

import (
	"embed"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/emit"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/plan"
	"github.com/rules-rho/rules_rho/rho/runtime"
	"github.com/rules-rho/rules_rho/rho/runtime/python"
)

// runtimeTargets has the fixed code that each language's generated code works with.
var runtimeTargets = map[string]embed.FS{"c": runtime.Sources, "python": python.Sources}

func (a *app) runtimeCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "runtime --out DIR",
		Short: "Write the C runtime or Python's rho_link, for builds without Bazel",
		Long: "Runtime writes the framers, the default event bus, the link and the channel. Put DIR/include on the include path,\n" +
			"and compile the files of DIR/src, or have CMake include DIR/rho.cmake.\n" +
			"With --target python it writes the package rho_link, for `pip install DIR`.\n" +
			"It never replaces a file that it did not write, and prints each path.",
		Example: "  rho protocol runtime --out firmware/rho\n  rho protocol runtime --target python --out build/link",
		Args:    cobra.NoArgs,
	}
	out := command.Flags().StringP("out", "o", "", "write into `DIR`")
	var target string
	choiceFlag(command, command.Flags(), &target, "target", "the language whose runtime to write", slices.Sorted(maps.Keys(runtimeTargets))...)
	command.RunE = a.run(func(command *cobra.Command, _ []string) error {
		if *out == "" {
			return usagef("name a folder with --out")
		}
		files, err := runtimeFiles(runtimeTargets[target])
		if err != nil {
			return err
		}
		return writeFiles(command, *out, files)
	})
	return command
}

// runtimeFiles begins each with the line by which a later run knows it.
func runtimeFiles(sources embed.FS) (files []plan.Output, err error) {
	err = fs.WalkDir(sources, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		comment := "# "
		if strings.HasSuffix(path, ".c") || strings.HasSuffix(path, ".h") {
			comment = "// "
		}
		text, err := sources.ReadFile(path)
		files = append(files, plan.Output{Path: path, Content: append([]byte(comment+emit.Banner+"\n\n"), text...)})
		return err
	})
	return files, err
}
