package link_test

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/examples/motor/emulator"
	"github.com/rules-rho/rules_rho/examples/motor/gateway"
	"github.com/rules-rho/rules_rho/examples/motor/motorv1"
	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/rho/link"
)

const motorSchema = "../../examples/motor/motorv1/motor.rho"

type core struct{ name, machine, chip, flags string }

var (
	m0 = core{"m0", "microbit", "microbit", "-mcpu=cortex-m0"}
	m4 = core{"m4", "mps2-an386", "mps2", "-mcpu=cortex-m4 -mfloat-abi=hard -mfpu=fpv4-sp-d16"}
)

// firmware returns the motor example's image.
func (c core) firmware(t *testing.T) string {
	t.Helper()
	return c.image(t, c.name, "examples/motor/firmware", "examples/motor/motorv1/motor.rho", "motor_v1_c_rho")
}

// image returns the image that Bazel built under a name. Outside Bazel it is built as a team
// with a Makefile would build it, from a folder of C and a schema whose library has the given name.
func (c core) image(t *testing.T, name, folder, schema, library string, flags ...string) string {
	t.Helper()
	testenv.Tool(t, "qemu-system-arm")
	if image, ok := testenv.Built(t, name); ok {
		return image
	}
	w, root := newWorkspace(t), absolute(t, "../..")
	board := filepath.Join(root, "examples/motor/board")
	own, _ := filepath.Glob(filepath.Join(root, folder, "*.c"))
	runtime, _ := filepath.Glob(filepath.Join(w.dir, "src", "*.c"))
	testenv.Run(t, w.dir, "arm-none-eabi-gcc", slices.Concat(strings.Fields(smallFirmware+" "+c.flags), flags, own, runtime,
		w.generate(filepath.Join(filepath.Dir(schema), library), filepath.Join(root, schema)),
		[]string{
			"-I.", "-I" + root, "-T" + board + "/" + c.chip + ".ld", "-T" + board + "/sections.ld",
			board + "/cortex_m.c", board + "/" + c.chip + ".c",
		})...)
	return filepath.Join(w.dir, "a.out")
}

// boot returns the address of a board that runs the example's firmware.
func (c core) boot(t *testing.T) string {
	t.Helper()
	board, err := emulator.Boot(t.Context(), c.machine, c.firmware(t))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(board.PowerOff)
	return board.Address
}

func listen(t *testing.T, network, address string) net.Listener {
	t.Helper()
	listener, err := net.Listen(network, address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	return listener
}

// expectPost checks that the answer, as "STATUS BODY", holds each of wants.
func expectPost(t *testing.T, url, body string, header http.Header, wants ...string) string {
	t.Helper()
	request, err := http.NewRequestWithContext(patient(t), http.MethodPost, url, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	request.Header = header
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	got := fmt.Sprintf("%d %s", response.StatusCode, bytes.TrimSpace(answer))
	for _, want := range wants {
		if err != nil || !strings.Contains(got, want) {
			t.Fatalf("POST %s %s: got %s, %v; want %s", url, body, got, err, want)
		}
	}
	return got
}

func TestHTTPReachesHandlersInFirmware(t *testing.T) {
	t.Parallel()
	for _, core := range []core{m0, m4} {
		t.Run(core.name, func(t *testing.T) {
			t.Parallel()
			conn, err := link.Dial(t.Context(), core.boot(t), link.Options{Mux: gateway.Mux()})
			if err != nil {
				t.Fatal(err)
			}
			defer conn.Close()
			listener := listen(t, "tcp", "127.0.0.1:0")
			go func() { _ = gateway.Serve(t.Context(), listener, conn) }()
			url := "http://" + listener.Addr().String() + "/motor/"

			expectPost(t, url+"SetSpeed", `{"rpm": -1000}`, nil, `200 {"previous_rpm":0}`)
			// Until the greeting is complete, the board's own call finds nothing to take it.
			unmatched := conn.Stats().Unmatched
			expectPost(t, url+"SetSpeed", `{"rpm": 6001}`, nil, "422 ", `"detail":{"max_rpm":6000}`)
			expectPost(t, url+"Calibrate", "", nil, "501 ", "NOT_FOUND")
			expectPost(t, url+"SetSpeed", `{"rpm": 5}`, http.Header{"Origin": {"http://example.com"}}, "403 ")
			expectPost(t, url+"Diagnose", "", nil, `200 {"refusals":1,"last_stop_ms":null}`)
			expectPost(t, url+"SetRamp", `{"rate": 5}`, nil, "400 ", "rate")
			expectPost(t, url+"SetRamp", `{}`, nil, "200 ")
			checkRangeOnTheNode(t, conn)
			checkWireBytes(t, conn)

			// Twenty periods of 10 ms bring the motor down from 1000 rpm.
			var took int
			answer := expectPost(t, url+"Stop", "", nil, "200 ")
			if _, err := fmt.Sscanf(answer, `200 {"took_ms":%d}`, &took); err != nil || took < 100 {
				t.Errorf("Stop gave %s", answer)
			}
			expectPost(t, url+"Diagnose", "", nil, fmt.Sprintf(`"last_stop_ms":%d}`, took))
			if stats := conn.Stats(); stats.Unmatched > unmatched {
				t.Errorf("a call had two answers: %+v", stats)
			}
		})
	}
}

// checkRangeOnTheNode sends a rate of 0, which no generated client would. Had
// the handler taken it, the motor would never move again.
func checkRangeOnTheNode(t *testing.T, conn *link.Conn) {
	t.Helper()
	_, err := conn.Call(patient(t), motorv1.SetRampRequestEventID, motorv1.SetRampResponseEventID, []byte{1, 0, 0})
	if err == nil || !strings.Contains(err.Error(), "INVALID_ARG") {
		t.Fatalf("got %v, want INVALID_ARG", err)
	}
}

// checkWireBytes speaks to a motor on its way to -1000 rpm, in bytes worked
// out from the schema, and returns once it holds 1000.
func checkWireBytes(t *testing.T, conn *link.Conn) {
	t.Helper()
	ctx := patient(t)
	response, err := conn.Call(ctx, motorv1.SetSpeedRequestEventID, motorv1.SetSpeedResponseEventID, []byte{1, 0xE8, 0x03})
	if err != nil || !bytes.Equal(response, []byte{1, 0x18, 0xFC}) {
		t.Fatalf("got %x, %v", response, err)
	}
	steady := []byte{0xE8, 0x03, 0xE8, 0x03, 2, 0, 0, 0}
	for frames := conn.Subscribe(0x0200, 1).Frames(); ; {
		select {
		case frame := <-frames:
			if len(frame.Payload) != 13 || frame.Payload[0] != 1 || frame.TxID != 0 {
				t.Fatalf("telemetry is %x", frame)
			}
			if bytes.HasSuffix(frame.Payload, steady) {
				return
			}
		case <-ctx.Done():
			t.Fatal("the telemetry did not follow")
		}
	}
}
