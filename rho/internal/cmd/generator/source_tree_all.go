package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/tool/output"
)

// updateAll does what each NAME.update does, given their files of arguments as r.generated, and removes
// the files that Gazelle has marked as stale. If any baseline has a break, it changes nothing.
func updateAll(r *request, log io.Writer) error {
	workspace, err := inWorkspace("")
	if err != nil {
		return err
	}
	copies, baselines, err := readUpdates(r)
	if err != nil {
		return err
	}
	stale, err := findStaleFiles(workspace)
	if err != nil {
		return err
	}
	if !r.acceptBreak {
		if err := checkBaselines(baselines, stale.baselines); err != nil {
			return fmt.Errorf("%w\nNothing was written. If no board in the field has the old schema: bazel run %s -- --accept-break", err, r.label)
		}
	}
	written := map[string]bool{}
	for _, each := range copies {
		paths, err := writeCopy(each, log)
		if err != nil {
			return err
		}
		for _, path := range paths {
			written[path] = true
		}
	}
	for _, b := range baselines {
		if err := output.Replace(b.file, b.current.JSON()); err != nil {
			return err
		}
		written[b.file] = true
		fmt.Fprintln(log, b.file)
	}
	return stale.remove(written, log)
}

func readUpdates(all *request) (copies []*request, baselines []*baseline, err error) {
	for _, path := range all.generated {
		lines, err := os.ReadFile(path)
		if err != nil {
			return nil, nil, err
		}
		args := strings.Split(strings.TrimSuffix(string(lines), "\n"), "\n")
		r, err := parseRequest(args[1:])
		if err != nil {
			return nil, nil, err
		}
		r.compat.Warn = all.compat.Warn
		switch args[0] {
		case "update-copy":
			copies = append(copies, r)
		case "update-baseline":
			if r.path == "" {
				continue
			}
			b, err := loadBaseline(r)
			if err != nil {
				return nil, nil, err
			}
			baselines = append(baselines, b)
		default:
			return nil, nil, errors.New(path + " holds no update")
		}
	}
	return copies, baselines, nil
}
