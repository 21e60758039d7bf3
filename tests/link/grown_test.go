package link_test

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/tests/link/harness"
)

func TestBusCodeWithDefaultsRangesAndExtensions(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	for layout, bus := range map[string][]string{"packed": {"src/bus.c"}, "aligned": otherBus} {
		generated := w.generate(layout, "--c-layout", layout, "grown.rho")
		run(t, harness.Build(t, w.dir, "gcc", slices.Concat([]string{"grown_test.c", "-I" + layout}, generated, bus, harness.Sanitize)...))
	}
}

func TestAnOldNodeNeedsRoomForAGrownRequest(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	testenv.WriteFiles(t, w.dir, map[string]string{"old.rho": "namespace grown.v1\nrpc Set @id(0x20) { request { level: u8 } }"})
	sources := slices.Concat([]string{"old_node_test.c", "-Iold"}, w.generate("old", "old.rho"), runtimeSources)
	for _, spare := range []string{"-DSPARE=0", "-DSPARE=10"} {
		run(t, harness.Build(t, w.dir, "gcc", append(sources, spare)...))
	}
}

// The image is compared with that of the same schema with no ranges.
func TestFirmwareThatNeverValidatesCarriesNoCodeForIt(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	ranged, err := testdata.ReadFile("testdata/grown.rho")
	if err != nil {
		t.Fatal(err)
	}
	testenv.WriteFiles(t, w.dir, map[string]string{"plain.rho": regexp.MustCompile(`@range\(.*\)`).ReplaceAllString(string(ranged), "")})
	sources := map[string][]string{"grown": w.generate("grown", "grown.rho"), "plain": w.generate("plain", "plain.rho")}
	image := func(schema, more string) []byte {
		testenv.WriteFiles(t, w.dir, map[string]string{"main.c": `#include "protocol_bus.h"
			Status status;
			static void hear(const Status *heard, void *user) { Status_init(user); Status_publish(heard); }
			int main(void) { return Status_subscribe(hear, &status)` + more + "; }\n"})
		testenv.Run(t, w.dir, "arm-none-eabi-gcc", slices.Concat(strings.Fields(smallFirmware),
			[]string{"-mcpu=cortex-m0", "-Wl,-e,main", "-I" + schema, "main.c", "src/bus.c"}, sources[schema])...)
		testenv.Run(t, w.dir, "arm-none-eabi-objcopy", "-Obinary", "-j.text", "-j.rodata", "a.out", "flash")
		flash, err := os.ReadFile(filepath.Join(w.dir, "flash"))
		if err != nil {
			t.Fatal(err)
		}
		return flash
	}
	plain, never := image("plain", ""), image("grown", "")
	validating, naming := image("grown", " + Status_validate(&status)"), image("grown", " + !Status_invalid_field(&status)")
	t.Logf("flash: %d bytes with no ranges, %d never validating, %d validating, %d naming the field", len(plain), len(never), len(validating), len(naming))
	if len(never) != len(plain) || len(validating) <= len(never) {
		t.Error("want only the images that validate to be larger")
	}
	if name := []byte("duty"); bytes.Contains(validating, name) || !bytes.Contains(naming, name) {
		t.Error("want the names of fields only where Status_invalid_field is called")
	}
}

func TestCDecoderFuzzTargetWithExtensions(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	full := []byte{1, 1, 2, 0, 1, 50, 0, 1, 100, 0, 1, 0, 0, 0, 0xF4, 1, 0, 1, 'h', 'i', 90, 0, 1, 1, 7, 0, 'x', 'y', 'z', 0xEE}
	var seeds [][]byte
	for at := range full {
		seeds = append(seeds, full[:at+1])
		for _, value := range []byte{0, 2, 0xFF} {
			seeds = append(seeds, slices.Concat(full[:at], []byte{value}, full[at+1:]))
		}
	}
	codec := filepath.Join(w.dir, w.generate("grown", "grown.rho")[0])
	testenv.FuzzC(t, seeds, "-I"+filepath.Dir(codec), filepath.Join(w.dir, "fuzz_grown.c"), codec)
}
