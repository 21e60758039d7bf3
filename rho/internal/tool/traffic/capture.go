package traffic

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/rules-rho/rules_rho/rho/internal/tool/capture"
)

// recordTo returns a tap that keeps a link in a pcapng capture.
func recordTo(out io.Writer, given *capture.Schema, fail func(error)) (*capture.Tap, error) {
	file, err := capture.NewWriter(out)
	return &capture.Tap{Schema: given, OnRecord: func(r capture.Record) {
		if err := file.Write(r); err != nil {
			fail(err)
		}
	}}, err
}

// IsCapture reports whether input is pcapng, and not raw frames. It waits for no byte that it can do without.
func IsCapture(in *bufio.Reader) bool {
	const sectionHead = 12
	for i := range len(capture.Magic) {
		if head, err := in.Peek(i + 1); err != nil || head[i] != capture.Magic[i] {
			return false
		}
	}
	head, _ := in.Peek(sectionHead)
	order := string(head[min(8, len(head)):])
	return order == "\x4d\x3c\x2b\x1a" || order == "\x1a\x2b\x3c\x4d"
}

// DecodeCapture is Decode for pcapng. Unless Frames has a schema, it reads each frame by the one that was recorded with it.
func (f *Frames) DecodeCapture(out io.Writer, in io.Reader, tell func(news string)) error {
	if f.Follower = nil; f.schema != nil {
		f.Follower = &Follower{Tell: tell, Refuse: func(err error) { tell(err.Error()) }}
	}
	records := capture.NewReader(in)
	if err := cmp.Or(f.takeRecords(out, records, tell), f.EndStream(out)); err != nil {
		return err
	}
	if records.WasCut() {
		tell(capture.CutNews)
	}
	if f.Counts.Misfits+f.Counts.Dropped > 0 {
		return fmt.Errorf("the capture has faults: %v", f.Counts)
	}
	return nil
}

func (f *Frames) takeRecords(out io.Writer, records *capture.Reader, tell func(news string)) error {
	vocabularies := map[*capture.Schema]*vocabulary{}
	for {
		r, err := records.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		a := Arrival{At: r.Time, Frame: r.Frame, Format: r.Format, Seq: r.Seq, FromHost: r.From == capture.Host, Sided: true}
		if r.Kind == capture.Damage {
			a.Drop = r.Drop()
		}
		switch {
		case r.Kind == capture.Up, r.Kind == capture.Down:
			err = f.EndStream(out)
		case f.schema != nil || a.Frame.MsgID == 0:
			err = f.Take(out, a)
		default:
			if vocabularies[r.Schema] == nil {
				vocabularies[r.Schema] = f.recorded(r.Schema, tell)
			}
			err = f.show(out, a, vocabularies[r.Schema])
		}
		if err != nil {
			return err
		}
	}
}

func (f *Frames) recorded(kept *capture.Schema, tell func(news string)) *vocabulary {
	decoder, err := kept.Decoder()
	if err != nil {
		tell(err.Error() + "; give --schema")
		return f.given()
	}
	s, _ := kept.Load() // The decoder came from it.
	return &vocabulary{decoder: decoder, rpcErrors: NewFrames(s).rpcErrors}
}
