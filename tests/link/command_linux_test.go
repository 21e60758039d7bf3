package link_test

import (
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

func TestCallAndMonitorReachFirmware(t *testing.T) {
	t.Parallel()
	rho, board := testenv.Program(t, "rho/cmd/rho"), m0.boot(t)
	run := func(args ...string) process {
		return start(t, rho, append([]string{"protocol", "--schema=" + motorSchema}, args...)...)
	}
	call := func(want string, args ...string) {
		t.Helper()
		p := run(append([]string{"call", "--timeout=1m", board}, args...)...)
		p.expect(want)
		if err := p.wait(); (err != nil) != strings.HasPrefix(want, "^rho:") {
			t.Errorf("%v ended with %v", args, err)
		}
	}
	call(`^\{"previous_rpm":0\}`, "SetSpeed", `{"rpm": -700}`)
	call(`^rho: motor.v1.SetSpeed: .*\{max_rpm: 6000 rpm\}`, "SetSpeed", `{"rpm": 6001}`)
	call(`^rho: motor.v1.Calibrate: .*NOT_FOUND`, "Calibrate")

	const steady = `id=512 \(0x0200\) tx=0 motor.v1.Telemetry \{uptime_ms: \d+ ms, target_rpm: -700 rpm, rpm: -700 rpm, phase: STEADY\}`
	record := filepath.Join(t.TempDir(), "capture.bin")
	monitor := run("monitor", "--record", record, board)
	monitor.expect(`^[0-9:.]{12} ` + steady)
	monitor.interrupt()
	replay := run("decode", "--frame", record)
	replay.expect(`^` + steady)
	// The record may begin or end within a frame, which decode counts as a fault.
	_ = replay.wait()

	call(`^\{"took_ms":[1-9]\d+\}`, "Stop")
}

func TestCallAndMonitorOnASerialPort(t *testing.T) {
	t.Parallel()
	rho, device := testenv.Program(t, "rho/cmd/rho"), filepath.Join(t.TempDir(), "tty")
	run := func(args ...string) process {
		return start(t, rho, append([]string{"protocol", "--schema=" + motorSchema}, args...)...)
	}
	board := plugIn(t, device)

	monitor := run("monitor", "--settle=10ms", "--dtr=off", device)
	monitor.expect(`connected`)
	refused := run("call", device+"@9600", "Stop")
	refused.expect(`^rho: open .* at 9600 baud: the port is in use`)
	_ = refused.wait()
	monitor.interrupt()

	deaf := run("call", "--timeout=10ms", device, "Stop")
	deaf.expect(`no answer within .*try --settle 2s`)
	_ = deaf.wait()
	// The time to settle is no part of the timeout.
	deaf = run("call", "--timeout=500ms", "--settle=600ms", "--rts=off", device, "Stop")
	deaf.expect(`no answer within .*longer --settle than 600ms`)
	_ = deaf.wait()

	monitor = run("monitor", device)
	monitor.expect(`connected`)
	_ = board.Close()
	monitor.expect(`^rho: .*the device went away`)
	if monitor.wait() == nil {
		t.Error("an unplugging is no fault")
	}
}

func TestTheCommandUpdatesTheBoardAndReadsItsLog(t *testing.T) {
	t.Parallel()
	rho, board, dir := testenv.Program(t, "rho/cmd/rho"), m0.boot(t), t.TempDir()
	testenv.WriteFiles(t, dir, map[string]string{"image.bin": image})
	if got := testenv.Run(t, dir, rho, "protocol", "probe", "--timeout=1m", board); !strings.Contains(got, "motor example") {
		t.Errorf("probe printed:\n%s", got)
	}
	got := testenv.Run(t, dir, rho, "protocol", "call", "--timeout=1m", board, "Update", "--upload", "image.bin")
	if want := fmt.Sprintf("{\"size\":6000,\"crc\":%d}\n", crc32.ChecksumIEEE([]byte(image))); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	testenv.Run(t, dir, rho, "protocol", "call", "--timeout=1m", board, "ReadLog", "--download", "log.txt")
	if log, err := os.ReadFile(filepath.Join(dir, "log.txt")); !strings.HasSuffix(string(log), " new image, bytes: 6000\n") {
		t.Errorf("the log is %q, %v", log, err)
	}
}
