package channel

import "time"

const (
	// A node that has just booted sends its first events under these seqs, after some silence.
	lastSeqAfterBoot = 3
	bootSilence      = 100 * time.Millisecond
	mostUndecided    = 64
)

// An Era is a run of a node's frames with none missing, so that one firmware sent them all.
type Era struct {
	firmware *Firmware
	decided  bool
}

// Firmware returns the sender once the era is decided. It is nil if that can never be known.
func (e *Era) Firmware() (sender *Firmware, decided bool) { return e.firmware, e.decided }

// eras tells whose events are whose.
type eras struct {
	current *Era
	// undecided ends with the current era, if that is undecided.
	undecided []*Era
	// number is that of the last announcement.
	number uint32
}

// interrupt notes that another firmware may have taken over.
func (e *eras) interrupt() { e.current = nil }

func (e *eras) ofEvent() *Era {
	if e.current == nil {
		if len(e.undecided) == mostUndecided {
			e.undecided[0].decided, e.undecided = true, e.undecided[1:]
		}
		e.current = &Era{}
		e.undecided = append(e.undecided, e.current)
	}
	return e.current
}

// announce decides each era. No two lives of a node share a number, so the same one again vouches for all between.
func (e *eras) announce(number uint32, seq uint8, sender *Firmware) {
	sameLife := number != 0 && number == e.number
	for _, era := range e.undecided {
		if sameLife || era == e.current && seq > lastSeqAfterBoot {
			era.firmware = sender
		}
		era.decided = true
	}
	*e = eras{current: &Era{sender, true}, number: number}
}

func (e *eras) abandon() {
	for _, era := range e.undecided {
		era.decided = true
	}
	*e = eras{}
}
