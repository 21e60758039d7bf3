// Firmware is the one program behind the rules of rho/mcu. It needs only the standard library.
//
//	firmware bin|hex|uf2|map|report|limits [FLAGS] ELF OUTPUT
//	firmware run|test ELF [FLAGS] [--] [EMULATOR'S ARGUMENTS]
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
)

func main() {
	if len(os.Args) < 3 {
		fmt.Fprintln(os.Stderr, "usage: firmware bin|hex|uf2|map|report|limits|run|test ARGUMENTS")
		os.Exit(2)
	}
	var err error
	switch job, args := os.Args[1], os.Args[2:]; job {
	case "run":
		err = run(args[0], args[1:])
	case "test":
		err = test(args[0], args[1:])
	default:
		err = write(job, args)
	}
	if err == nil {
		return
	}
	fmt.Fprintln(os.Stderr, err)
	// The emulator's status is the firmware's.
	if exit := new(exec.ExitError); errors.As(err, &exit) && exit.ExitCode() > 0 {
		os.Exit(exit.ExitCode())
	}
	os.Exit(1)
}
