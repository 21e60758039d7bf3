package output

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

type change struct {
	path         string
	content, old []byte
	// inPlace is set to write into the file that is there, and not to put another in its place.
	inPlace bool
	// staged is a hidden file beside path that holds content.
	staged string
}

// commit writes every file beside its place before it moves any in, so a full
// disk or Ctrl-C changes nothing. Once the first has moved, Ctrl-C waits for the rest.
func commit(changes []change) (err error) {
	signals := holdSignals()
	var newFolders []string
	defer func() {
		for _, c := range changes {
			if c.staged != "" {
				os.Remove(c.staged)
			}
		}
		// Only those that stayed empty go.
		for _, folder := range slices.Backward(newFolders) {
			os.Remove(folder)
		}
		err = errors.Join(err, signals.release())
	}()
	for i := range changes {
		c := &changes[i]
		// A link is followed, as writing in place would.
		if target, err := filepath.EvalSymlinks(c.path); err == nil {
			c.path = target
		}
		newFolders = append(newFolders, missingFolders(filepath.Dir(c.path))...)
		if err := c.stage(); err != nil {
			return fmt.Errorf("cannot write %s: %w", c.path, err)
		}
		if signals.arrived() {
			return nil // release reports it.
		}
	}
	for i := range changes {
		if err := changes[i].apply(); err != nil {
			return err
		}
	}
	return nil
}

// missingFolders returns what MkdirAll would make, from the outside in.
func missingFolders(folder string) []string {
	if _, err := os.Lstat(folder); !errors.Is(err, fs.ErrNotExist) || folder == filepath.Dir(folder) {
		return nil
	}
	return append(missingFolders(filepath.Dir(folder)), folder)
}

func (c *change) stage() error {
	folder := filepath.Dir(c.path)
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	c.staged = filepath.Join(folder, ".rho-"+rand.Text()+".tmp")
	old, err := os.Stat(c.path)
	if err != nil {
		return os.WriteFile(c.staged, c.content, 0o666)
	}
	if err := os.WriteFile(c.staged, c.content, 0o600); err != nil {
		return err
	}
	copyOwner(c.staged, old)
	return os.Chmod(c.staged, old.Mode().Perm())
}

// apply keeps the staged copy until a write in place has ended, so that the text is whole somewhere at every moment.
func (c *change) apply() error {
	if !c.inPlace {
		return os.Rename(c.staged, c.path)
	}
	err := overwrite(c.path, c.content)
	if err == nil {
		return nil
	}
	if overwrite(c.path, c.old) != nil {
		kept := c.staged
		c.staged = ""
		return fmt.Errorf("%w; the file may be damaged, and its new text is in %s", err, kept)
	}
	return err
}

// overwrite shortens the file last, so that it keeps its room on a full disk.
func overwrite(path string, content []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	if _, err = file.Write(content); err == nil {
		err = file.Truncate(int64(len(content)))
	}
	return errors.Join(err, file.Close())
}
