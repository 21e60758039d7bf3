package image_test

import (
	"bytes"
	"encoding/binary"
	"testing"
)

// readUF2 returns what a bootloader of a family would write, by address. It follows the
// specification at github.com/microsoft/uf2, and shares nothing with the writer.
func readUF2(t *testing.T, file []byte, family uint32) map[uint64]byte {
	t.Helper()
	blocks := make([]struct {
		Text                                               [4]byte
		Magic, Flags, Address, Used, Number, Total, Family uint32
		Data                                               [476]byte
		FinalMagic                                         uint32
	}, len(file)/512)
	if err := binary.Read(bytes.NewReader(file), binary.LittleEndian, blocks); err != nil || len(file)%512 != 0 {
		t.Fatalf("%d bytes are not whole blocks: %v", len(file), err)
	}
	memory := map[uint64]byte{}
	for i, b := range blocks {
		switch {
		case string(b.Text[:]) != "UF2\n" || b.Magic != 0x9E5D5157 || b.FinalMagic != 0x0AB16F30:
			t.Fatalf("block %d has a wrong magic number", i)
		case int(b.Number) != i || int(b.Total) != len(blocks):
			t.Fatalf("block %d of %d says %d of %d", i, len(blocks), b.Number, b.Total)
		case b.Family != family || b.Flags&^0x2000 != 0 || (b.Flags != 0) != (family != 0):
			t.Fatalf("block %d has flags %#x and family %#x", i, b.Flags, b.Family)
		case b.Used != 256 || b.Address%256 != 0:
			t.Fatalf("block %d has %d bytes at %#x, and only a whole page of 256 suits every chip", i, b.Used, b.Address)
		case len(bytes.Trim(b.Data[b.Used:], "\x00")) > 0:
			t.Fatalf("block %d is not padded with zeros", i)
		}
		for offset, value := range b.Data[:b.Used] {
			address := uint64(b.Address) + uint64(offset)
			if _, written := memory[address]; written {
				t.Fatalf("block %d writes %#x again", i, address)
			}
			memory[address] = value
		}
	}
	return memory
}

func TestUF2FollowsItsSpecification(t *testing.T) {
	for seed, start := range starts {
		p, want := scattered(t, arm, uint64(seed), start)
		family := []uint32{0, 0xe48bff56}[seed%2]
		file, err := p.UF2(family)
		if err != nil {
			t.Fatal(err)
		}
		got, pages := readUF2(t, file, family), map[uint64]bool{}
		for address, value := range want {
			if written, ok := got[address]; !ok || written != value {
				t.Fatalf("from %#x: %#x holds %#x, want %#x", start, address, written, value)
			}
			pages[address/256] = true
		}
		for address, value := range got {
			if _, ours := want[address]; !ours && (value != 0xFF || !pages[address/256]) {
				t.Fatalf("from %#x: it writes %#x at %#x, outside the program", start, value, address)
			}
		}
	}
}
