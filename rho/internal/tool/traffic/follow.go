package traffic

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"time"

	"github.com/rules-rho/rules_rho/rho/dynamic"
)

const (
	// holdPatience is how long a node may leave its layouts in doubt, and mostHeld how many bytes may wait for it.
	holdPatience = 2 * time.Second
	mostHeld     = 8 << 20
	// heldOverhead is about what a waiting frame takes beside its bytes.
	heldOverhead = 256

	largestDescription = 1 << 20
	seqCount           = 64
	// A node that has just booted sends its first events under these seqs, after some silence.
	lastSeqAfterBoot = 3
	bootSilence      = 100 * time.Millisecond
)

var errUnknownSender = errors.New("it is not known which firmware sent it")

// A Follower reads a channel's frames by the layouts of the firmware that sent them. It learns those from the
// announcements and descriptions among the frames, and holds lines back, in order, while they are in doubt.
type Follower struct {
	// Adapt translates what differs from the given schema.
	Adapt bool
	// Tell is given what is learnt of the node.
	Tell func(news string)
	// Refuse is given what is wrong with a description. That firmware's frames are shown as bytes.
	Refuse func(error)
	// Ask, if set, is called while a description is wanted.
	Ask func()

	// firmware is that of the last announcement. It is sure if no frame has been missed since.
	firmware *firmware
	sure     bool
	// run counts the gaps, after which another firmware may have taken over.
	run     int
	lastSeq int
	heardAt time.Time

	held      []heldArrival
	heldBytes int
	// waitingSince is when the hold began, or the node last made progress.
	waitingSince time.Time
	// unanswered is set once a hold has run out, and until the node shows that it hears a host.
	unanswered bool
	// described is set once any firmware has its vocabulary. From then on nothing is read unchecked.
	described bool
	told      map[string]bool
}

type heldArrival struct {
	Arrival
	run int
	// sender is nil while it is in doubt.
	sender *firmware
}

// A firmware has its vocabulary once the description is whole, or known to be bad.
type firmware struct {
	size, check uint32
	description []byte
	vocabulary  *vocabulary
}

var unknownFirmware = &firmware{vocabulary: &vocabulary{refusal: errUnknownSender}}

func (w *Follower) take(f *Frames, out io.Writer, a Arrival) error {
	waiting := heldArrival{Arrival: a, sender: &firmware{vocabulary: f.given()}}
	switch {
	case a.Drop != nil:
	case a.Format != 2:
		if f.schema == nil {
			w.tellOnce(errPlainLink.Error())
		}
	case a.Frame.MsgID == 0:
		if own, err := parseOwn(a.Frame.Payload); len(a.Frame.Payload) > 0 && a.Frame.Payload[0]&fromNode != 0 {
			if w.count(a); err == nil {
				w.learn(f, own, a)
			}
		}
	default:
		if !a.FromHost {
			w.count(a)
		}
		if waiting.run, waiting.sender = w.run, nil; w.sure {
			waiting.sender = w.firmware
		}
	}
	if err := w.release(f, out, w.unanswered); err != nil {
		return err
	}
	if len(w.held) == 0 {
		if v := w.vocabularyOf(f, waiting, w.unanswered); v != nil {
			return f.show(out, a, v)
		}
		w.waitingSince = a.At
	}
	w.hold(waiting)
	if w.heldBytes > mostHeld {
		w.unanswered = true
		return w.release(f, out, true)
	}
	return nil
}

// count notes a frame of the node's, and whether any may have been missed before it.
func (w *Follower) count(a Arrival) {
	seq := int(a.Seq)
	mayHaveBooted := seq >= 1 && seq <= lastSeqAfterBoot && a.At.Sub(w.heardAt) >= bootSilence
	if seq != (w.lastSeq+1)%seqCount || mayHaveBooted {
		w.interrupt()
	}
	w.lastSeq, w.heardAt = seq, a.At
}

func (w *Follower) interrupt() { w.run, w.sure = w.run+1, false }

func (w *Follower) learn(f *Frames, own *ownMessage, a Arrival) {
	switch own.kind {
	case kindAnnounce:
		w.announce(f, own, a.Seq)
	case kindDescription:
		if w.firmware == nil || w.firmware.vocabulary != nil {
			return
		}
		// What has come already may come again, cut otherwise.
		if known := int64(len(w.firmware.description)) - int64(own.numbers["offset"]); known >= 0 && known < int64(len(own.bytes)) {
			w.firmware.description = append(w.firmware.description, own.bytes[known:]...)
			w.waitingSince, w.unanswered = a.At, false
			w.settle(f)
		}
	}
}

