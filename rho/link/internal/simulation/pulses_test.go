package simulation

import (
	"github.com/rules-rho/rules_rho/rho/link"
	"github.com/rules-rho/rules_rho/rho/link/internal/channel"
)

// A pulseWitness checks that each event which the host passes on is put down to the firmware that sent it.
type pulseWitness struct {
	*rig
	held []pulse
	// lastSeq is that of the last frame heard. seamless is set if every frame since the last
	// announcement has followed the one before, so that nothing could show a new firmware.
	lastSeq  uint8
	seamless bool
}

type pulse struct {
	era      *channel.Era
	image    uint32
	seamless bool
}

func (p *pulseWitness) heard(f link.Frame, seq uint8, arrival channel.Arrival) {
	const kindAnnounce = 0x81
	p.seamless = f.MsgID == channel.OwnID && f.Payload[0] == kindAnnounce || p.seamless && seq == (p.lastSeq+1)%64
	p.lastSeq = seq
	if arrival.Kind == channel.Event && f.MsgID == idPulse {
		p.held = append(p.held, pulse{arrival.Era, firstField(f.Payload), p.seamless})
	}
	for len(p.held) > 0 {
		first := p.held[0]
		firmware, decided := first.era.Firmware()
		switch {
		case !decided:
			return
		case firmware == nil:
			p.tally.PulsesDiscarded++
		case p.edge.images[firmware] == first.image:
			p.tally.Pulses++
		default:
			// The manual states this limit: a new firmware's count of frames may go on where the old one's stopped.
			p.require(first.seamless, wrongFirmware, "an event of image %d", first.image)
			p.tally.PulsesBeyondCheck++
		}
		p.held = p.held[1:]
	}
}

func (p *pulseWitness) hostDied() { p.held, p.seamless = nil, false }
