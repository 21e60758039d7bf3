package main

import (
	"io/fs"

	"github.com/spf13/cobra"

	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/emit"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/plan"
	"github.com/rules-rho/rules_rho/rho/runtime"
)

func (a *app) runtimeCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "runtime --out DIR",
		Short: "Write the C runtime, for builds without Bazel",
		Long: "Runtime writes the framer, the default event bus and the link. Put DIR/include on the include path,\n" +
			"and compile the files of DIR/src. It never replaces a file that it did not write, and prints each path.",
		Example: "  rho protocol runtime --out firmware/rho",
		Args:    cobra.NoArgs,
	}
	out := command.Flags().StringP("out", "o", "", "write into `DIR`")
	command.RunE = a.run(func(command *cobra.Command, _ []string) error {
		if *out == "" {
			return usagef("name a folder with --out")
		}
		files, err := runtimeFiles()
		if err != nil {
			return err
		}
		return writeFiles(command, *out, files)
	})
	return command
}

func runtimeFiles() (files []plan.Output, err error) {
	err = fs.WalkDir(runtime.Sources, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := runtime.Sources.ReadFile(path)
		files = append(files, plan.Output{Path: path, Content: append([]byte("// "+emit.Banner+"\n\n"), text...)})
		return err
	})
	return files, err
}
