package simulation

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

// A safeguard is removed by replacing some text of a source file.
type safeguard struct {
	name, file, text, replacement string
}

var nodeSafeguards = []safeguard{
	{"a repeat is answered from memory", "channel_answers.c", "if (ahead > 0) {", "if (frame->msg_id != 0) {"},
	{"nothing runs before a greeting", "channel_receive.c", "        return true;\n    }\n    rho_node_receive_call", "        node->prompted = true;\n    }\n    rho_node_receive_call"},
	{"a greeting clears the slots", "channel_receive.c", "rho_clear_bytes(node->channel->slots, node->channel->slot_count * sizeof(rho_slot));", ""},
	{"each slow call has its own ticket", "channel_answers.c", "        use_up_ticket(node);", ""},
	{"a call that yielded its slot is answered", "channel_answers.c", "if (!of_this_greeting)", "if (true)"},
	{"frames are checked", "frame2.c", "!= rho_load32(body + length)", "== 0"},
	{"a greeting ends the node's calls", "channel_calls.c", "return is_sent(call) && call->greeting != node->counts.greetings;", "return false;"},
	{"an answer names its call", "channel_calls.c", " || call->count != (frame->tx_id & RHO_COUNT_MASK)", ""},
	{"a node that is unheard asks for a greeting", "channel_calls.c", "call->unheard >= MOST_UNHEARD", "false"},
	{"pieces are taken in order", "channel_transfer.c", "!transfer->download && at_mark", "!transfer->download && !transfer->held"},
	{"a hold stops pieces", "channel_transfer.c", " && !transfer->held;", ";"},
	{"a transfer is checked as a whole", "channel_transfer.c", " && rho_load32(rest) == transfer->crc", ""},
	{"silence ends a transfer", "channel_transfer.c", "node->now_ms - transfer->heard_ms >= SILENCE_MS", "false"},
}

var hostSafeguards = []safeguard{
	{"calls are repeated", "host.go", "h.nextRepeat(clock); ok", "h.nextRepeat(clock); ok && call == nil"},
	{"each call has a new count", "caller.go", "slot.count%countMask+1", "1"},
	{"a slot is kept until its answer", "caller.go", "case call.Transfer != nil || !call.working || !c.mayYield:", "case call.Transfer != nil:"},
	{"a slow call yields its slot", "caller.go", "!call.working || !c.mayYield:", "true:"},
	{"each greeting has a new number", "host.go", "if h.number++; h.number == 0", "if h.number == 0"},
	{"another number is a restart", "host.go", "if h.greeted && a.Number != h.number", "if false"},
	{"a greeting ends the calls that were sent", "end.go", "e.endSent(ErrRestarted)", ""},
	{"a greeting clears the slots", "end.go", "\te.forgetRequests()", ""},
	{"nothing runs before the greeting is taken", "host.go", "case h.state != Ready && f.MsgID != OwnID:\n\t\treturn Arrival{Kind: Unmatched}\n\tcase h.state != Ready:", "case h.state != Ready && f.MsgID == OwnID:"},
	{"a repeat is answered from memory", "callee.go", "case ahead == 0:", "case false:"},
	{"a host that is unheard greets anew", "host.go", "h.greeted && h.outOfStep()", "false"},
	{"a gap holds events back", "host.go", "missed > 0 || mayHaveBooted", "mayHaveBooted"},
	{"a call is for one firmware", "caller.go", "call.For != nil && call.For != c.firmware", "false"},
	{"the node's queue is not overfilled", "transfer.go", "(len(t.flight) == 0 || t.flightBytes+s.lineBytes <= t.window) && fitsQueue(s.lineBytes)", "true"},
	{"repeats do not pile up behind pieces", "caller.go", " || c.repeatWaitsForTransfer(clock, call)", ""},
	{"probes do not overfill the queue", "transfer.go", "wait = max(wait, keepAlive)", ""},
	{"a transfer goes back after a loss", "transfer.go", "t.offset, t.endIsOut = t.done, false", "t.endIsOut = false"},
	{"silence ends a transfer", "caller.go", "t != nil && clock.due(t.heardAt+Silence)", "false"},
}

func (s safeguard) removeFrom(t testing.TB, dir string) []byte {
	source, err := os.ReadFile(filepath.Join(dir, s.file))
	if n := bytes.Count(source, []byte(s.text)); err != nil || n != 1 {
		t.Fatalf("%s has %q %d times: %v", s.file, s.text, n, err)
	}
	return bytes.Replace(source, []byte(s.text), []byte(s.replacement), 1)
}

// firstFault has a seed of its own, so that each safeguard is known to be missed soon.
func firstFault(boards []*board) *fault {
	for _, calls := range []int{5000, 300_000} {
		if _, _, broken := storms(1, boards, calls); broken != nil {
			return broken
		}
		for _, s := range scenes {
			if broken := attempt(func() { s.run(1, boards) }); broken != nil {
				return broken
			}
		}
	}
	return nil
}

const withoutHostSafeguard = "RHO_WITHOUT_HOST_SAFEGUARD"

func TestEachSafeguardIsNeeded(t *testing.T) {
	whole := newWorkshop(t)
	switch {
	case os.Getenv(withoutHostSafeguard) != "":
		expectFault(t, whole)
	case testing.Short():
		removeFromNode(t, whole, nodeSafeguards[:4])
	default:
		removeFromNode(t, whole, nodeSafeguards)
		removeFromHost(t)
	}
}

func expectFault(t *testing.T, w workshop) {
	broken := firstFault(startBoards(t, w.link(t)))
	if broken == nil || broken.promise == boardFailed {
		t.Fatalf("got %v, want a broken promise", broken)
	}
	t.Log("without it,", broken)
}

func removeFromNode(t *testing.T, whole workshop, safeguards []safeguard) {
	for _, s := range safeguards {
		t.Run("on the node, "+s.name, func(t *testing.T) { expectFault(t, whole.without(t, s)) })
	}
}

// removeFromHost compiles this test again for each safeguard, and runs that.
func removeFromHost(t *testing.T) {
	dir := filepath.Join(testenv.Root(), "rho", "link", "internal", "channel")
	for _, s := range hostSafeguards {
		t.Run("on the host, "+s.name, func(t *testing.T) {
			work := t.TempDir()
			overlay, _ := json.Marshal(map[string]any{"Replace": map[string]string{filepath.Join(dir, s.file): filepath.Join(work, s.file)}})
			testenv.WriteFiles(t, work, map[string]string{s.file: string(s.removeFrom(t, dir)), "overlay.json": string(overlay)})
			cmd := exec.CommandContext(t.Context(), "go", "test", "-v", "-vet=off", "-count=1", "-overlay", filepath.Join(work, "overlay.json"), "-run", "Safeguard", ".")
			cmd.Env = append(os.Environ(), withoutHostSafeguard+"=1")
			_, rest, found := strings.Cut(testenv.Output(t, cmd), "without it,")
			if !found {
				t.Fatal("the test did not run")
			}
			broken, _, _ := strings.Cut(rest, "\n")
			t.Log("without it," + broken)
		})
	}
}
