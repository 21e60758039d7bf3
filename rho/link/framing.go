package link

// A framing is one format of frames. In every format a zero byte ends a frame, and no other byte of it is zero.
type framing struct {
	// largest is the size of the largest frame, with its closing zero.
	largest int
	// append adds a frame and its closing zero to dst.
	append func(dst []byte, f Frame) ([]byte, error)
	// unframe reads the bytes between two zeros. It may overwrite them, and the payload may be part of them.
	unframe func(data []byte) (Frame, error)
}

// format1 is the frame of RoboHub: COBS over a header, the payload and a Fletcher-16 check.
var format1 = &framing{largest: MaxFrameSize(MaxPayload), append: AppendFrame, unframe: Unframe}
