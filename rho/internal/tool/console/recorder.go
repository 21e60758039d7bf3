package console

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/rules-rho/rules_rho/rho/internal/tool/capture"
)

// A recorder writes a link's records to a capture, while the page has it switched on.
type recorder struct {
	folder string

	mu sync.Mutex
	// path and size are those of the latest recording, and err is why that stopped by itself.
	path string
	size int64
	err  error
	// file and writer are nil unless it is under way.
	file   *os.File
	writer *capture.Writer
}

type recordingStatus struct {
	File   string `json:"file"`
	Bytes  int64  `json:"bytes"`
	Active bool   `json:"active"`
	Error  string `json:"error"`
}

// Write counts what the capture's writer gives, which it does under the lock.
func (r *recorder) Write(data []byte) (int, error) {
	n, err := r.file.Write(data)
	r.size += int64(n)
	return n, err
}

func (r *recorder) start() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.file != nil {
		return nil
	}
	file, err := createNew(r.folder, time.Now().Format("rho-20060102-150405"), ".pcapng")
	if err != nil {
		return fmt.Errorf("nothing can be recorded: %w; give --record-dir", err)
	}
	r.file, r.path, r.size = file, file.Name(), 0
	if r.writer, r.err = capture.NewWriter(r); r.err != nil {
		return cmp.Or(r.err, r.closeFile())
	}
	return nil
}

// createNew never replaces a file.
func createNew(folder, stem, extension string) (*os.File, error) {
	folder, err := filepath.Abs(folder)
	if err != nil {
		return nil, err
	}
	for name, copies := stem, 2; ; name, copies = fmt.Sprint(stem, "-", copies), copies+1 {
		file, err := os.OpenFile(filepath.Join(folder, name+extension), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if !errors.Is(err, fs.ErrExist) {
			return file, err
		}
	}
}

func (r *recorder) write(record capture.Record) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.file == nil {
		return
	}
	if r.err = r.writer.Write(record); r.err != nil {
		_ = r.closeFile()
	}
}

func (r *recorder) stop() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.file == nil {
		return nil
	}
	r.err = r.closeFile()
	return r.err
}

func (r *recorder) closeFile() error {
	file := r.file
	r.file, r.writer = nil, nil
	return file.Close()
}

// status is nil before the first recording.
func (r *recorder) status() *recordingStatus {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.path == "" {
		return nil
	}
	status := &recordingStatus{File: r.path, Bytes: r.size, Active: r.file != nil}
	if r.err != nil {
		status.Error = r.err.Error()
	}
	return status
}

func (r *recorder) finished() (any, error) {
	status := r.status()
	if status == nil || status.Active {
		return nil, errors.New("no recording has been finished")
	}
	return file{path: status.File, name: filepath.Base(status.File)}, nil
}
