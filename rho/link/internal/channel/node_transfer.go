package channel

import "hash/crc32"

type transferState int

const (
	underWay transferState = iota
	verified
	failed
)

// mostReplies bounds what a host that reads nothing can make a node hold.
const mostReplies = 64

// A NodeTransfer is a Go node's side of an upload or a download.
type NodeTransfer struct {
	request    *Request
	isDownload bool
	moved      func()
	state      transferState

	mark   int64
	check  uint32
	serial uint8
	// buffer has what the handler has yet to take of an upload. Of a download
	// it has the bytes from base on, some of which may be asked for again.
	buffer      []byte
	base        int64
	whole, held bool
	heardAt     Time
	replies     []Frame
}

// Verified reports whether the host has ended the transfer with the right check.
func (t *NodeTransfer) Verified() bool { return t.state == verified }

// Failed reports whether the transfer was cancelled, damaged or cut.
func (t *NodeTransfer) Failed() bool { return t.state == failed }

func (t *NodeTransfer) isUnderWay() bool { return t.state == underWay && t.request.answer == nil }

func (t *NodeTransfer) fail() {
	if t.state == underWay {
		t.state = failed
		t.moved()
	}
}

// Take moves bytes of an upload into p.
func (t *NodeTransfer) Take(p []byte) int {
	n := copy(p, t.buffer)
	t.buffer = t.buffer[n:]
	if len(t.buffer) < TransferBuffer/2 {
		t.release()
	}
	return n
}

// Give adds to a download as much of p as there is room for. With last, nothing follows p.
func (t *NodeTransfer) Give(p []byte, last bool) int {
	unsent := t.base + int64(len(t.buffer)) - t.mark
	n := min(len(p), TransferBuffer-int(unsent))
	t.buffer, t.whole = append(t.buffer, p[:n]...), last && n == len(p)
	if t.whole || int(unsent)+n >= largestPiece {
		t.release()
	}
	return n
}

func (t *NodeTransfer) release() {
	if t.held {
		t.held = false
		t.reply(t.progress())
	}
}

func (t *NodeTransfer) reply(f Frame) {
	if len(t.replies) < mostReplies {
		t.replies = append(t.replies, f)
	}
}

func (t *NodeTransfer) progress() Frame {
	var held uint8
	if t.held {
		held = 1
	}
	return begin(kindProgress).u8(t.serial).u32(uint32(t.mark)).u8(held).frame(t.request.txID)
}

// receive returns the code with which the call fails, or 0.
func (t *NodeTransfer) receive(now Time, kind byte, in *fields) int32 {
	if kind == kindCancel {
		return CodeState
	}
	serial, offset := in.u8(), in.u32()
	var operand uint32
	switch kind {
	case kindPull:
		operand = uint32(in.u16())
	case kindEnd:
		operand = in.u32()
	}
	if in.short {
		return 0
	}
	t.serial, t.heardAt = serial, now
	defer t.moved()
	behind := int64(uint32(t.mark) - offset)
	switch {
	case kind == kindEnd && (t.isDownload || behind == 0):
		if behind != 0 || operand != t.check || t.isDownload && !t.whole {
			return CodeIO
		}
		t.state, t.request.replyAt = verified, now+workingDelay
		return 0
	case kind == kindPiece && !t.isDownload && behind == 0 && !t.held:
		t.buffer = append(t.buffer, in.rest...)
		t.advance(in.rest)
		t.held = len(t.buffer) >= TransferBuffer
	case kind == kindPull && t.isDownload && operand > 0 && behind <= t.mark-t.base:
		if t.pull(t.mark-behind, min(int(operand), largestPiece)) {
			return 0
		}
	}
	t.reply(t.progress())
	return 0
}

// pull reports false if the handler has not written enough yet.
func (t *NodeTransfer) pull(offset int64, size int) bool {
	data := t.buffer[offset-t.base:]
	if t.held = len(data) < size && !t.whole; t.held {
		return false
	}
	data = data[:min(len(data), size)]
	t.reply(begin(kindPiece | fromNode).u8(t.serial).u32(uint32(offset)).data(data).frame(t.request.txID))
	if seen := t.mark - offset; seen < int64(len(data)) {
		t.advance(data[seen:])
	}
	if spare := t.mark - t.base - TransferBuffer; spare > 0 {
		t.buffer, t.base = t.buffer[spare:], t.base+spare
	}
	return true
}

func (t *NodeTransfer) advance(data []byte) {
	t.mark += int64(len(data))
	t.check = crc32.Update(t.check, crc32.IEEETable, data)
}
