package image

import "fmt"

// maxPadding is the most that a .bin may hold between its sections, unless the flash is known to be larger.
const maxPadding = 4 << 20

// Bin returns the bytes from the lowest load address to the highest, with zeros in the gaps.
// flashSize is zero if it is not known.
func (m *Image) Bin(flashSize uint64) ([]byte, error) {
	sections, err := m.loaded()
	if err != nil || len(sections) == 0 {
		return nil, err
	}
	first, last := sections[0], sections[len(sections)-1]
	size := last.load + last.size - first.load

	var padding, widest uint64
	var before, after *section
	for i, s := range sections[1:] {
		gap := s.load - sections[i].load - sections[i].size
		padding += gap
		if gap > widest {
			widest, before, after = gap, sections[i], s
		}
	}
	if padding > maxPadding && size > flashSize {
		return nil, fmt.Errorf("a .bin would be %d bytes, of which %d are padding: %s is loaded at %#x, far from %s at %#x. "+
			"Set `formats = [\"hex\"]`, as a .hex or .uf2 has no padding. If the flash is really that large, give its size as `max_flash`",
			size, padding, after.name, after.load, before.name, before.load)
	}

	bin := make([]byte, size)
	for _, s := range sections {
		copy(bin[s.load-first.load:], s.contents)
	}
	return bin, nil
}
