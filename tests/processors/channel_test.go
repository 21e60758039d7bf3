package processors_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestChannel(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	w.run(t, w.rho, "protocol", "runtime", "--out=.")
	w.generate(t, "--c-buffers=static", "--out=channel", "channel/node.rho")
	sources, _ := filepath.Glob(filepath.Join(w.dir, "src/c*.c"))
	sources = append(sources, "src/bus.c", "src/frame2.c", "channel/protocol.c", "channel/protocol_bus.c", "c/main.c")
	for name, p := range processors {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			flags := []string{"-Os", "-Ichannel", "-DTEST_CHANNEL"}
			// The others are as the host is, or run a channel in other tests.
			if testing.Short() && p != avr && name != "powerpc" {
				w.run(t, p.compile(false, slices.Concat(flags, sources, []string{"-fsyntax-only", "c/channel.c"})...)...)
				return
			}
			// Firmware in C++ must agree with the runtime on every struct.
			firmware := filepath.Join(t.TempDir(), "channel.o")
			w.run(t, p.compile(p.cpp != "", append(flags, "-c", "c/channel.c", "-o", firmware)...)...)
			if output := p.linkAndRun(t, w, slices.Concat(flags, sources, []string{firmware})...); !strings.Contains(output, "all answers are right") {
				t.Errorf("%.2000s", output)
			}
		})
	}
}
