package link_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/rules-rho/rules_rho/internal/plainframe"
	"github.com/rules-rho/rules_rho/rho/link"
	"github.com/rules-rho/rules_rho/tests/link/harness"
)

// The ids of node.Scale and node.Crash, worked out from their names.
const scaleID, crashID = 14746, 24680

// buildNode builds testdata/node.c for versions "V1", "V2" or both.
func buildNode(t *testing.T, versions ...string) string {
	t.Helper()
	w := newWorkspace(t)
	args := append([]string{"node.c"}, runtimeSources...)
	for _, version := range versions {
		folder := strings.ToLower(version)
		args = append(args, "-D"+version)
		args = append(args, w.generate(folder, "--c-prefix", version, absolute(t, "node"+folder+"/node.rho"))...)
	}
	return harness.Build(t, w.dir, "gcc", append(args, harness.Sanitize...)...)
}

// startNode runs a node until its input ends, or the test does.
func startNode(t *testing.T, program string, in, out *os.File) *exec.Cmd {
	t.Helper()
	node := exec.CommandContext(t.Context(), program)
	node.Stdin, node.Stdout, node.Stderr = in, out, os.Stderr
	if err := node.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = node.Wait() })
	return node
}

// A cable is a stream that, like a UART's, outlasts the node at its far end.
type cable struct {
	edgeIn, edgeOut, nodeIn, nodeOut *os.File
}

func newCable(t *testing.T) *cable {
	var c cable
	var there, back error
	c.nodeIn, c.edgeOut, there = os.Pipe()
	c.edgeIn, c.nodeOut, back = os.Pipe()
	if err := errors.Join(there, back); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = errors.Join(c.Close(), c.nodeIn.Close(), c.nodeOut.Close()) })
	return &c
}

func (c *cable) Read(data []byte) (int, error)  { return c.edgeIn.Read(data) }
func (c *cable) Write(data []byte) (int, error) { return c.edgeOut.Write(data) }
func (c *cable) Close() error                   { return errors.Join(c.edgeIn.Close(), c.edgeOut.Close()) }

// patient bounds a test that would otherwise hang when it fails.
func patient(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	t.Cleanup(cancel)
	return ctx
}

// scaleMessage is the request, and the response, of Scale in node.v1.
func scaleMessage(value uint32) []byte { return binary.LittleEndian.AppendUint32([]byte{1}, value) }

func checkScale(ctx context.Context, conn *link.Conn, value uint32) error {
	response, err := conn.Call(ctx, scaleID, scaleID+1, scaleMessage(value))
	if err == nil && !bytes.Equal(response, scaleMessage(2*value)) {
		return fmt.Errorf("twice %d came back as %x", value, response)
	}
	return err
}

func TestTheNextCallWorksAfterARestartInMidFrame(t *testing.T) {
	t.Parallel()
	program, cable := buildNode(t, "V1"), newCable(t)
	node := startNode(t, program, cable.nodeIn, cable.nodeOut)
	conn := link.NewConn(cable, link.Options{})
	defer conn.Close()

	ctx, giveUp := context.WithCancel(patient(t))
	go func() {
		_ = node.Wait()
		giveUp()
	}()
	if _, err := conn.Call(ctx, crashID, crashID+1, []byte{1}); !errors.Is(err, context.Canceled) {
		t.Fatalf("half an answer gave %v", err)
	}
	// The new node wakes in the middle of a request, which breaks off too.
	if _, err := cable.Write(plainframe.Frame(scaleID, 7, scaleMessage(1))[4:12]); err != nil {
		t.Fatal(err)
	}
	startNode(t, program, cable.nodeIn, cable.nodeOut)
	if err := checkScale(patient(t), conn, 21); err != nil || conn.Stats().Dropped != 1 {
		t.Errorf("got %v and %+v", err, conn.Stats())
	}
}

func TestOneFirmwareServesTwoVersionsOfAnRPC(t *testing.T) {
	t.Parallel()
	cable := newCable(t)
	startNode(t, buildNode(t, "V1", "V2"), cable.nodeIn, cable.nodeOut)
	conn := link.NewConn(cable, link.Options{})
	defer conn.Close()
	for request, want := range map[string]string{
		"\x01\x05\x00\x00\x00":         "010a000000 <nil>",
		"\x02\x03\x00\x05\x00\x00\x00": "020f00000000000000 <nil>",
		"\x03\x05\x00\x00\x00":         " the call failed with PROTOCOL",
	} {
		response, err := conn.Call(patient(t), scaleID, scaleID+1, []byte(request))
		if got := fmt.Sprintf("%x %v", response, err); got != want {
			t.Errorf("%x: got %s, want %s", request, got, want)
		}
	}
	if stats := conn.Stats(); stats.Received != 3 {
		t.Errorf("three calls gave %+v", stats)
	}
}

func awaitState(t *testing.T, conn *link.Conn, want link.State) {
	t.Helper()
	for ctx := patient(t); conn.State() != want; time.Sleep(time.Millisecond) {
		if ctx.Err() != nil {
			t.Fatalf("the link is %v, and never %v", conn.State(), want)
		}
	}
}
