package image_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testtext"
)

const board = `
.macro item section, flags, kind, name, size
.section \section, "\flags", %\kind
.globl \name
\name: .space \size
.size \name, \size
.endm
item .text, ax, progbits, reset, 100
item .text, ax, progbits, control_loop, 700
.globl same_loop
.set same_loop, control_loop
item .init_array, aw, init_array, constructors, 8
item .ramfunc, ax, progbits, fast, 1024
item .itcm, ax, progbits, faster, 32
item .table, a, progbits, sines, 256
item .data, aw, progbits, settings, 16
item .bss, aw, nobits, samples, 2000
item .ccm, aw, nobits, scratch, 400
item .uicr, aw, progbits, word, 4
item .first, ax, progbits, first, 40
item .second, ax, progbits, second, 60
`

const boardScript = `
MEMORY {
  ITCM : ORIGIN = 0, LENGTH = 16K
  FLASH : ORIGIN = 0x08000000, LENGTH = 1M
  CCM : ORIGIN = 0x10000000, LENGTH = 64K
  RAM : ORIGIN = 0x20000000, LENGTH = 64K
}
ENTRY(reset)
SECTIONS {
  .text : { *(.text) } > FLASH
  .init_array : { *(.init_array) } > FLASH
  .ramfunc : { *(.ramfunc) } > RAM AT > FLASH
  .itcm : { *(.itcm) } > ITCM AT > FLASH
  .table : { *(.table) } > RAM AT > FLASH
  .data : { *(.data) } > RAM AT > FLASH
  OVERLAY : { .first { *(.first) } .second { *(.second) } } > RAM AT > FLASH
  .bss (NOLOAD) : { *(.bss) } > RAM
  .stack (NOLOAD) : { . += 4096; } > RAM
  .ccm (NOLOAD) : { *(.ccm) } > CCM
  .storage 0x080FF000 (NOLOAD) : { . += 2048; } > FLASH
  .uicr 0x1FFFC000 : { *(.uicr) }
}`

func TestTheReportGoesByLoadAndRunAddresses(t *testing.T) {
	got := map[string]string{}
	for line := range strings.Lines(string(link(t, arm, board, boardScript).Report())) {
		cells := strings.Fields(line)
		got[cells[0]] = cells[1] + " " + cells[2]
	}
	want := map[string]string{
		"bytes": "flash RAM",
		".text": "800 0", ".init_array": "8 0", ".uicr": "4 0", ".storage": "2048 0",
		".ramfunc": "1024 1024", ".itcm": "32 32", ".table": "256 256", ".data": "16 16", ".first": "40 40", ".second": "60 60",
		".bss": "0 2000", ".stack": "0 4096", ".ccm": "0 400",
		"total": fmt.Sprint(flashUsed, ramUsed),
	}
	if diff := testtext.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

const (
	flashUsed = 800 + 8 + 4 + 2048 + 1024 + 32 + 256 + 16 + 40 + 60
	ramUsed   = 1024 + 32 + 256 + 16 + 60 + 2000 + 4096 + 400
)

func TestDataThatIsLoadedIntoRAMIsRAM(t *testing.T) {
	p := link(t, arm, ".text\n.space 8\n.data\n.space 4\n.bss\n.space 16",
		"SECTIONS { . = 0x20000000; .text : { *(.text) } .data : { *(.data) } .bss : { *(.bss) } }")
	if got := strings.Join(strings.Fields(string(p.Report())), " "); !strings.HasSuffix(got, ".data 4 4 .bss 0 16 total 12 20") {
		t.Errorf("got %s", got)
	}
}

func TestALimitNamesTheLargestSymbolsOfItsMemory(t *testing.T) {
	p := link(t, arm, board, boardScript)
	if err := p.CheckLimits(flashUsed, ramUsed); err != nil {
		t.Errorf("an exact fit: %v", err)
	}
	for _, c := range []struct {
		err  error
		want string
	}{
		{p.CheckLimits(flashUsed-1, 0), "4288 bytes of flash, which is 1 over max_flash = 4287. The largest symbols there: " +
			"2048 .storage (no symbol) 1024 .ramfunc fast 700 .text control_loop 256 .table sines 100 .text reset"},
		{p.CheckLimits(0, 7000), "7884 bytes of RAM, which is 884 over max_ram = 7000. The largest symbols there: " +
			"4096 .stack (no symbol) 2000 .bss samples 1024 .ramfunc fast 400 .ccm scratch"},
	} {
		if got := strings.Join(strings.Fields(fmt.Sprint(c.err)), " "); !strings.Contains(got, c.want) {
			t.Errorf("got %s\nwant %s", got, c.want)
		}
	}
	wantError(t, p.CheckLimits(1, 1), "max_flash", "max_ram")
}
