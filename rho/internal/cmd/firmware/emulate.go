package main

import (
	"context"
	"flag"
	"os"
	"os/signal"
	"syscall"

	"github.com/rules-rho/rules_rho/rho/internal/tool/emulate"
)

// boardFlags declares the flags that run and test share.
func boardFlags(elf string) (*flag.FlagSet, *emulate.Board) {
	flags, board := flag.NewFlagSet(elf, flag.ExitOnError), &emulate.Board{ELF: elf}
	flags.StringVar(&board.Machine, "machine", "", "QEMU's name for the board")
	flags.StringVar(&board.Emulator, "emulator", "", "a program in place of QEMU; arguments after -- go to it")
	return flags, board
}

func run(elf string, args []string) error {
	flags, board := boardFlags(elf)
	uart := flags.String("uart", "tcp://127.0.0.1:0", "where the UART listens: a port on loopback, or unix://PATH")
	_ = flags.Parse(args)
	board.Args = flags.Args()
	ctx, stop := untilSignal()
	defer stop()
	return board.Serve(ctx, *uart, os.Stdout)
}

func test(elf string, args []string) error {
	flags, board := boardFlags(elf)
	exits := flags.Bool("exits", true, "whether the firmware must exit")
	var texts []string
	flags.Func("shows", "the next text that the UART must show", func(text string) error {
		texts = append(texts, text)
		return nil
	})
	_ = flags.Parse(args)
	board.Args = flags.Args()
	ctx, stop := untilSignal()
	defer stop()
	return board.Test(ctx, texts, *exits, os.Stdin, os.Stdout)
}

func untilSignal() (context.Context, context.CancelFunc) {
	return signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}
