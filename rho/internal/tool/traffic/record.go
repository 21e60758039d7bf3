package traffic

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/rules-rho/rules_rho/rho/link"
)

// createRecord refuses to replace an earlier capture, which may be the only one of a fault.
func createRecord(path string) (*os.File, error) {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
		return nil, fmt.Errorf("%s is not empty; remove it, or record to another file", path)
	}
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
}

// A recording joins the streams of a link into one capture. What is shown live
// goes by it, so that decoding the capture later shows the same.
type recording struct {
	out  io.Writer
	fail func(error)
	// size counts all that is recorded, and streamStart what came before the present stream.
	size, streamStart int64
}

func (r *recording) add(data []byte) {
	r.size += int64(len(data))
	if _, err := r.out.Write(data); err != nil {
		r.fail(err)
	}
}

func (r *recording) beginStream() { r.streamStart = r.size }

// place returns what a drop of the present stream is in the capture. If the
// stream ended within it and another may follow, a zero parts the two. The
// bytes are then read with that zero, which may be all that a frame lacked.
func (r *recording) place(drop link.DropError, moreStreams bool) Arrival {
	drop.Offset += r.streamStart
	if !moreStreams || drop.Offset+drop.Size < r.size {
		return Arrival{Drop: &drop}
	}
	r.add([]byte{0})
	frames := link.NewReader(bytes.NewReader(append(bytes.Clone(drop.Data), 0)))
	frame, err := frames.Next()
	if again := (*link.DropError)(nil); errors.As(err, &again) {
		drop.Reason = again.Reason
	} else if err == nil {
		return Arrival{Frame: frame, Format: frames.Format(), Seq: frames.Seq()}
	}
	return Arrival{Drop: &drop}
}
