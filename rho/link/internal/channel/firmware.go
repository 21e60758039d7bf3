package channel

import (
	"fmt"
	"hash/crc32"
)

const (
	largestDescription = 1 << 20
	// describeBurst is how many frames a host asks for at a time. They may hold up a call, so they are few.
	describeBurst    = 4
	descriptionPiece = 256
)

// A Firmware stands for the layouts that a node speaks. It lasts while announcements give the same description.
type Firmware struct {
	// Verdicts is the driver's own.
	Verdicts any

	size, check uint32
	description []byte
	err         error
	wanted      bool
	retry       retry
	// awaited counts the frames still to come of those last asked for.
	awaited int
}

func newFirmware(a Announcement) *Firmware {
	f := &Firmware{size: a.DescriptionSize, check: a.DescriptionCheck}
	if f.size > largestDescription {
		f.err = fmt.Errorf("%w: its description has %d bytes, and the limit is %d", ErrNonsense, f.size, largestDescription)
	}
	return f
}

func (f *Firmware) isOf(a Announcement) bool {
	return f != nil && f.size == a.DescriptionSize && f.check == a.DescriptionCheck
}

// Description returns the node's description once it is whole, and has the
// host fetch it until then. The error is [ErrReroute] if the node has another by now.
func (f *Firmware) Description() (description []byte, whole bool, err error) {
	f.wanted = true
	if !f.settled() || f.err != nil {
		return nil, false, f.err
	}
	return f.description, true, nil
}

// Fetched returns how many bytes of the description have arrived.
func (f *Firmware) Fetched() int { return len(f.description) }

func (f *Firmware) settled() bool { return f.err != nil || len(f.description) == int(f.size) }

func (f *Firmware) retire() {
	if f != nil && !f.settled() {
		f.err = ErrReroute
	}
}

func (f *Firmware) nextDescribe(clock *clock, trip *roundTrip, maxPayload int) (Frame, bool) {
	if !f.wanted || f.settled() || !f.retry.again(clock, trip, 2*LineSize(min(maxPayload, descriptionPiece))) {
		return Frame{}, false
	}
	f.awaited = describeBurst
	return begin(kindDescribe).u32(uint32(len(f.description))).u8(describeBurst).frame(0), true
}

// receiveDescription reports whether the description is now settled.
func (f *Firmware) receiveDescription(now Time, in *fields) bool {
	offset := in.u32()
	if in.short || f.settled() || int64(offset) != int64(len(f.description)) || len(in.rest) == 0 {
		return false
	}
	f.retry = retry{sentAt: now, tries: 1}
	if f.awaited--; f.awaited <= 0 {
		f.retry = retry{}
	}
	if len(in.rest) > int(f.size)-len(f.description) {
		f.err = fmt.Errorf("%w: its description is longer than the %d bytes that it announced", ErrNonsense, f.size)
		return true
	}
	f.description = append(f.description, in.rest...)
	if f.settled() && crc32.ChecksumIEEE(f.description) != f.check {
		f.err = fmt.Errorf("%w: its description fails its check", ErrNonsense)
	}
	return f.settled()
}
