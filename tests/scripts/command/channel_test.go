//go:build unix

package command_test

import (
	"bytes"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/rules-rho/rules_rho/internal/cnode"
	"github.com/rules-rho/rules_rho/internal/testenv"
)

const pumpSchema = "testdata/pump/pump.rho"

func text(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

// startBare is start with no --schema.
func startBare(t *testing.T, args ...string) *running {
	t.Helper()
	return startWith(t, func(cmd *exec.Cmd) { cmd.Args = append(cmd.Args[:2], args...) }, args...)
}

// skipTo reads until a line has want, and fails at one that has never.
func (r *running) skipTo(want, never string) {
	r.t.Helper()
	for line := ""; !strings.Contains(line, want); {
		var err error
		if line, err = r.lines.ReadString('\n'); err != nil || strings.Contains(line, never) {
			r.t.Fatalf("got %q, %v; want %q", line, err, want)
		}
	}
}

// TestWithACNode builds each firmware once.
func TestWithACNode(t *testing.T) {
	schema, main := text(t, pumpSchema), text(t, "testdata/pump/pump.c")
	pump := cnode.Build(t, schema, main)
	doses := filepath.Join(t.TempDir(), "doses")
	address := pump.Listen(t, doses)

	t.Run("scripts", func(t *testing.T) {
		table := cnode.Build(t, schema, main, "-DRHO_CHANNEL_NO_SCHEMA").Listen(t, doses)
		path, err := filepath.Abs(pumpSchema)
		must(t, err)
		testscript.Run(t, scripts(t, "testdata/channel", "PUMP="+address, "TABLE="+table, "SCHEMA="+path))
	})
	t.Run("send", func(t *testing.T) { testSend(t, pump) })
	t.Run("a reflashed node", func(t *testing.T) {
		swapped := strings.Replace(schema, "rpm: i16\n        amps: i16", "amps: i16\n        rpm: i16", 1)
		testReflashing(t, pump, cnode.Build(t, swapped, main))
	})
	t.Run("an interrupted download", func(t *testing.T) {
		folder := t.TempDir()
		r := startBare(t, "call", address, "ReadLog", `{"size": 4000000000}`, "--download", filepath.Join(folder, "log"))
		eventually(t, func() bool {
			entries, _ := os.ReadDir(folder)
			return len(entries) == 1 && entries[0].Name() != "log" && text(t, filepath.Join(folder, entries[0].Name())) != ""
		})
		r.interrupt()
		complaint := r.expectEnd(1)
		if left, _ := os.ReadDir(folder); len(left) > 0 || !strings.Contains(complaint, "the transfer is cancelled") {
			t.Errorf("it left %v, and said %q", left, complaint)
		}
	})
}

func eventually(t *testing.T, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("it never happened")
		}
	}
}

// testSend keeps one board powered, since the end of a connection would cut it off before it has read all.
func testSend(t *testing.T, pump cnode.Program) {
	folder := t.TempDir()
	testenv.WriteFiles(t, folder, map[string]string{
		"doses":    "",
		"wide.rho": "namespace pump.v1  service Panel @edge { event Dose { millilitres: u32 }  event Flush {} }",
	})
	doses, wide := filepath.Join(folder, "doses"), "--schema="+filepath.Join(folder, "wide.rho")
	var line cable
	line.plug(pump.Start(t, doses))
	address := peer(t, line.serve)
	for _, c := range []struct {
		args      []string
		status    int
		complaint string
	}{
		{[]string{"Dose", `{"millilitres": 5}`}, 0, ""},
		{[]string{"Dose", `{"millilitres": 6}`, wide}, 1, "layout differs"},
		{[]string{"Dose", `{"millilitres": 70000}`, wide, "--adapt"}, 1, `field "millilitres"`},
		{[]string{"Flush", wide}, 0, "the node does not describe pump.v1.Flush"},
		{[]string{"Dose", `{"millilitres": 7}`, wide, "--adapt"}, 0, ""},
	} {
		complaint := startBare(t, append([]string{"send", address}, c.args...)...).expectEnd(c.status)
		if !strings.Contains(complaint, c.complaint) || c.complaint == "" && complaint != "" {
			t.Errorf("%v: got %q", c.args, complaint)
		}
	}
	eventually(t, func() bool { return strings.Contains(text(t, doses), "7 ml") })
	expectText(t, doses, "5 ml\n7 ml\n")
}

// A cable joins the latest host to the latest board.
type cable struct {
	host  atomic.Pointer[net.Conn]
	board atomic.Pointer[io.ReadWriteCloser]
}

type writerFunc func([]byte)

func (f writerFunc) Write(data []byte) (int, error) {
	f(data)
	return len(data), nil
}

func (c *cable) plug(board io.ReadWriteCloser) {
	if old := c.board.Swap(&board); old != nil {
		_ = (*old).Close()
	}
	go io.Copy(writerFunc(func(data []byte) { //nolint:errcheck // It ends when the board does.
		if host := c.host.Load(); host != nil {
			_, _ = (*host).Write(data)
		}
	}), board)
}

func (c *cable) serve(host net.Conn) {
	c.host.Store(&host)
	_, _ = io.Copy(writerFunc(func(data []byte) { _, _ = (*c.board.Load()).Write(data) }), host)
}

func testReflashing(t *testing.T, pump, swapped cnode.Program) {
	const asBuilt, misread = "Flow {rpm: 3000, amps: 2}", "rpm: 2"
	record := filepath.Join(t.TempDir(), "capture.bin")
	for _, c := range []struct {
		flags []string
		after string
	}{
		{[]string{"--record", record}, "Flow {amps: 2, rpm: 3000}"},
		{[]string{"--schema", pumpSchema}, "the node's layout differs"},
		{[]string{"--schema", pumpSchema, "--adapt"}, asBuilt},
	} {
		var line cable
		line.plug(pump.Start(t, os.DevNull))
		r := startBare(t, append([]string{"monitor", peer(t, line.serve)}, c.flags...)...)
		r.skipTo(asBuilt, misread)
		line.plug(swapped.Start(t, os.DevNull))
		r.skipTo("ANNOUNCE {number: 0,", misread)
		r.skipTo("DESCRIPTION", misread)
		r.skipTo(c.after, misread)
		r.interrupt()
		r.expectEnd(0)
		_ = (*line.board.Load()).Close()
	}
	// The capture holds both schemas. It may begin or end within a frame, so the status does not matter.
	decoded, _ := protocol(t, "decode", "--frame", record).Output()
	if !bytes.Contains(decoded, []byte(asBuilt)) || !bytes.Contains(decoded, []byte("Flow {amps: 2, rpm: 3000}")) || bytes.Contains(decoded, []byte(misread)) {
		t.Errorf("the capture is:\n%s", decoded)
	}
}
