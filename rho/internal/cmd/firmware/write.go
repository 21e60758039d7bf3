package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"

	"github.com/rules-rho/rules_rho/rho/internal/tool/image"
)

// write makes one of a firmware's outputs.
func write(kind string, args []string) error {
	flags := flag.NewFlagSet(kind, flag.ExitOnError)
	label := flags.String("label", "firmware", "what errors call the firmware")
	maxFlash := flags.Uint64("max-flash", 0, "bytes of flash, or 0 for no limit")
	maxRAM := flags.Uint64("max-ram", 0, "bytes of RAM, or 0 for no limit")
	family := flags.Uint64("family", 0, "the family ID of a .uf2, or 0 for none")
	_ = flags.Parse(args)
	if flags.NArg() != 2 {
		return errors.New("give an ELF file and an output")
	}
	elf, err := os.ReadFile(flags.Arg(0))
	if err != nil {
		return err
	}
	firmware, err := image.Read(bytes.NewReader(elf))
	if err != nil {
		return fmt.Errorf("%s: %w", *label, err)
	}

	var output []byte
	switch kind {
	case "bin":
		output, err = firmware.Bin(*maxFlash)
	case "hex":
		output, err = firmware.Hex()
	case "uf2":
		output, err = firmware.UF2(uint32(*family))
	case "map":
		output = firmware.Map()
	case "report":
		output = firmware.Report()
	case "limits":
		err = firmware.CheckLimits(*maxFlash, *maxRAM)
	default:
		err = fmt.Errorf("there is no output called %q", kind)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", *label, err)
	}
	return os.WriteFile(flags.Arg(1), output, 0o666)
}
