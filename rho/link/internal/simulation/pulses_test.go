package simulation

import (
	"github.com/rules-rho/rules_rho/rho/link"
	"github.com/rules-rho/rules_rho/rho/link/internal/channel"
)

// A pulseWitness checks that each event which the host passes on is put down to the firmware that sent it.
type pulseWitness struct {
	*rig
	held []pulse
	// run is that of the last frame heard, whose seq was lastSeq.
	run     *run
	lastSeq uint8
}

// A run is frames whose seqs follow one another, so that nothing in them can show a new firmware.
type run struct{ announced [2]bool }

type pulse struct {
	era   *channel.Era
	image uint32
	run   *run
}

func (p *pulseWitness) heard(f link.Frame, seq uint8, arrival channel.Arrival) {
	const kindAnnounce = 0x81
	// The host knows a boot by its first few frames.
	const lastSeqAfterBoot = 3
	isAnnouncement := f.MsgID == channel.OwnID && f.Payload[0] == kindAnnounce
	if p.run == nil || seq != (p.lastSeq+1)%64 || isAnnouncement && seq <= lastSeqAfterBoot {
		p.run = new(run)
	}
	if p.lastSeq = seq; isAnnouncement {
		p.run.announced[f.Payload[len(f.Payload)-1]-'0'] = true
	}
	if arrival.Kind == channel.Event && f.MsgID == idPulse {
		p.held = append(p.held, pulse{arrival.Era, firstField(f.Payload), p.run})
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
			p.require(first.run.announced[p.edge.images[firmware]], wrongFirmware, "an event of image %d", first.image)
			p.tally.PulsesBeyondCheck++
		}
		p.held = p.held[1:]
	}
}

func (p *pulseWitness) hostDied() { p.held, p.run = nil, nil }
