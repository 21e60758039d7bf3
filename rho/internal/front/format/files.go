package format

import (
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/front/load"
	"github.com/rules-rho/rules_rho/rho/internal/front/syntax"
)

// Paths formats the given files, and the schemas under the given folders. It
// writes nothing. The error is a diag.List for the files that have no Result.
func Paths(paths []string) ([]Result, error) {
	var report diag.Reporter
	var results []Result
	seen := map[string]bool{}
	add := func(path string) {
		if seen[filepath.Clean(path)] {
			return
		}
		seen[filepath.Clean(path)] = true
		result, err := readAndFormat(path)
		var mistakes diag.List
		switch {
		case err == nil:
			results = append(results, result)
		case errors.As(err, &mistakes):
			report.Report(mistakes...)
		default:
			report.Errorf(diag.WholeFile(path), "%v", cmp.Or(errors.Unwrap(err), err))
		}
	}
	set := load.NewSet(nil, nil, &report)
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			set.Walk(path, func(file *load.File) { add(file.Source.Path) })
		} else {
			add(path)
		}
	}
	if len(seen) == 0 && !report.Failed() {
		report.Errorf(diag.Span{}, "no .rho schema in %s", strings.Join(paths, ", "))
	}
	return results, report.Err()
}

func readAndFormat(path string) (Result, error) {
	file, err := os.Open(path)
	if err != nil {
		return Result{}, err
	}
	defer file.Close()
	return Read(path, file)
}

// Read is Source for a stream.
func Read(path string, in io.Reader) (Result, error) {
	data, err := io.ReadAll(io.LimitReader(in, syntax.MaxFileSize+1))
	if err != nil {
		return Result{}, err
	}
	return Source(path, data)
}
