package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/tool/console"
)

func (a *app) consoleCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "console [ADDRESS | FILE.pcapng]",
		Short: "See a link in the browser: live fields, plots, calls and traffic",
		Long: "Console serves a page on loopback, prints its address and opens it. It runs until Ctrl-C, and waits for a node that is away.\n" +
			"A channel's node or a capture needs no --schema. With no ADDRESS, the page offers the serial ports.\n" + addressHelp,
		Example: "  rho protocol console /dev/ttyACM0@115200",
		Args:    takes(0, 1, "give one ADDRESS or capture, or none to choose a serial port"),
	}
	source, ids, port, flags := optionalSchemaFlag(command), idFlag(command), newPortFlags(command), command.Flags()
	options := console.Options{Ports: console.SerialPorts}
	timeout := timeoutFlag(command, "how long a call may take, unless it is a transfer")
	var format string
	frameFormatFlag(command, &format)
	flags.StringVar(&options.Listen, "listen", "", "the loopback `HOST:PORT` of the page (default 127.0.0.1:7460, or a free port)")
	flags.BoolVar(&options.ReadOnly, "read-only", false, "refuse to call the node, or send it events")
	flags.StringVar(&options.RecordDir, "record-dir", ".", "the folder `DIR` for recordings that the page starts")
	cobra.CheckErr(command.MarkFlagDirname("record-dir"))
	ports := flags.String("ports", "", "with no ADDRESS, offer the devices that match `PATTERN`, as in '/dev/robot-*'")
	noOpen := flags.Bool("no-open", false, "only print the page's address")
	command.RunE = a.run(func(command *cobra.Command, args []string) (err error) {
		address := append(args, "")[0]
		if options.Timeout, err = timeout(); err != nil {
			return err
		}
		if options.Peer, err = port.peer(address); err != nil {
			return err
		}
		options.Peer.FrameFormat = frameFormats[format]
		if err := ids.needSchema(source); err != nil {
			return err
		}
		given, err := a.givenSchema(source)
		if err != nil {
			return err
		}
		if options.Schema, err = ids.captured(given); err != nil {
			return err
		}
		if *ports != "" && address != "" {
			return usagef("--ports is what the page offers when there is no ADDRESS")
		} else if *ports != "" {
			options.Ports = func() []console.Port { return console.PortsMatching(*ports) }
		}
		ctx := interruptible(command)
		server, err := console.Open(ctx, options)
		if errors.Is(err, console.ErrNotLoopback) {
			return usagef("--listen %w", err)
		} else if err != nil {
			return err
		}
		if address == "" {
			printPorts(command, options.Ports())
		}
		// The address stands alone on standard output, for a script to read.
		fmt.Fprintln(command.OutOrStdout(), server.URL())
		command.PrintErrln("The console is at this address until Ctrl-C.")
		if !*noOpen {
			go openBrowser(command, server.URL())
		}
		return server.Serve(ctx)
	})
	return command
}

func printPorts(command *cobra.Command, ports []console.Port) {
	if len(ports) == 0 {
		command.PrintErrln("There is no serial port yet. Plug in a board, and choose it on the page.")
		return
	}
	command.PrintErrln("Choose a serial port on the page:")
	for _, port := range ports {
		command.PrintErrln(diag.Printable(fmt.Sprintf("  %-16s %s", port.Device, port.Description)))
	}
}

func openBrowser(command *cobra.Command, url string) {
	opener := exec.Command("xdg-open", url)
	switch browser := os.Getenv("BROWSER"); {
	case browser != "":
		opener = exec.Command(browser, url)
	case runtime.GOOS == "darwin":
		opener = exec.Command("open", url)
	case runtime.GOOS == "windows":
		opener = exec.Command("rundll32", "url.dll,FileProtocolHandler", url)
	}
	if err := opener.Run(); err != nil {
		command.PrintErrf("No browser could be opened (%v), so open the address yourself.\n", err)
	}
}
