// Firmware writes how much flash and RAM a firmware image takes.
//
//	firmware IMAGE.elf REPORT
package main

import (
	"debug/elf"
	"fmt"
	"os"
	"strings"
)

func main() {
	if len(os.Args) != 3 {
		fmt.Fprintln(os.Stderr, "usage: firmware IMAGE.elf REPORT")
		os.Exit(2)
	}
	if err := run(os.Args[1], os.Args[2]); err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n", os.Args[1], err)
		os.Exit(1)
	}
}

func run(imagePath, reportPath string) error {
	image, err := elf.Open(imagePath)
	if err != nil {
		return err
	}
	defer image.Close()
	return os.WriteFile(reportPath, []byte(report(image.Sections)), 0o666)
}

// report counts a section toward flash if the image holds its contents, and
// toward RAM if it is written to or reserved. Initialised data is both.
func report(sections []*elf.Section) string {
	var text strings.Builder
	row := func(name string, flash, ram any) { fmt.Fprintf(&text, "%-20s %8v %8v\n", name, flash, ram) }
	row("bytes", "flash", "RAM")
	var totalFlash, totalRAM uint64
	for _, section := range sections {
		if section.Flags&elf.SHF_ALLOC == 0 || section.Size == 0 {
			continue
		}
		var flash, ram uint64
		if section.Type != elf.SHT_NOBITS {
			flash = section.Size
		}
		if section.Type == elf.SHT_NOBITS || section.Flags&elf.SHF_WRITE != 0 {
			ram = section.Size
		}
		row(section.Name, flash, ram)
		totalFlash += flash
		totalRAM += ram
	}
	row("total", totalFlash, totalRAM)
	return text.String()
}
