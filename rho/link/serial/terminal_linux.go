package serial

import "golang.org/x/sys/unix"

// namedRates are set by name, which is all that old drivers and stty understand.
var namedRates = map[int]uint32{
	50: unix.B50, 75: unix.B75, 110: unix.B110, 134: unix.B134, 150: unix.B150, 200: unix.B200, 300: unix.B300,
	600: unix.B600, 1200: unix.B1200, 1800: unix.B1800, 2400: unix.B2400, 4800: unix.B4800, 9600: unix.B9600,
	19200: unix.B19200, 38400: unix.B38400, 57600: unix.B57600, 115200: unix.B115200, 230400: unix.B230400,
	460800: unix.B460800, 500000: unix.B500000, 576000: unix.B576000, 921600: unix.B921600, 1000000: unix.B1000000,
	1152000: unix.B1152000, 1500000: unix.B1500000, 2000000: unix.B2000000, 2500000: unix.B2500000,
	3000000: unix.B3000000, 3500000: unix.B3500000, 4000000: unix.B4000000,
}

func (t terminal) applyAtRate(settings *unix.Termios, baudRate int) error {
	name, named := namedRates[baudRate]
	if !named {
		name = unix.BOTHER
	}
	// Without CIBAUD, input runs at the rate of output.
	settings.Cflag = settings.Cflag&^(unix.CBAUD|unix.CIBAUD) | name
	settings.Ispeed, settings.Ospeed = uint32(baudRate), uint32(baudRate)
	return t.apply(settings)
}

// A pseudo-terminal keeps TIOCEXCL after its holder has died. So we note there,
// in a control character that raw mode ignores, that the flag came with a flock.
// Whoever gets the flock and finds the note knows that the flag is left over.
const noteSlot, note = unix.VEOL2, 0xF5

// setExclusive asks for the flag first, since open lets root pass it.
func (t terminal) setExclusive() error {
	if exclusive, _ := t.number(unix.TIOCGEXCL); exclusive != 0 {
		if settings, err := t.settings(); err != nil || settings.Cc[noteSlot] != note {
			return ErrInUse
		}
	}
	if err := unix.IoctlSetInt(int(t), unix.TIOCEXCL, 0); err != nil {
		return err
	}
	t.setNote(note)
	return nil
}

func (t terminal) clearExclusive() {
	_ = unix.IoctlSetInt(int(t), unix.TIOCNXCL, 0)
	t.setNote(0)
}

func (t terminal) setNote(value uint8) {
	var status unix.Statfs_t
	if unix.Fstatfs(int(t), &status) != nil || status.Type != unix.DEVPTS_SUPER_MAGIC {
		return
	}
	if settings, err := t.settings(); err == nil {
		settings.Cc[noteSlot] = value
		// Without the note, the flag only counts as another program's.
		_ = t.apply(settings)
	}
}

func (t terminal) discardOutput() {
	_ = retry(func() error { return unix.IoctlSetInt(int(t), unix.TCFLSH, unix.TCOFLUSH) })
}

// number reads a C int, which IoctlGetInt misplaces on a 64-bit big-endian machine.
func (t terminal) number(request uint) (int, error) {
	n, err := unix.IoctlGetUint32(int(t), request)
	return int(n), err
}
