package link_test

import (
	"bufio"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

// A process is a running program, with its two outputs on one pipe.
type process struct {
	t *testing.T
	*exec.Cmd
	output *bufio.Reader
}

func start(t *testing.T, program string, args ...string) process {
	t.Helper()
	output, input, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer input.Close()
	ctx := patient(t)
	deadline, _ := ctx.Deadline()
	_ = output.SetReadDeadline(deadline)
	t.Cleanup(func() { _ = output.Close() })
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stdout, cmd.Stderr = input, input
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	return process{t, cmd, bufio.NewReader(output)}
}

// expect reads up to a line that matches, and returns its submatches.
func (p process) expect(pattern string) []string {
	p.t.Helper()
	var passed string
	for expression := regexp.MustCompile(pattern); ; {
		line, err := p.output.ReadString('\n')
		if match := expression.FindStringSubmatch(line); match != nil {
			return match
		}
		if passed += line; err != nil {
			p.t.Fatalf("%v before %q, after:\n%s", err, pattern, passed)
		}
	}
}

// wait returns how the program ended. An emulator inherits the pipe, so its
// end shows that none was left behind.
func (p process) wait() error {
	p.t.Helper()
	if rest, err := io.ReadAll(p.output); err != nil {
		p.t.Fatalf("something still runs: %v, after:\n%s", err, rest)
	}
	return p.Wait()
}

func (p process) interrupt() {
	p.t.Helper()
	_ = p.Process.Signal(os.Interrupt)
	if err := p.wait(); err != nil {
		p.t.Errorf("after Ctrl-C: %v", err)
	}
}

func TestDemo(t *testing.T) {
	t.Parallel()
	program, firmware := testenv.Program(t, "examples/motor/demo"), "--firmware="+m0.firmware(t)

	t.Run("tour", func(t *testing.T) {
		t.Parallel()
		demo := start(t, program, firmware)
		for _, line := range []string{
			`0 of +0 rpm  STOPPED`, `^Uploaded an image of 8000 bytes`, `^422 .*6000`,
			`^200 OK \{"previous_rpm":0\}`, `^Frames lost: 1\. Calls repeated: [1-9]`, `3000 of +3000 rpm  STEADY`,
			// Ten digits are the edge's time, which the board has asked for.
			`^\d{10} new image, bytes: 8000`, `^\d{10} target rpm: 3000`,
		} {
			demo.expect(line)
		}
		if err := demo.wait(); err != nil {
			t.Error(err)
		}
	})
	t.Run("serve", func(t *testing.T) {
		t.Parallel()
		demo := start(t, program, firmware, "--serve")
		curl := demo.expect(`curl -d '(.*)' (http://127\.0\.0\.1:\S+)`)
		expectPost(t, curl[2], curl[1], nil, `200 {"previous_rpm":3000}`)
		demo.expect(`-500 of +-500 rpm`)
		demo.interrupt()
	})
	t.Run("killed", func(t *testing.T) {
		t.Parallel()
		demo := start(t, program, firmware, "--serve")
		demo.expect(`rpm`)
		_ = demo.Process.Signal(syscall.SIGKILL)
		_ = demo.wait()
	})
}

func TestTheConsoleOfTheExampleNamesTheMotorsEvents(t *testing.T) {
	t.Parallel()
	console := start(t, testenv.Program(t, "examples/motor/console"), testenv.Program(t, "rho/cmd/rho"), m0.firmware(t), "--no-open", "--listen", "127.0.0.1:0")
	url, curl := console.expect(`^http://127\.0\.0\.1:\S+`)[0], testenv.Tool(t, "curl")
	for ctx, state := patient(t), ""; !strings.Contains(state, `"name":"motor.v1.Telemetry"`); time.Sleep(50 * time.Millisecond) {
		if ctx.Err() != nil {
			t.Fatalf("its state is %s", state)
		}
		state = testenv.Run(t, "", curl, "--noproxy", "*", "-s", url+"api/state")
	}
	console.interrupt()
}

func TestEdgeProgram(t *testing.T) {
	t.Parallel()
	edge := start(t, testenv.Program(t, "examples/motor/edge"), "--node", m4.boot(t), "--listen", "127.0.0.1:0")
	expectPost(t, edge.expect(`Serving (\S+)`)[1]+"/SetSpeed", `{"rpm": 100}`, nil, "200 ")
	edge.expect(`100 of +100 rpm  STEADY`)
	edge.interrupt()
}

func TestOneGatewayServesTwoReleases(t *testing.T) {
	t.Parallel()
	const firmware = "examples/fleet/firmware"
	demo := start(t, testenv.Program(t, "examples/fleet"),
		m0.image(t, "image_1", firmware, firmware+"/release_1/pump.rho", "pump_v1_c_rho", "-DRELEASE=1"),
		m0.image(t, "image_2", firmware, "examples/fleet/pump/pump.rho", "pump_v1_c_rho", "-DRELEASE=2"))
	for _, line := range []string{
		`pump1: 200 \{"left":4750\}`, `pump2: 200 \{"left":4750\}`,
		`pump1: 502 .*dose\.nozzle`, `pump2: 200 \{"left":4500\}`,
		`pump1: 200 data: \{"temperature":null,"left":4750\}`, `pump2: 200 data: \{"temperature":21,"left":4500\}`,
	} {
		demo.expect(line)
	}
	if err := demo.wait(); err != nil {
		t.Error(err)
	}
}

// The commands are those of the example's README, and real curl runs them.
func TestCurlFollowsTelemetryUploadsAndDownloads(t *testing.T) {
	t.Parallel()
	edge := start(t, testenv.Program(t, "examples/motor/edge"), "--node", m0.boot(t), "--listen", "127.0.0.1:0")
	url, curl := edge.expect(`Serving (\S+)`)[1], testenv.Tool(t, "curl")
	telemetry := start(t, curl, "--noproxy", "*", "-sN", url+"/Telemetry")
	telemetry.expect(`^data: \{"uptime_ms":\d+,"target_rpm":0,"rpm":0,"phase":0\}`)

	dir := t.TempDir()
	testenv.WriteFiles(t, dir, map[string]string{"image.bin": image, "large.bin": image + image})
	for _, c := range []struct {
		want string
		args []string
	}{
		{fmt.Sprintf(`\{"size":%d,"crc":%d\}`, len(image), crc32.ChecksumIEEE([]byte(image))), []string{"-X", "POST", "-T", "image.bin", url + "/Update"}},
		{`"detail":\{"max_size":8192\}`, []string{"-X", "POST", "-T", "large.bin", url + "/Update"}},
		{`^\d+ new image, bytes: 6000\n\d+ update failed, code: -4\n$`, []string{url + "/ReadLog"}},
	} {
		if got := testenv.Run(t, dir, curl, append([]string{"--noproxy", "*", "-s"}, c.args...)...); !regexp.MustCompile(c.want).MatchString(got) {
			t.Errorf("curl %v gave %q, want %s", c.args, got, c.want)
		}
	}
	expectPost(t, url+"/SetSpeed", `{"rpm": 100}`, nil, "200 ")
	telemetry.expect(`"rpm":100,"phase":2`)
	// An open stream does not keep the gateway from stopping.
	edge.interrupt()
	_ = telemetry.wait()
}

var image = strings.Repeat("\x00\xffimg\n", 1000)
