package protocol

import (
	"os"
	"testing"

	"github.com/rules-rho/rules_rho/tests/internal/rhotogo"
)

func TestGo(t *testing.T) {
	reading := Reading{Samples: [Samples]uint8{7, 8, 9}}
	if got, err := reading.MarshalBinary(); err != nil || string(got) != "\x01\x07\x08\x09" {
		t.Errorf("got %x, %v", got, err)
	}
}

// Move has types of two other namespaces, which the one Rho module must hold too.
func TestRho(t *testing.T) {
	module, err := os.ReadFile("bare_rho/protocol.rho")
	if err != nil {
		t.Fatal(err)
	}
	got := rhotogo.Run(t, map[string]string{"protocol.rho": string(module)}, "protocol.rho", `package main
import "fmt"
func main() { fmt.Printf("%x", R_move_marshal(R_Move{R_by: R_Vector{R_x: -2, R_axis: R_AXIS_Y}})) }
`)
	if want := "03" + "01" + "02000000000000" + "02feff02000000"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestSchemaInDataBringsWhatItIncludes(t *testing.T) {
	if _, err := os.Stat("../a/a.rho"); err != nil {
		t.Error(err)
	}
}
