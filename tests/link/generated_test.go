package link_test

import (
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/tests/link/harness"
)

func TestGeneratedBusCode(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	for layout, bus := range map[string][]string{"packed": {"src/bus.c"}, "aligned": otherBus} {
		t.Run(layout+" over "+bus[0], func(t *testing.T) {
			generated := w.generate(layout, "--c-layout", layout, "bus.rho")
			run(t, harness.Build(t, w.dir, "gcc", slices.Concat([]string{"protocol_bus_test.c", "-I" + layout}, generated, bus, harness.Sanitize)...))
		})
	}
	t.Run("packed over "+ownBus[0], func(t *testing.T) {
		generated := w.generate("own", "bus.rho")
		run(t, harness.Build(t, w.dir, "gcc", slices.Concat([]string{"protocol_bus_test.c", "-Iown"}, generated, ownBus, harness.Sanitize)...))
	})
}

var clashSymbol = regexp.MustCompile(`0x64E[45]_clashes_so_number_the_rpc_in_MessageId|0x0211_clashes_so_give_one_message_another_id`)

func TestLibrariesWithClashingIDsFailToLink(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	// motor.Go and drive.Step348 both derive 0x64E4.
	const written = "enum MessageId { NOTE = 0x64E5 } message Note {}"
	libraries := map[string]string{
		"motor":  "namespace motor.v1\nrpc Go {}",
		"drive":  "namespace drive.v1\nrpc Step348 {}",
		"drive2": "namespace drive.v2\nrpc Step348 {}",
		"lamp":   "namespace lamp.v1\n" + written,
		"horn":   "namespace horn.v1\n" + written,
		"bell":   "namespace bell.v1\nmessage Ring @id(0x64E5) {}",
		"pump":   "namespace pump.v1\nrpc Start @id(0x0210) {}",
		"fan":    "namespace fan.v1\nmessage Speed @id(0x0211) {}",
		"fan2":   "namespace fan.v2\nmessage Speed @id(0x0211) {}",
		"valve":  "namespace valve.v1\nenum MessageId { OPEN = 0x0211 } message Open { at: u8? }",
	}
	sources := map[string][]string{}
	for name, text := range libraries {
		testenv.WriteFiles(t, w.dir, map[string]string{name + ".rho": text})
		sources[name] = w.generate(name, name+".rho")
	}
	testenv.WriteFiles(t, w.dir, map[string]string{"main.c": "int main(void) { return 0; }\n"})

	for _, command := range []string{"gcc", "arm-none-eabi-gcc -mcpu=cortex-m0 -Os -flto -fdata-sections -Wl,--gc-sections --specs=nosys.specs"} {
		for pair, clashes := range map[[2]string]bool{
			{"motor", "drive"}: true, {"motor", "lamp"}: true, {"lamp", "motor"}: true, {"motor", "drive2"}: false, {"lamp", "horn"}: false,
			{"bell", "motor"}: true, {"lamp", "bell"}: true, {"pump", "fan"}: true, {"valve", "fan"}: true, {"fan", "fan2"}: false,
		} {
			words := slices.Concat(strings.Fields(command), []string{"-Iinclude", "main.c", "src/bus.c"}, sources[pair[0]], sources[pair[1]])
			cmd := exec.CommandContext(t.Context(), testenv.Tool(t, words[0]), words[1:]...)
			cmd.Dir = w.dir
			output, err := cmd.CombinedOutput()
			if (err != nil) != clashes || clashes && !clashSymbol.Match(output) {
				t.Errorf("%s with %v: %v\n%s", words[0], pair, err, output)
			}
		}
	}
}

func TestHeadersOfSeveralLibrariesMakeOneTable(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	testenv.WriteFiles(t, w.dir, map[string]string{
		"common.rho": "namespace a.v1\nenum MessageId { SHARED = 1  LEFT = 2  RIGHT = 4 } message Shared {}",
		"left.rho":   "namespace a.v1\ninclude \"common.rho\"\nmessage Left {}",
		"right.rho":  "namespace a.v1\ninclude \"common.rho\"\nmessage Right {}",
		"other.rho":  "namespace b.v1\nenum MessageId { LEFT = 8 } message Left {}",
		"none.rho":   "namespace c.v1\nmessage Plain {}",
		"main.c": `#include "left/protocol_bus.h"
			#include "rho/link.h"
			#include "other/protocol_bus.h"
			#include "none/protocol_bus.h"
			#include "right/protocol_bus.h"
			#include "left/protocol_bus.h"
			int main(void) {
				int sum = 0;
				for (const rho_link_id *row = RHO_LINK_IDS; row; row = row->next) sum += row->id;
				return sum != 1 + 2 + 4 + 8;
			}
		`,
	})
	w.generate("left", "left.rho")
	w.generate("right", "right.rho")
	w.generate("other", "--c-prefix", "B", "other.rho")
	run(t, harness.Build(t, w.dir, "gcc", append(w.generate("none", "none.rho"), "main.c")...))
}

func TestBusCodeLeavesUsersTheirNames(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	names := strings.Fields("user request response error handler listener code tx_id table callback id next message out rho_user RoboHubError")
	ids, messages := "", ""
	for i, name := range names {
		ids += strings.ToUpper(strings.ReplaceAll(name, "RoboHubError", "robo_hub_error")) + " = " + strings.Repeat("1", 1+i%2) + "\n"
		messages += "message " + name + " {}\n"
	}
	testenv.WriteFiles(t, w.dir, map[string]string{
		"names.rho": "enum MessageId {\n" + ids + "}\n" + messages + "enum Rho { PENDING = 1 }\nrpc Import { error { user: user } }\n",
		"clash.rho": "rpc Ping {}\nmessage Ping_respond {}\n",
	})
	generated := w.generate("names", "names.rho")
	for _, compiler := range []string{"gcc", "clang"} {
		testenv.Run(t, w.dir, compiler, slices.Concat([]string{"-std=c99", "-Iinclude", "-c"}, testenv.StrictC(), generated)...)
	}

	cmd := exec.CommandContext(t.Context(), w.rho, "protocol", "generate", "clash.rho")
	cmd.Dir = w.dir
	if output, err := cmd.CombinedOutput(); err == nil || !strings.Contains(string(output), "both become Ping_respond in C") {
		t.Errorf("got %v\n%s", err, output)
	}
}
