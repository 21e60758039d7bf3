package link

// A framing is one format of frames. In every format a zero byte ends a frame, and no other byte of it is zero.
type framing struct {
	format int
	// largest is the most bytes that lie between a frame's zeros.
	largest int
	// append adds a frame to dst, after a zero that parts it from any noise.
	append func(dst []byte, f Frame, seq uint8) ([]byte, error)
	// unframe reads the bytes between two zeros into buffer, which has room for any frame.
	unframe func(buffer, data []byte) (f Frame, seq uint8, err error)
}

// format1 is the frame of RoboHub: COBS over a header, the payload and a Fletcher-16 check.
var format1 = &framing{
	format:  1,
	largest: MaxFrameSize(MaxPayload) - 1,
	append:  func(dst []byte, f Frame, _ uint8) ([]byte, error) { return AppendFrame(append(dst, 0), f) },
	unframe: func(buffer, data []byte) (Frame, uint8, error) {
		f, err := Unframe(append(buffer[:0], data...))
		return f, 0, err
	},
}

// format2 is the frame of a channel. At its loosest, every byte is a group of its own.
var format2 = &framing{format: 2, largest: 2 * largestUnpacked, append: AppendFrame2, unframe: Unframe2}

func (f *framing) other() *framing {
	if f == format1 {
		return format2
	}
	return format1
}
