package channel_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/cnode"
	"github.com/rules-rho/rules_rho/internal/testenv"
)

const linkFirmware = `#include "protocol_bus.h"
#include "rho/link.h"
static rho_link uart;
static const rho_link_config config = {.ids = RHO_LINK_IDS};
int main(void) { rho_link_init(&uart, &config); USE; return 0; }
`

func compile(t *testing.T, p cnode.Project, compiler string, args ...string) (string, error) {
	t.Helper()
	cmd := exec.CommandContext(patient(t), testenv.Tool(t, compiler), slices.Concat(testenv.StrictC(), []string{"-Iprotocol", "-Irho/include"}, args)...)
	cmd.Dir = p.Dir
	output, err := cmd.CombinedOutput()
	return string(output), err
}

func TestWhatNeedsAChannelSaysSoOnAPlainLink(t *testing.T) {
	t.Parallel()
	p := newProject(t, labSchema)
	testenv.WriteFiles(t, p.Dir, map[string]string{"link.c": linkFirmware})
	for _, c := range []struct{ flags, want string }{
		{"-DUSE=GetTime_call(&uart,NULL,NULL,NULL,1)", "rho_calls_for_the_edge_need_rho_channel_h"},
		{"-DUSE=GetTime_call(&uart,NULL,NULL,NULL,1) -include rho/channel.h", "rho_this_needs_a_channel_not_a_link"},
		{"-DUSE=Update_subscribe(NULL,NULL)", "rho_handlers_for_a_transfer_need_rho_channel_h"},
		{"-DUSE=ReadLog_subscribe(NULL,NULL)", "rho_handlers_for_a_transfer_need_rho_channel_h"},
	} {
		if output, err := compile(t, p, "gcc", append(strings.Fields(c.flags), "-fsyntax-only", "link.c")...); err == nil || !strings.Contains(output, c.want) {
			t.Errorf("%s gave %v\n%s", c.flags, err, output)
		}
	}
}

// With no optimiser and no --gc-sections, nothing but the compiler could have dropped the description.
func TestALinkTakesNothingOfTheChannel(t *testing.T) {
	t.Parallel()
	p := newProject(t, labSchema)
	testenv.WriteFiles(t, p.Dir, map[string]string{"link.c": linkFirmware})
	for _, compiler := range []string{"gcc", "clang"} {
		sources := "-DUSE= link.c protocol/protocol.c protocol/protocol_bus.c rho/src/bus.c rho/src/frame.c rho/src/link.c"
		if output, err := compile(t, p, compiler, strings.Fields(sources)...); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		symbols := testenv.Run(t, p.Dir, "nm", "a.out")
		for name, want := range map[string]bool{"rho_link_ids_": true, "rho_schema_for": false, "rho_hashes_for": false, "rho_ids_for_edge": false} {
			if strings.Contains(symbols, name) != want {
				t.Errorf("with %s, %s is linked: %t", compiler, name, !want)
			}
		}
	}
}

func TestEachKindOfRPCCompilesAlone(t *testing.T) {
	t.Parallel()
	schemas := map[string]string{
		"edge.rho":     "namespace edge.v1  service S @edge { rpc Ask { error { x: u8 } } }",
		"upload.rho":   "namespace up.v1  rpc Put { upload }",
		"download.rho": "namespace down.v1  rpc Get { download  response { x: u8 = 1 } }",
		"event.rho":    "namespace heard.v1  service S { event E { x: u8 } }",
	}
	for _, buffers := range []string{"stack", "static"} {
		p := cnode.New(t, schemas, "--c-buffers", buffers)
		for _, folder := range []string{"edge", "up", "down", "heard"} {
			if output, err := compile(t, p, "gcc", "-std=c99", "-c", "protocol/"+folder+"/v1/protocol_bus.c"); err != nil {
				t.Errorf("%s, with %s buffers: %v\n%s", folder, buffers, err, output)
			}
		}
	}
}
