package output

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// Fill writes a file of any length, which takes its name only if write succeeds. Until then an
// older file stays as it was. A device or a pipe, which cannot be replaced, is written directly.
func Fill(path string, write func(io.Writer) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	old, err := os.Stat(path)
	exists := err == nil
	if exists && !old.Mode().IsRegular() {
		device, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return cmp.Or(write(device), device.Close())
	}
	mode := os.FileMode(0o666)
	if exists {
		if err := checkWritable(path); err != nil {
			return fmt.Errorf("cannot write %s: %w", path, err)
		}
		mode = 0o600
	}
	staged, err := os.OpenFile(filepath.Join(filepath.Dir(path), ".rho-"+rand.Text()+".tmp"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	defer os.Remove(staged.Name())
	if err := write(staged); err != nil {
		_ = staged.Close()
		return err
	}
	if exists {
		copyOwner(staged.Name(), old)
		err = staged.Chmod(old.Mode().Perm())
	} else {
		err = nil
	}
	if err := cmp.Or(err, staged.Sync(), staged.Close()); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return os.Rename(staged.Name(), path)
}
