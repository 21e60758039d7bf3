package channel_test

import (
	"context"
	"encoding/binary"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rules-rho/rules_rho/examples/motor/emulator"
	"github.com/rules-rho/rules_rho/internal/cnode"
	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/rho/link"
)

const portsSchema = "testdata/ports.rho"

func run(t *testing.T, program cnode.Program, args ...string) string {
	t.Helper()
	return testenv.Output(t, exec.CommandContext(patient(t), string(program), args...))
}

func TestSeveralPortsFrameByFrame(t *testing.T) {
	t.Parallel()
	p := newProject(t, portsSchema)
	run(t, p.Build(t, append(sanitizeUnlessShort(), "ports_test.c")...))
	if testing.Short() {
		return
	}
	// This stands in for RoboHub's bus, which tells a publisher nothing.
	otherBus, _ := filepath.Abs("../link/testdata/otherbus")
	sources := slices.DeleteFunc(p.Sources(t), func(name string) bool { return name == "rho/src/bus.c" })
	testenv.Run(t, p.Dir, "gcc", slices.Concat(testenv.StrictC(), sources, []string{"-iquote", otherBus, otherBus + "/bus.c", "ports_test.c"})...)
	run(t, cnode.Program(filepath.Join(p.Dir, "a.out")))
}

func TestThreadsLoseAndReorderNothing(t *testing.T) {
	t.Parallel()
	for _, buffers := range []string{"static", "stack"} {
		program := newProject(t, portsSchema, "--c-buffers", buffers).Build(t, "threads_test.c", "-fsanitize=thread", "-pthread")
		run(t, program)
		run(t, program, "as an interrupt")
		if testing.Short() {
			break
		}
	}
}

func TestAStaticBufferRefusesWhatItCannotDeliver(t *testing.T) {
	t.Parallel()
	p := newProject(t, portsSchema, "--c-buffers=static")
	depth := func(flags ...string) int {
		program := filepath.Join(t.TempDir(), "program")
		testenv.Run(t, p.Dir, "gcc", slices.Concat(testenv.StrictC(), sanitizeUnlessShort(), flags,
			strings.Fields("-Iprotocol -Irho/include buffers_test.c protocol/protocol.c protocol/protocol_bus.c rho/src/bus.c -o"), []string{program})...)
		n, _ := strconv.Atoi(run(t, cnode.Program(program)))
		return n
	}
	// A Sample takes 8 bytes on the wire and 8 as a struct.
	if usual, more := depth(), depth("-DRHPROTO_SPARE_BUFFER=160"); usual < 2 || more != usual+10 {
		t.Errorf("chains of %d and %d", usual, more)
	}
}

func TestAnInterruptDrainsTheQueueAndFirmwareCallsTheEdge(t *testing.T) {
	t.Parallel()
	testenv.Tool(t, "qemu-system-arm")
	p := newProject(t, portsSchema)
	testenv.Run(t, p.Dir, "arm-none-eabi-gcc", slices.Concat(testenv.StrictC(), p.Sources(t),
		strings.Fields("-std=c99 -Os -mcpu=cortex-m0 -nostartfiles --specs=nano.specs -Tmicrobit.ld microbit.c"))...)
	board, err := emulator.Boot(t.Context(), "microbit", filepath.Join(p.Dir, "a.out"))
	if err != nil {
		t.Fatal(err)
	}
	defer board.PowerOff()

	const sampleID, floodID, getTimeID, count, unixMs = 0x0301, 0x0330, 0x0340, 1000, 1_700_000_000_123
	var asked atomic.Int32
	mux, ctx := new(link.Mux), patient(t)
	mux.Handle(getTimeID, getTimeID+1, func(_ context.Context, request []byte) ([]byte, error) {
		asked.Add(int32(request[1]))
		return binary.LittleEndian.AppendUint64([]byte{1}, unixMs), nil
	})
	conn, err := link.Dial(ctx, board.Address, link.Options{Mux: mux})
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	samples := conn.Subscribe(sampleID, count)
	outcome, err := conn.Call(ctx, floodID, floodID+1, binary.LittleEndian.AppendUint32([]byte{1}, count))
	if err != nil {
		t.Fatal(err)
	}
	for want := range uint32(count) {
		if got := binary.LittleEndian.Uint32(next(ctx, t, samples)[2:]); got != want {
			t.Fatalf("sample %d came in place of %d", got, want)
		}
	}
	if got := binary.LittleEndian.Uint64(outcome[5:]); got != unixMs || asked.Load() != 5 {
		t.Errorf("the node has the time %d, and asked for zones that sum to %d", got, asked.Load())
	}
	t.Logf("the queue was full %d times", binary.LittleEndian.Uint32(outcome[1:]))
}
