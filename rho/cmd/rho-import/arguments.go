package main

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/rules-rho/rules_rho/rho/cmd/rho-import/internal/draft"
	"github.com/rules-rho/rules_rho/rho/cmd/rho-import/internal/mavlink"
	"github.com/rules-rho/rules_rho/rho/cmd/rho-import/internal/protobuf"
	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
)

const usage = `Usage: rho-import [flags] FILE...

Writes a .rho schema for each .proto file, with nanopb's options, or for each of MAVLink's .xml files, and for those that
they need. It reports what it cannot carry over. The bytes on the wire are Rho's, so both ends must move together.

`

// job is what the command line asks for.
type job struct {
	paths                    []string
	out                      string
	force, verbose, isXML    bool
	optionFiles, optionLines []string
	protobuf                 protobuf.Config
	mavlink                  mavlink.Config
}

func parseArguments(args []string, help io.Writer) (*job, error) {
	j, flags := &job{}, pflag.NewFlagSet("rho-import", pflag.ContinueOnError)
	flags.SortFlags = false
	flags.Usage = func() { fmt.Fprint(help, usage, flags.FlagUsages()) }
	flags.StringVarP(&j.out, "out", "o", ".", "write into `DIR`")
	flags.BoolVar(&j.force, "force", false, "replace schemas that are there, and lose any edits")
	flags.BoolVarP(&j.verbose, "verbose", "v", false, "give every place of a warning that repeats")
	folders := flags.StringArrayP("include-path", "I", nil, "look for imports and includes in `DIR`; may repeat")
	namespace := flags.String("namespace", "", "the namespace `NAME` of files that have no package (for .xml, default mavlink)")
	flags.StringArrayVar(&j.optionLines, "option", nil, ".proto: a `LINE` of an .options file, over all others; may repeat")
	flags.StringArrayVar(&j.optionFiles, "options", nil, ".proto: a `FILE` of such lines; may repeat")
	flags.Uint16Var(&j.protobuf.MaxLength, "max-length", 0, ".proto: give text with no bound `N` bytes")
	flags.Uint16Var(&j.protobuf.MaxSize, "max-size", 0, ".proto: give bytes with no bound up to `N`")
	flags.Uint16Var(&j.protobuf.MaxCount, "max-count", 0, ".proto: give a list with no bound up to `N` items")
	ids := flags.StringArray("id", nil, ".xml: give a message another id, as `MESSAGE=N`; may repeat")
	flags.StringArrayVar(&j.mavlink.Bytes, "bytes", nil, ".xml: keep the array of char `MESSAGE.field` as bytes, not text; may repeat")
	if err := flags.Parse(args); err != nil {
		return nil, err
	}
	if j.paths = flags.Args(); len(j.paths) == 0 {
		return nil, errors.New("name at least one .proto or .xml file")
	}
	extension := strings.ToLower(filepath.Ext(j.paths[0]))
	for _, path := range j.paths {
		if own := strings.ToLower(filepath.Ext(path)); own != ".proto" && own != ".xml" {
			return nil, fmt.Errorf("%s is neither a .proto nor an .xml file; an .options file is found beside its .proto, or given with --options", path)
		} else if own != extension {
			return nil, errors.New("import .proto and .xml files in separate runs")
		}
	}
	j.isXML = extension == ".xml"
	var err error
	flags.Visit(func(flag *pflag.Flag) {
		if only, _, _ := strings.Cut(flag.Usage, ":"); only[0] == '.' && only != extension {
			err = fmt.Errorf("--%s goes with %s files", flag.Name, only)
		}
	})
	if err != nil {
		return nil, err
	}
	if *namespace != "" && slices.ContainsFunc(strings.Split(*namespace, "."), func(part string) bool { return !naming.IsIdentifier(part) }) {
		return nil, fmt.Errorf("--namespace takes names joined by dots, such as rover.v1, and not %q", *namespace)
	}
	j.protobuf.Roots, j.protobuf.Namespace = *folders, *namespace
	j.mavlink.Folders, j.mavlink.Namespace = *folders, *namespace
	j.mavlink.IDs, err = parseIDs(*ids)
	return j, err
}

func parseIDs(values []string) (map[string]uint64, error) {
	ids := map[string]uint64{}
	for _, value := range values {
		name, number, _ := strings.Cut(value, "=")
		id, err := strconv.ParseUint(number, 0, 64)
		if err != nil || !new(draft.Item).SetID(id) {
			return nil, fmt.Errorf("--id %s: expected MESSAGE=N, where %s", value, draft.IDRule)
		}
		ids[name] = id
	}
	return ids, nil
}

func (j *job) read(report *draft.Report) []*draft.File {
	if j.isXML {
		return mavlink.Read(j.paths, &j.mavlink, report)
	}
	for _, path := range j.optionFiles {
		if source := draft.Read(path, report); source != nil {
			j.protobuf.Rules.Add(source, report)
		}
	}
	j.protobuf.Rules.Add(diag.NewSource("--option", []byte(strings.Join(j.optionLines, "\n"))), report)
	return protobuf.Read(j.paths, &j.protobuf, report)
}
