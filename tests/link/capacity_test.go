package link_test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/tests/link/harness"
)

func TestALinkOnAFullBusCountsWhatItMisses(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	run(t, harness.Build(t, w.dir, "gcc", slices.Concat([]string{"full_bus_test.c", "-Ibus"}, w.generate("bus", "bus.rho"), runtimeSources, harness.Sanitize)...))
}

// capacityMain starts a link with the table IDS, over the headers that come before it.
const capacityMain = `
#ifdef NO_LINK
int main(void) { return RHO_LINK_IDS->id == 0; }
#else
#include "rho/link.h"
static bool discard(const uint8_t *bytes, size_t size, void *user) { return bytes || size || user; }
static uint8_t queue[8], rx[32], tx[32];
__attribute__((unused)) static const rho_link_id few[] = {{1, 0, NULL}};
static const rho_link_config config = {IDS, discard, NULL, queue, sizeof queue, rx, sizeof rx, tx, sizeof tx, NULL};
static rho_link uart;
int main(void) { return rho_link_init(&uart, &config) != ROBOHUB_OK; }
#endif
`

func TestTheBuildFailsWhereALinksIDsCannotFit(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	rpcs := ""
	for i := range 31 {
		rpcs += fmt.Sprintf("rpc Step%d {}\n", i)
	}
	// The two versions share their 62 ids. With one more, and that of failures, the bus is exactly full.
	schemas := map[string]string{
		"v1":    "namespace arm.v1\n" + rpcs,
		"v2":    "namespace arm.v2\n" + rpcs,
		"fills": "namespace lamp.v1\nenum MessageId { ON = 7  OFF = 7 }\nmessage On {}\nmessage Off { why: u8 }",
		"over":  "namespace horn.v1\nenum MessageId { HONK = 8 }\nmessage Honk {}",
	}
	for name, text := range schemas {
		testenv.WriteFiles(t, w.dir, map[string]string{name + ".rho": text})
		w.generate(name, "--c-prefix", name, name+".rho")
	}
	usersBus, err := testdata.ReadFile("testdata/ownbus/bus.c")
	if err != nil {
		t.Fatal(err)
	}
	const fitting = "#include \"v1/protocol_bus.h\"\n#include \"v2/protocol_bus.h\"\n#include \"fills/protocol_bus.h\"\n"
	testenv.WriteFiles(t, w.dir, map[string]string{
		"fits.c":      fitting + capacityMain,
		"over.c":      "#include \"over/protocol_bus.h\"\n" + fitting + capacityMain,
		"small.c":     "#include \"v1/protocol_bus.h\"\n" + capacityMain,
		"large_bus.c": "#define RHO_BUS_MAX_SUBSCRIPTIONS (64 + 1u)\n#include \"src/bus.c\"\n",
		// A user's bus over our headers.
		"api_bus.c": strings.NewReplacer("other_callback *", "robohub_event_handler ", "\nint ", "\nrh_size ", "int found", "rh_size found").Replace(string(usersBus)),
	})

	const all, arm = " -DIDS=RHO_LINK_IDS ", "arm-none-eabi-gcc -mcpu=cortex-m0 -Os -flto -Wl,--gc-sections --specs=nosys.specs"
	for command, refused := range map[string]bool{
		"gcc" + all + "fits.c src/bus.c":                                 false,
		"clang" + all + "fits.c src/bus.c":                               false,
		"gcc" + all + "over.c src/bus.c":                                 true,
		"clang -O1" + all + "over.c src/bus.c":                           true,
		arm + all + "over.c src/bus.c":                                   true,
		"gcc -DRHO_BUS_MAX_SUBSCRIPTIONS=62" + all + "small.c src/bus.c": true,
		"gcc -DRHO_BUS_MAX_SUBSCRIPTIONS=65" + all + "over.c src/bus.c":  false,
		"gcc" + all + "over.c large_bus.c":                               false,
		"gcc" + all + "over.c api_bus.c":                                 false,
		"gcc -DIDS=few over.c src/bus.c":                                 false,
		"clang -DIDS=few over.c src/bus.c":                               false,
		"gcc -DNO_LINK over.c src/bus.c":                                 false,
	} {
		words := strings.Fields(command)
		cmd := exec.CommandContext(t.Context(), testenv.Tool(t, words[0]), slices.Concat(words[1:], linkSources, []string{"-std=c99", "-Iinclude"}, testenv.StrictC())...)
		cmd.Dir = w.dir
		output, err := cmd.CombinedOutput()
		switch {
		case (err != nil) != refused, refused && !strings.Contains(string(output), "raise_RHO_BUS_MAX_SUBSCRIPTIONS"):
			t.Errorf("%s: %v\n%s", command, err, output)
		case !refused:
			run(t, filepath.Join(w.dir, "a.out"))
		}
	}
}
