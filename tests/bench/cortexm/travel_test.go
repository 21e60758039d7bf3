package cortexm_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/rho/link"
)

// A journey is the instructions that a message takes through an image, and the bytes of that image.
type journey struct{ send, receive, flash, ram int }

func TestAMessageThroughACortexM0(t *testing.T) {
	rho := testenv.Program(t, "rho/cmd/rho")
	dir := generateC(t, rho, absolute(t, "testdata/travel.rho"))
	testenv.Run(t, dir, rho, "protocol", "runtime", "--out", ".")
	for name, c := range map[string]struct {
		flags  string
		budget journey
	}{
		"link":                   {"-DLINK", journey{1000, 1300, 2445, 400}},
		"link, wrapped":          {"-DLINK -DWRAPPED", journey{1000, 1400, 2500, 400}},
		"link, zeros":            {"-DLINK -DZEROS", journey{1000, 1550, 2445, 400}},
		"link, fed each byte":    {"-DLINK -DFEED_EACH_BYTE", journey{1000, 3100, 2500, 400}},
		"link, polled each byte": {"-DLINK -DPOLL_EACH_BYTE", journey{1000, 6000, 2500, 400}},
		"channel":                {"", journey{1250, 1600, 4600, 1024}},
		"channel, large table":   {"-DRHO_CRC32_LARGE_TABLE", journey{1100, 1400, 5600, 1024}},
		"channel, a send queue":  {"-DQUEUED", journey{1900, 1650, 6000, 1280}},
	} {
		if testing.Short() && (name == "channel, large table" || strings.HasPrefix(name, "link, ")) {
			continue
		}
		t.Run(name, func(t *testing.T) {
			got := travel(t, dir, strings.Fields(c.flags))
			t.Logf("%+v", got)
			if got.send > c.budget.send || got.receive > c.budget.receive || got.flash > c.budget.flash || got.ram > c.budget.ram {
				t.Errorf("the budget is %+v", c.budget)
			}
		})
	}
}

func travel(t *testing.T, dir string, flags []string) journey {
	hello, err := link.AppendFrame2(nil, link.Frame{Payload: []byte{1, 1, 1, 1, 1, 1}}, 0)
	if err != nil {
		t.Fatal(err)
	}
	runtime, _ := filepath.Glob(filepath.Join(dir, "src/*.c"))
	if slices.Contains(flags, "-DLINK") {
		runtime = []string{filepath.Join(dir, "src/bus.c"), filepath.Join(dir, "src/frame.c"), filepath.Join(dir, "src/link.c")}
	}
	m0 := processors[0]
	trace := m0.run(t, dir, slices.Concat(m0.compile(dir, "-fhosted"), runtime, flags, []string{
		"-I" + filepath.Join(dir, "include"), filepath.Join(dir, "protocol_bus.c"), "testdata/travel.c",
		"-DRHO_BUS_MAX_SUBSCRIPTIONS=8", "-DRHO_CHANNEL_NO_DESCRIPTION", "-DHELLO=" + strings.ReplaceAll(fmt.Sprintf("% #x", hello), " ", ","),
	}))
	sending := from(t, trace, "travel_v1_Attitude_publish")
	written, returned := slices.Index(sending, "write_uart"), slices.Index(sending, "measure")
	// With a queue a publish never reaches the line, so nothing in its time can depend on that.
	if queued := slices.Contains(flags, "-DQUEUED"); queued != (returned < written) {
		t.Errorf("a publish returns after %d instructions, and its frame is written after %d", returned, written)
	}
	sending = sending[:min(written, returned)]
	receiving := from(t, trace, "receive")
	receiving = receiving[:len(receiving)-len(from(t, from(t, receiving, "listener"), "rho_receive_for_Attitude"))]
	_, row, _ := strings.Cut(testenv.Run(t, dir, "arm-none-eabi-size", "measure.elf"), "\n")
	var text, data, bss int
	if _, err := fmt.Sscan(row, &text, &data, &bss); err != nil {
		t.Fatal(err)
	}
	return journey{len(sending), len(receiving), text + data, data + bss}
}

// from returns a trace from the first instruction of a function.
func from(t *testing.T, trace []string, function string) []string {
	t.Helper()
	first := slices.Index(trace, function)
	if first < 0 {
		t.Fatalf("%s never ran", function)
	}
	return trace[first:]
}
