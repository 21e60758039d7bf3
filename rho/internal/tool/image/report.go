package image

import (
	"cmp"
	"debug/elf"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A memory is flash or RAM, with the sections that take some of it.
type memory struct {
	name, attribute string
	sections        []*section
	used            uint64
}

func (m *Image) memories() (flash, ram memory) {
	flash, ram = memory{name: "flash", attribute: "max_flash"}, memory{name: "RAM", attribute: "max_ram"}
	for _, s := range m.sections {
		if s.inFlash {
			flash.sections = append(flash.sections, s)
			flash.used += s.size
		}
		if s.inRAM {
			ram.sections = append(ram.sections, s)
		}
	}
	// Overlays share their addresses, which count once.
	slices.SortStableFunc(ram.sections, func(a, b *section) int { return cmp.Compare(a.run, b.run) })
	var counted uint64
	for _, s := range ram.sections {
		if end := s.run + s.size; end > counted {
			ram.used += end - max(s.run, counted)
			counted = end
		}
	}
	return flash, ram
}

// Report returns a table of the flash and RAM that each section takes.
func (m *Image) Report() []byte {
	const row = "%-20s %8v %8v\n"
	text := fmt.Appendf(nil, row, "bytes", "flash", "RAM")
	for _, s := range m.sections {
		var flash, ram uint64
		if s.inFlash {
			flash = s.size
		}
		if s.inRAM {
			ram = s.size
		}
		text = fmt.Appendf(text, row, s.name, flash, ram)
	}
	flash, ram := m.memories()
	return fmt.Appendf(text, row, "total", flash.used, ram.used)
}

// CheckLimits returns an error that names the largest symbols of each memory that is over its limit. Zero is no limit.
func (m *Image) CheckLimits(maxFlash, maxRAM uint64) error {
	flash, ram := m.memories()
	return errors.Join(flash.check(maxFlash), ram.check(maxRAM))
}

func (m memory) check(limit uint64) error {
	if limit == 0 || m.used <= limit {
		return nil
	}
	type user struct {
		name, section string
		size          uint64
	}
	var users []user
	for _, s := range m.sections {
		rest := s.size
		for _, symbol := range s.distinctSymbols() {
			users = append(users, user{symbol.Name, s.name, symbol.Size})
			rest -= min(rest, symbol.Size)
		}
		// String literals and a reserved stack have no symbol, and may be the largest of all.
		if rest > 0 {
			users = append(users, user{"(no symbol)", s.name, rest})
		}
	}
	slices.SortStableFunc(users, func(a, b user) int { return cmp.Compare(b.size, a.size) })
	var text strings.Builder
	for _, u := range users[:min(len(users), 10)] {
		fmt.Fprintf(&text, "\n%10d  %-12s %s", u.size, u.section, u.name)
	}
	return fmt.Errorf("it takes %d bytes of %s, which is %d over %s = %d. The largest symbols there:%s",
		m.used, m.name, m.used-limit, m.attribute, limit, &text)
}

// distinctSymbols returns the symbols by address, with one name for each address.
func (s *section) distinctSymbols() []elf.Symbol {
	symbols := slices.SortedFunc(slices.Values(s.symbols), func(a, b elf.Symbol) int {
		return cmp.Or(cmp.Compare(a.Value, b.Value), cmp.Compare(b.Size, a.Size), cmp.Compare(a.Name, b.Name))
	})
	return slices.CompactFunc(symbols, func(a, b elf.Symbol) bool { return a.Value == b.Value })
}

// Map lists the sections and their symbols, in place of a map that the linker did not write.
func (m *Image) Map() []byte {
	text := []byte("The link did not use the feature generate_linkmap, so this map is from the ELF file and names no object files.\n")
	for _, s := range m.sections {
		text = fmt.Appendf(text, "\n0x%08x %8d %s, loaded at 0x%08x\n", s.run, s.size, s.name, s.load)
		for _, symbol := range s.distinctSymbols() {
			text = fmt.Appendf(text, "0x%08x %8d   %s\n", symbol.Value, symbol.Size, symbol.Name)
		}
	}
	return text
}
