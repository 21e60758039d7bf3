package main

import (
	"io"
	"sync/atomic"
)

// A faultyLine flips a bit in an answer when it is told to.
type faultyLine struct {
	io.ReadWriteCloser
	armed atomic.Bool
	// sinceZero counts the bytes of the frame that is arriving.
	sinceZero int
}

func (l *faultyLine) damageNextAnswer() { l.armed.Store(true) }

func (l *faultyLine) Read(buffer []byte) (int, error) {
	// A frame's head follows its first code, and has its top bit set in an answer.
	const head, answerBit = 2, 0x80
	n, err := l.ReadWriteCloser.Read(buffer)
	for i, b := range buffer[:n] {
		if l.sinceZero++; b == 0 {
			l.sinceZero = 0
		}
		if l.sinceZero == head && b&answerBit != 0 && l.armed.CompareAndSwap(true, false) {
			buffer[i] ^= 1
		}
	}
	return n, err
}
