package capture

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"

	"github.com/rules-rho/rules_rho/rho/link"
)

// packetMark begins every packet. In the terms of its link type, it says that the dissector named "rho" reads the rest.
const packetMark = "\x00\x0c\x00\x04rho\x00\x00\x00\x00\x00"

// The kinds of packet, as stored.
const (
	packetFormat1 = 1
	packetFormat2 = 2
	packetDamage  = 3
	packetUp      = 4
	packetDown    = 5
)

const (
	headerSize       = 4
	damageHeaderSize = headerSize + 8
)

func appendPacket(out []byte, r Record) []byte {
	out = append(out, packetMark...)
	switch r.Kind {
	case Frame:
		out = append(out, headerSize, byte(r.Format), byte(r.From), 0)
	case Damage:
		reason := max(0, slices.IndexFunc(Reasons, func(reason error) bool { return errors.Is(r.Reason, reason) }))
		out = append(out, damageHeaderSize, packetDamage, byte(r.From), byte(reason))
		out = binary.LittleEndian.AppendUint64(out, uint64(r.Offset))
	case Up:
		out = append(out, headerSize, packetUp, 0, 0)
	case Down:
		out = append(out, headerSize, packetDown, 0, 0)
	}
	return append(out, r.Data...)
}

// parsePacket reports false for another program's packet, and for a kind that a later release has added.
// An editor may have cut a packet short, or changed it, so a frame is checked again.
func parsePacket(packet []byte, shortened bool) (r Record, ok bool) {
	packet, ok = bytes.CutPrefix(packet, []byte(packetMark))
	if !ok || len(packet) < headerSize || packet[0] < headerSize || int(packet[0]) > len(packet) || Side(packet[2]) > Host {
		return Record{}, false
	}
	header := packet[:packet[0]]
	r = Record{From: Side(header[2]), Data: bytes.Clone(packet[len(header):])}
	switch header[1] {
	case packetFormat1:
		r.Kind, r.Format = Frame, 1
		r.Frame, r.Reason = link.Unframe(bytes.Clone(r.Data))
	case packetFormat2:
		r.Kind, r.Format = Frame, 2
		r.Frame, r.Seq, r.Reason = link.Unframe2(nil, r.Data)
	case packetDamage:
		r.Kind, r.Reason = Damage, errDamaged
		if int(header[3]) < len(Reasons) {
			r.Reason = Reasons[header[3]]
		}
		if len(header) >= damageHeaderSize {
			r.Offset = int64(binary.LittleEndian.Uint64(header[headerSize:]))
		}
	case packetUp:
		r.Kind = Up
	case packetDown:
		r.Kind = Down
	default:
		return Record{}, false
	}
	if r.Kind == Frame && r.Reason != nil {
		if r.Kind, r.Format = Damage, 0; shortened {
			r.Reason = link.ErrCutOff
		}
	}
	return r, true
}
