package image

import "encoding/binary"

const (
	uf2MagicStart0 = 0x0A324655
	uf2MagicStart1 = 0x9E5D5157
	uf2MagicEnd    = 0x0AB16F30
	uf2HasFamily   = 0x2000
	uf2DataSize    = 476
	// Every bootloader takes aligned pages of this size.
	uf2PageSize = 256
)

// UF2 returns the image in the USB Flashing Format. A family of zero is left out.
func (m *Image) UF2(family uint32) ([]byte, error) {
	sections, err := m.loaded32("uf2")
	if err != nil {
		return nil, err
	}
	type page struct {
		address uint64
		data    [uf2DataSize]byte
	}
	var pages []page
	for _, s := range sections {
		for address, rest := s.load, s.contents; len(rest) > 0; {
			offset := address % uf2PageSize
			if len(pages) == 0 || pages[len(pages)-1].address != address-offset {
				// The rest of a page is left as erased flash, so as not to program the words beside a configuration word.
				erased := page{address: address - offset}
				for i := range uf2PageSize {
					erased.data[i] = 0xFF
				}
				pages = append(pages, erased)
			}
			size := copy(pages[len(pages)-1].data[offset:uf2PageSize], rest)
			address, rest = address+uint64(size), rest[size:]
		}
	}

	var flags uint32
	if family != 0 {
		flags = uf2HasFamily
	}
	var file []byte
	for i, p := range pages {
		for _, word := range []uint32{uf2MagicStart0, uf2MagicStart1, flags, uint32(p.address), uf2PageSize, uint32(i), uint32(len(pages)), family} {
			file = binary.LittleEndian.AppendUint32(file, word)
		}
		file = binary.LittleEndian.AppendUint32(append(file, p.data[:]...), uf2MagicEnd)
	}
	return file, nil
}
