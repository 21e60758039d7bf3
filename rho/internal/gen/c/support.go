package c

import (
	"embed"

	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/emit"
	"github.com/rules-rho/rules_rho/rho/runtime"
)

//go:embed support/*.h
var supportFiles embed.FS

// helpers lists the support files of protocol.c, each of which defines the
// function rho_NAME. Only those that are called are printed, as compilers warn of the rest.
var helpers = []string{"copy", "copy_for_far", "copy_for_long", "zeros_for_bytes", "copy_items", "swap", "copy_bools", "copy_text", "clear_slots", "u16", "u32"}

func supportText(name string) []byte {
	text, err := supportFiles.ReadFile("support/" + name + ".h")
	if err != nil {
		panic(err)
	}
	return text
}

func printSupport(out *emit.Printer, name string) {
	out.Raw(supportText(name))
	out.Blank()
}

// printRuntimeHeader copies a header of the runtime, since bus code needs only a bus.
func printRuntimeHeader(out *emit.Printer, name string) {
	text, err := runtime.Sources.ReadFile("include/rho/" + name + ".h")
	if err != nil {
		panic(err)
	}
	out.Raw(text)
	out.Blank()
}
