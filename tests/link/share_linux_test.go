package link_test

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

func TestAServiceAMonitorAndTwoCallersShareOneBoard(t *testing.T) {
	t.Parallel()
	rho := testenv.Program(t, "rho/cmd/rho")
	// A socket's path has at most 107 bytes, and that of t.TempDir may be longer.
	dir, err := os.MkdirTemp("/tmp", "share")
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(dir)
	share := start(t, rho, "protocol", "share", m0.boot(t), "--listen", "unix://"+filepath.Join(dir, "motor"))
	address := share.expect(`^(unix://\S+)`)[1]
	run := func(args ...string) process { return start(t, rho, append([]string{"protocol"}, args...)...) }

	monitor := run("monitor", address)
	monitor.expect(`Telemetry \{`)
	service := start(t, testenv.Program(t, "examples/motor/edge"), "--node", address, "--listen", "127.0.0.1:0")
	url := service.expect(`Serving (\S+)`)[1]
	stalled := run("monitor", address)
	stalled.expect(`Telemetry \{`)
	_ = stalled.Process.Signal(syscall.SIGSTOP)

	expectPost(t, url+"/SetSpeed", `{"rpm": 6000}`, nil, `200 {"previous_rpm":0}`)
	monitor.expect(`SetSpeedRequest \{rpm: 6000 rpm\}`)
	monitor.expect(`SetSpeedResponse \{previous_rpm: 0 rpm\}`)
	service.expect(`6000 of +6000 rpm`)

	// One caller is killed while it waits for the shaft, and the other is answered meanwhile.
	expectPost(t, url+"/SetRamp", `{"rate": 4000}`, nil, "200 ")
	killed := run("call", "--timeout=1m", address, "Stop")
	monitor.expect(`StopRequest`)
	_ = killed.Process.Kill()
	caller := run("call", "--timeout=1m", address, "Diagnose")
	caller.expect(`^\{"refusals":0,`)
	service.expect(`0 of +0 rpm  STOPPED`)
	if _, err := killed.wait(), caller.wait(); err != nil {
		t.Error(err)
	}
	for rpm := 1; rpm < 4; rpm++ {
		caller = run("call", "--timeout=1m", address, "SetSpeed", fmt.Sprintf(`{"rpm": %d}`, rpm))
		caller.expect(fmt.Sprintf(`^\{"previous_rpm":%d\}`, rpm-1))
		_ = caller.wait()
	}

	_ = stalled.Process.Signal(syscall.SIGCONT)
	stalled.expect(`SetSpeedRequest \{rpm: 3 rpm\}`)
	for _, p := range []process{stalled, monitor, service, share} {
		p.interrupt()
	}
}
