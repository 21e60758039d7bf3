package peers

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
)

// This is the codec that a careful person would write with encoding/binary.

var le = binary.LittleEndian

var errBadInput = errors.New("short input or a wrong version")

type handSmall struct {
	atMs      uint32
	amps, rpm float32
	health    int32
}

func (m *handSmall) AppendBinary(b []byte) ([]byte, error) {
	b = le.AppendUint32(append(b, 1), m.atMs)
	b = le.AppendUint32(b, math.Float32bits(m.amps))
	b = le.AppendUint32(b, math.Float32bits(m.rpm))
	return le.AppendUint32(b, uint32(m.health)), nil
}

func (m *handSmall) UnmarshalBinary(b []byte) error {
	if len(b) < 17 || b[0] != 1 {
		return errBadInput
	}
	m.atMs = le.Uint32(b[1:])
	m.amps = math.Float32frombits(le.Uint32(b[5:]))
	m.rpm = math.Float32frombits(le.Uint32(b[9:]))
	m.health = int32(le.Uint32(b[13:]))
	return nil
}

type handLarge struct {
	atUs   uint64
	label  [16]byte
	volts  [32]float32
	counts [64]int16
	motor  handSmall
}

func (m *handLarge) AppendBinary(b []byte) ([]byte, error) {
	b = append(le.AppendUint64(append(b, 1), m.atUs), m.label[:]...)
	for _, volts := range &m.volts {
		b = le.AppendUint32(b, math.Float32bits(volts))
	}
	for _, count := range &m.counts {
		b = le.AppendUint16(b, uint16(count))
	}
	return m.motor.AppendBinary(b)
}

func (m *handLarge) UnmarshalBinary(b []byte) error {
	if len(b) < 298 || b[0] != 1 || b[281] != 1 {
		return errBadInput
	}
	m.atUs = le.Uint64(b[1:])
	label, _, _ := bytes.Cut(b[9:25], []byte{0})
	clear(m.label[copy(m.label[:], label):])
	for i := range m.volts {
		m.volts[i] = math.Float32frombits(le.Uint32(b[25+4*i:]))
	}
	for i := range m.counts {
		m.counts[i] = int16(le.Uint16(b[153+2*i:]))
	}
	return m.motor.UnmarshalBinary(b[281:])
}
