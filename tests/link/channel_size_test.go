package link_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

// deepestChannelCalls leads from a poll, through a response that is too large to send, to the failure that goes out in its place.
var deepestChannelCalls = strings.Fields(`rho_channel_poll rho_node_receive rho_node_receive_call robohub_core_event_publish_with_tx
	rho_receive_for_SetLevel rho_send_for_SetLevelResponse robohub_core_event_publish_with_tx on_event rho_node_answer
	rho_node_fail deliver rho_node_reply rho_node_send rho_packer_fill pack close_group`)

// buildChannel builds one_rpc.c over a channel for a Cortex-M0, and returns the stack of a poll.
func buildChannel(w workspace, generateFlags ...string) int {
	w.t.Helper()
	runtime, _ := filepath.Glob(filepath.Join(w.dir, "src/c*.c"))
	testenv.Run(w.t, w.dir, "arm-none-eabi-gcc", slices.Concat(strings.Fields(smallFirmware), runtime, w.generate("one_rpc", generateFlags...),
		strings.Fields("-mcpu=cortex-m0 -Wl,-e,main -fstack-usage -DCHANNEL -DRHO_BUS_MAX_SUBSCRIPTIONS=8 one_rpc.c src/bus.c src/frame2.c"))...)
	stack, err := stackOf(stackFrames(w.t, w.dir), deepestChannelCalls)
	if err != nil {
		w.t.Fatal(err)
	}
	return stack
}

func TestChannelFootprintOnCortexM0(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	stack := buildChannel(w, "one_rpc.rho")
	flash, ram := imageSize(t, w.dir)
	t.Logf("flash with the schema: %d bytes, RAM: %d, stack of a poll: %d, of a feed: %d", flash, ram, stack, stackFrames(t, w.dir)["rho_channel_feed"])
	if flash > 4600 || ram > 1024 || stack > 640 {
		t.Error("that is over the budget of 4,600, 1,024 and 640")
	}
	symbols := testenv.Run(t, w.dir, "arm-none-eabi-nm", "a.out")
	for _, unused := range []string{"rho_queued_sender", "_send_queue", "_call_store", "for_the_edge", "transfer", "for_buffers", "rho_hashes_for"} {
		if strings.Contains(symbols, unused) {
			t.Errorf("the image holds %s", unused)
		}
	}
}

func TestStaticBuffersMakeTheStackIndependentOfMessages(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	stack := func(buffers string, responseSize int) int {
		testenv.WriteFiles(t, w.dir, map[string]string{"sized.rho": fmt.Sprintf(`namespace size.v1
			rpc SetLevel { request { channel: u8 }  response { applied: bool  log: u8[%d] } }`, responseSize-2)})
		total := buildChannel(w, "--c-buffers", buffers, "sized.rho")
		t.Logf("a response of %d bytes with %s buffers: %d of stack", responseSize, buffers, total)
		return total
	}
	if small, large := stack("static", 20), stack("static", 2048); small != large {
		t.Error("the stack depends on the response")
	}
	if !testing.Short() && stack("stack", 2048) < 2*2048 {
		t.Error("the analysis does not see a message on the stack")
	}
}
