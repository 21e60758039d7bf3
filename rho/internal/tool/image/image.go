// Package image reads a firmware's ELF file, measures it, and writes it in the formats that flashing tools take.
package image

import (
	"cmp"
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
)

// An Image is what an ELF file puts in a device's memory.
type Image struct {
	entry    uint64
	sections []*section
}

type section struct {
	name string
	// load is where the image holds the section, and run is where the program uses it.
	load, run, size uint64
	// contents is nil for a section that only reserves memory.
	contents       []byte
	executable     bool
	inFlash, inRAM bool
	symbols        []elf.Symbol
}

// Read reads a linked ELF file.
func Read(r io.ReaderAt) (*Image, error) {
	file, err := elf.NewFile(r)
	if err != nil {
		return nil, fmt.Errorf("this is no ELF file: %w", err)
	}
	image := &Image{entry: file.Entry}
	byIndex := map[elf.SectionIndex]*section{}
	for i, header := range file.Sections {
		if header.Flags&elf.SHF_ALLOC == 0 || header.Size == 0 {
			continue
		}
		s := &section{
			name: printable(header.Name), load: header.Addr, run: header.Addr, size: header.Size,
			executable: header.Flags&elf.SHF_EXECINSTR != 0,
		}
		if header.Type != elf.SHT_NOBITS {
			s.load = loadAddress(file, header)
			if s.contents, err = header.Data(); err != nil {
				return nil, fmt.Errorf("section %s: %w", s.name, err)
			}
		}
		if max(s.load, s.run)+s.size < s.size {
			return nil, fmt.Errorf("section %s runs past the last address", s.name)
		}
		image.sections = append(image.sections, s)
		byIndex[elf.SectionIndex(i)] = s
	}
	symbols, err := file.Symbols()
	if err != nil && !errors.Is(err, elf.ErrNoSymbols) {
		return nil, err
	}
	for _, symbol := range symbols {
		if s := byIndex[symbol.Section]; s != nil && symbol.Size > 0 {
			symbol.Name = printable(symbol.Name)
			s.symbols = append(s.symbols, symbol)
		}
	}
	image.place()
	return image, nil
}

// loadAddress takes a section's physical address from the segment that holds it.
func loadAddress(file *elf.File, header *elf.Section) uint64 {
	for _, segment := range file.Progs {
		if segment.Type == elf.PT_LOAD && header.Offset >= segment.Off && header.Offset-segment.Off < segment.Filesz {
			return segment.Paddr + header.Offset - segment.Off
		}
	}
	return header.Addr
}

// loaded returns the sections that have contents, by load address.
func (m *Image) loaded() ([]*section, error) {
	sections := slices.DeleteFunc(slices.Clone(m.sections), func(s *section) bool { return s.contents == nil })
	slices.SortStableFunc(sections, func(a, b *section) int { return cmp.Compare(a.load, b.load) })
	for i := 1; i < len(sections); i++ {
		if a, b := sections[i-1], sections[i]; a.load+a.size > b.load {
			return nil, fmt.Errorf("%s and %s are both loaded at %#x; part them in the linker script", a.name, b.name, b.load)
		}
	}
	return sections, nil
}

// loaded32 is loaded for a format whose addresses have 32 bits.
func (m *Image) loaded32(format string) ([]*section, error) {
	sections, err := m.loaded()
	for _, s := range sections {
		if s.load+s.size > 1<<32 {
			return nil, fmt.Errorf("%s is loaded at %#x, and the addresses of a .%s have 32 bits; take %[3]q out of `formats`", s.name, s.load, format)
		}
	}
	return sections, err
}

// printable escapes what a terminal would obey.
func printable(name string) string {
	quoted := strconv.Quote(name)
	return quoted[1 : len(quoted)-1]
}