func (w *Follower) announce(f *Frames, own *ownMessage, seq uint8) {
	size, check, greeted := own.numbers["description_size"], own.numbers["description_check"], own.numbers["number"] != 0
	same := w.firmware != nil && w.firmware.size == size && w.firmware.check == check
	former := w.firmware
	if !same {
		w.firmware = &firmware{size: size, check: check}
	}
	for i := range w.held {
		switch h := &w.held[i]; {
		case h.sender == nil && (same || h.run == w.run && (greeted || seq > lastSeqAfterBoot)):
			h.sender = w.firmware
		case h.sender == nil, !same && h.sender == former && former.vocabulary == nil:
			h.sender = unknownFirmware
		}
	}
	if !same {
		w.settle(f)
	}
	w.sure = true
	if w.firmware.vocabulary != nil && greeted {
		w.unanswered = false
	} else if w.firmware.vocabulary == nil && w.Ask != nil {
		w.Ask()
	}
}

// settle gives the firmware its vocabulary, once that can be done.
func (w *Follower) settle(f *Frames) {
	var err error
	switch fw := w.firmware; {
	case fw.size > largestDescription:
		err = fmt.Errorf("the node's description has %d bytes, and the limit is %d", fw.size, largestDescription)
	case len(fw.description) < int(fw.size):
		return
	case len(fw.description) > int(fw.size), fw.size > 0 && crc32.ChecksumIEEE(fw.description) != fw.check:
		err = errors.New("the node's description fails its check")
	default:
		fw.vocabulary, err = w.understand(f, fw.description)
	}
	w.described = true
	if w.firmware.description = nil; err != nil {
		w.firmware.vocabulary = &vocabulary{refusal: errors.New("the node's description is bad")}
		w.Refuse(err)
	}
}

func (w *Follower) understand(f *Frames, data []byte) (*vocabulary, error) {
	description, err := dynamic.ParseDescription(data)
	if err != nil {
		return nil, err
	}
	if f.schema != nil {
		return &vocabulary{decoder: f.Decoder.From(description, w.Adapt), translates: w.Adapt}, nil
	}
	s, err := description.Schema()
	if errors.Is(err, dynamic.ErrNoSchema) {
		w.Tell(err.Error() + "; give --schema")
		return f.given(), nil
	} else if err != nil {
		return nil, err
	}
	w.Tell("reading by the node's own schema, " + namespaceNames(s))
	return NewFrames(s).given(), nil
}

func (w *Follower) hold(h heldArrival) {
	h.Frame.Payload = bytes.Clone(h.Frame.Payload)
	if h.Drop != nil {
		drop := *h.Drop
		drop.Data = bytes.Clone(drop.Data)
		h.Drop = &drop
	}
	w.held, w.heldBytes = append(w.held, h), w.heldBytes+h.size()
}

func (h heldArrival) size() int {
	if h.Drop != nil {
		return heldOverhead + len(h.Drop.Data)
	}
	return heldOverhead + len(h.Frame.Payload)
}

// vocabularyOf returns nil for a frame that should wait, unless it cannot.
func (w *Follower) vocabularyOf(f *Frames, h heldArrival, cannotWait bool) *vocabulary {
	switch {
	case h.sender != nil && h.sender.vocabulary != nil:
		return h.sender.vocabulary
	case !cannotWait:
		return nil
	case w.described:
		return unknownFirmware.vocabulary
	case f.schema != nil:
		w.tellOnce("the node has not described itself, so its layouts are not checked")
	default:
		w.tellOnce("the node has not described itself; give --schema")
	}
	return f.given()
}

// release shows what no longer needs to wait, or with all, everything.
func (w *Follower) release(f *Frames, out io.Writer, all bool) (err error) {
	for len(w.held) > 0 {
		h := w.held[0]
		v := w.vocabularyOf(f, h, all)
		if v == nil {
			break
		}
		w.held[0] = heldArrival{}
		w.held, w.heldBytes = w.held[1:], w.heldBytes-h.size()
		err = cmp.Or(err, f.show(out, h.Arrival, v))
	}
	return err
}

func (w *Follower) expire(f *Frames, out io.Writer, now time.Time) error {
	if len(w.held) == 0 || now.Sub(w.waitingSince) < holdPatience {
		return nil
	}
	w.unanswered = true
	return w.release(f, out, true)
}

func (w *Follower) tellOnce(news string) {
	if w.told == nil {
		w.told = map[string]bool{}
	}
	if !w.told[news] {
		w.told[news] = true
		w.Tell(news)
	}
}
