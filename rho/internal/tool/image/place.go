package image

import "slices"

const (
	// sameMemory is how far apart two addresses can be and still be taken for one memory.
	sameMemory = 16 << 20
	// adjoining is the most that alignment leaves between neighbours.
	adjoining = 256
)

type span struct{ start, size uint64 }

// distance returns the gap between a span and the nearest of others, or sameMemory if that is less.
func (s span) distance(others []span) uint64 {
	nearest := uint64(sameMemory)
	for _, other := range others {
		start, end := max(s.start, other.start), min(s.start+s.size, other.start+other.size)
		nearest = min(nearest, start-min(start, end))
	}
	return nearest
}

// place decides which memory each section takes.
//
// An ELF file does not say where flash and RAM are, and a section's flags mislead: .init_array is
// writable in flash, and a function in RAM is not. So some sections serve as landmarks. What is
// copied at start-up goes from flash to RAM, the entry point is in flash, and .data and .bss are in
// RAM. Any other section is in the memory of the nearest landmark.
func (m *Image) place() {
	var flash, ram []span
	for _, s := range m.sections {
		switch {
		case s.load != s.run:
			flash, ram = append(flash, span{s.load, s.size}), append(ram, span{s.run, s.size})
		case slices.Contains([]string{".data", ".bss", ".sdata", ".sbss"}, s.name):
			ram = append(ram, span{s.run, s.size})
		case s.executable && m.entry-s.run < s.size:
			flash = append(flash, span{s.load, s.size})
		}
	}
	for _, s := range m.sections {
		here := span{s.run, s.size}
		toFlash, toRAM := here.distance(flash), here.distance(ram)
		switch {
		case s.contents != nil:
			// Being near is not enough, as an STM32's option bytes lie just below its RAM.
			s.inFlash, s.inRAM = true, toRAM < min(toFlash, adjoining) || slices.Contains(ram, here)
		case len(ram) > 0 && toFlash < toRAM:
			s.inFlash = true
		default:
			s.inRAM = true
		}
	}
}
