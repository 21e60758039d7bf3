package output

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// A Depfile has generated files depend on what they were made from, in the syntax that make and Ninja share.
type Depfile struct {
	Path            string
	Outputs, Inputs []string
}

var (
	depfileEscapes = strings.NewReplacer(" ", `\ `, "#", `\#`, "$", "$$")
	// Ninja allows no comment, so an earlier depfile is known by its first line.
	depfileStart = regexp.MustCompile(`^(?:[^\n]*: \\\n  |$)`)
)

// Around writes the depfile after write has written the outputs, which it calls only if the depfile can be made.
// Make knows that an output is up to date by its time alone, so it renews those.
func (d Depfile) Around(write func() error) error {
	text, err := d.text()
	if err != nil {
		return err
	}
	if old, err := os.ReadFile(d.Path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	} else if !depfileStart.Match(old) || slices.Contains(d.Outputs, filepath.Clean(d.Path)) {
		return fmt.Errorf("%s is not a depfile, so it is not replaced", d.Path)
	}
	if err := errors.Join(write(), os.MkdirAll(filepath.Dir(d.Path), 0o777)); err != nil {
		return err
	}
	if err := Fill(d.Path, func(out io.Writer) error { _, err := io.WriteString(out, text); return err }); err != nil {
		return err
	}
	now := time.Now()
	for _, path := range d.Outputs {
		if err := os.Chtimes(path, now, now); err != nil {
			return err
		}
	}
	return nil
}

// text makes each input a target too, so that make goes on when one has been removed.
func (d Depfile) text() (string, error) {
	paths := slices.Concat(d.Outputs, d.Inputs)
	for i, path := range paths {
		path = filepath.ToSlash(path)
		rest := path[len(filepath.VolumeName(path)):]
		if at := strings.IndexAny(rest, "\t\r\n\\:;=%|*?["); at >= 0 {
			return "", fmt.Errorf("a depfile cannot name %q, as make gives %q a meaning", path, rest[at])
		}
		paths[i] = depfileEscapes.Replace(path)
	}
	outputs, inputs := paths[:len(d.Outputs)], paths[len(d.Outputs):]
	const nextLine = " \\\n  "
	return strings.Join(outputs, " ") + ":" + nextLine + strings.Join(inputs, nextLine) + "\n" + strings.Join(inputs, ":\n") + ":\n", nil
}
