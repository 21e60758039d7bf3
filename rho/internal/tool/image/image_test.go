package image_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/rho/internal/tool/image"
)

// A program is assembled and linked by the real binutils.
type program struct {
	*image.Image
	dir, tools string
}

const (
	arm   = "arm-none-eabi-"
	riscv = "riscv64-unknown-elf-"
)

func link(t testing.TB, tools, source, script string) program {
	t.Helper()
	p := program{dir: t.TempDir(), tools: tools}
	testenv.WriteFiles(t, p.dir, map[string]string{"a.s": source + "\n", "a.ld": script})
	testenv.Run(t, p.dir, tools+"as", "a.s", "-o", "a.o")
	testenv.Run(t, p.dir, tools+"ld", "-Ta.ld", "a.o", "-o", "a.elf")
	var err error
	if p.Image, err = image.Read(bytes.NewReader(p.read(t, "a.elf"))); err != nil {
		t.Fatal(err)
	}
	return p
}

func (p program) read(t testing.TB, name string) []byte {
	t.Helper()
	contents, err := os.ReadFile(filepath.Join(p.dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return contents
}

func (p program) objcopy(t testing.TB, format string) []byte {
	t.Helper()
	testenv.Run(t, p.dir, p.tools+"objcopy", "-O", format, "a.elf", "a.out")
	return p.read(t, "a.out")
}

// scattered links sections of random sizes and gaps from an address on, some of which run elsewhere.
// It also returns the byte at each load address.
func scattered(t testing.TB, tools string, seed, address uint64) (program, map[uint64]byte) {
	random := rand.New(rand.NewPCG(seed, address))
	var source, script strings.Builder
	fmt.Fprintf(&script, "entry = %d; ENTRY(entry) SECTIONS {\n", address+seed%2*0x41)
	memory := map[uint64]byte{}
	for i := range uint64(6) {
		run := []uint64{address, 0x60000000 + i<<12}[random.IntN(2)]
		fmt.Fprintf(&script, ".s%d %d : AT(%d) { *(.s%[1]d) }\n", i, run, address)
		fmt.Fprintf(&source, ".section .s%d, \"a\"\n", i)
		for range 1 + random.IntN(600) {
			memory[address] = byte(random.Uint32())
			fmt.Fprintf(&source, ".byte %d\n", memory[address])
			address++
		}
		address += []uint64{0, 3, 300, 70000}[random.IntN(4)]
	}
	return link(t, tools, source.String()+".bss\n.space 64", script.String()+".bss 0x70000000 : { *(.bss) } }"), memory
}

// starts lie at and just below the places where Intel HEX changes its base.
var starts = []uint64{0, 0xFFF5, 0xEFF00, 0xFFFF9, 0x08000000, 0x1000FFFD, 0x80000000}

func TestBinAndHexAreThoseOfObjcopy(t *testing.T) {
	for _, tools := range []string{arm, riscv} {
		for seed, start := range starts {
			p, _ := scattered(t, tools, uint64(seed), start)
			if got, err := p.Bin(0); err != nil || !bytes.Equal(got, p.objcopy(t, "binary")) {
				t.Errorf("%s from %#x: the .bin differs: %v", tools, start, err)
			}
			got, err := p.Hex()
			if want := p.objcopy(t, "ihex"); err != nil || !bytes.Equal(got, want) {
				t.Errorf("%s from %#x: got %v and\n%s\nwant\n%s", tools, start, err, got, want)
			}
		}
	}
}

func wantError(t *testing.T, err error, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func withWordAt(t *testing.T, tools string, text, word uint64) program {
	return link(t, tools, ".text\n.word 1\n.section .config, \"a\"\n.word 2",
		fmt.Sprintf("SECTIONS { .text %d : { *(.text) } .config %d : { *(.config) } }", text, word))
}

func TestABinOfMostlyPaddingIsRefused(t *testing.T) {
	if testenv.RanCapped(t) {
		return
	}
	// The configuration words of an nRF52, a SAM D21 and an STM32F4, and one below the code.
	for _, at := range [][2]uint64{{0, 0x10001014}, {0, 0x804000}, {0x08000000, 0x1FFFC000}, {0x60000000, 0x400}} {
		p := withWordAt(t, arm, at[0], at[1])
		_, err := p.Bin(0)
		wantError(t, err, ".config", fmt.Sprintf("%#x", at[1]), "`formats")
		if got, err := p.Hex(); err != nil || !bytes.Equal(got, p.objcopy(t, "ihex")) {
			t.Errorf("the .hex for %#x differs: %v", at, err)
		}
	}
}

func TestABinMayFillTheFlash(t *testing.T) {
	for _, c := range []struct{ word, flashSize uint64 }{{2<<20 - 4, 0}, {8<<20 - 4, 8 << 20}} {
		if bin, err := withWordAt(t, arm, 0, c.word).Bin(c.flashSize); err != nil || uint64(len(bin)) != c.word+4 {
			t.Errorf("%+v: got %d bytes and %v", c, len(bin), err)
		}
	}
}

func TestAddressesOver32BitsAreRefused(t *testing.T) {
	p := withWordAt(t, riscv, 0, 1<<32)
	_, err := p.Hex()
	wantError(t, err, ".config", "0x100000000", `"hex"`)
	_, err = p.UF2(0)
	wantError(t, err, ".config", "0x100000000", `"uf2"`)
}

func FuzzRead(f *testing.F) {
	f.Add(link(f, arm, board, boardScript).read(f, "a.elf"))
	f.Add([]byte("\x7fELF"))
	f.Fuzz(func(t *testing.T, file []byte) {
		firmware, err := image.Read(bytes.NewReader(file))
		if err != nil {
			return
		}
		_, _, _ = firmware.Report(), firmware.Map(), firmware.CheckLimits(1, 1)
		_, _ = firmware.Hex()
		_, _ = firmware.Bin(0)
		if uf2, err := firmware.UF2(1); err == nil {
			readUF2(t, uf2, 1)
		}
	})
}
