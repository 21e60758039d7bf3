package link_test

import (
	"path/filepath"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

func TestARecordingOfFirmwareDrivesTheEdgeProgram(t *testing.T) {
	t.Parallel()
	rho, board, file := testenv.Program(t, "rho/cmd/rho"), m0.boot(t), filepath.Join(t.TempDir(), "run.pcapng")
	call := start(t, rho, "protocol", "call", "--timeout=1m", board, "SetSpeed", `{"rpm": 700}`)
	if err := call.wait(); err != nil {
		t.Fatal(err)
	}

	// No command here is given a schema, and the recorder is killed.
	const steady = `motor.v1.Telemetry \{uptime_ms: \d+ ms, target_rpm: 700 rpm, rpm: 700 rpm, phase: STEADY\}`
	monitor := start(t, rho, "protocol", "monitor", "--record", file, board)
	monitor.expect(steady)
	monitor.expect(steady)
	_ = monitor.Process.Kill()
	_ = monitor.wait()

	decode := start(t, rho, "protocol", "decode", file)
	decode.expect(` host id=0 .*HELLO`)
	decode.expect(`^[0-9:.]{12} node id=512 .*` + steady)
	// The capture may begin within a frame, which decode counts as a fault.
	_ = decode.wait()

	replay := start(t, rho, "protocol", "replay", file, "--listen", "unix://"+filepath.Join(t.TempDir(), "s"), "--speed", "2")
	edge := start(t, testenv.Program(t, "examples/motor/edge"), "--node", replay.expect(`^unix://\S+`)[0], "--listen", "127.0.0.1:0")
	edge.expect(`700 of +700 rpm  STEADY`)
	edge.interrupt()
	replay.interrupt()
}
