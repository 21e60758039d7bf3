// Package channel_test holds the channel of the C runtime to the Go host, and to its budgets.
package channel_test

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"hash/crc32"
	"io/fs"
	"os"
	"testing"
	"time"

	"github.com/rules-rho/rules_rho/internal/cnode"
	"github.com/rules-rho/rules_rho/rho/link"
	"github.com/rules-rho/rules_rho/tests/services/labv1"
)

//go:embed testdata
var testdata embed.FS

// newProject generates C for one schema, beside all the other files of testdata.
func newProject(t *testing.T, schema string, generateFlags ...string) cnode.Project {
	t.Helper()
	text, err := os.ReadFile(schema)
	if err != nil {
		t.Fatal(err)
	}
	p := cnode.New(t, map[string]string{"node.rho": string(text)}, generateFlags...)
	files, err := fs.Sub(testdata, "testdata")
	if err := errors.Join(err, os.CopyFS(p.Dir, files)); err != nil {
		t.Fatal(err)
	}
	return p
}

const labSchema = "../services/labv1/lab.rho"

func patient(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	t.Cleanup(cancel)
	return ctx
}

// The sanitizers triple the time of a build, and the fuzz targets always have them.
func sanitizeUnlessShort() []string {
	if testing.Short() {
		return nil
	}
	return cnode.Sanitize()
}

func TestGoUsesEverythingThatANodeOffers(t *testing.T) {
	t.Parallel()
	checks := sanitizeUnlessShort()
	t.Run("three lines", func(t *testing.T) { useLab(t, newProject(t, labSchema).Build(t, append(checks, "lab.c")...)) })
	t.Run("every option", func(t *testing.T) {
		options := []string{"lab.c", "-DQUEUED", "-DRHO_CHANNEL_NO_SCHEMA", "-DRHO_CRC32_LARGE_TABLE"}
		useLab(t, newProject(t, labSchema, "--c-buffers=static").Build(t, append(options, checks...)...))
	})
}

func useLab(t *testing.T, node cnode.Program) {
	for name, use := range map[string]func(*testing.T, lab){
		"calls": useCalls, "edge": useEdge, "upload": useUpload, "download": useDownload,
	} {
		t.Run(name, func(t *testing.T) {
			mux := new(link.Mux)
			conn := link.NewConn(node.Start(t), link.Options{Mux: mux})
			defer conn.Close()
			use(t, lab{patient(t), conn, mux, labv1.NewMotorLinkClient(conn)})
		})
	}
}

type lab struct {
	ctx   context.Context
	conn  *link.Conn
	mux   *link.Mux
	motor labv1.MotorService
}

func next(ctx context.Context, t *testing.T, events *link.Subscription) []byte {
	t.Helper()
	select {
	case frame := <-events.Frames():
		return frame.Payload
	case <-ctx.Done():
		t.Fatal("no event came")
		return nil
	}
}

func wantCode(t *testing.T, err error, code link.Code) {
	t.Helper()
	if failure := new(link.CallError); !errors.As(err, &failure) || failure.Code != code {
		t.Fatalf("got %v, want %v", err, code)
	}
}

func useCalls(t *testing.T, l lab) {
	for rpm := range int16(100) {
		if got, err := l.motor.SetSpeed(l.ctx, labv1.SetSpeedRequest{Rpm: rpm}); err != nil || got.Rpm != rpm {
			t.Fatalf("call %d gave %v, %v", rpm, got, err)
		}
	}
	_, err := l.motor.SetSpeed(l.ctx, labv1.SetSpeedRequest{Amps: 101})
	if refusal := (labv1.SetSpeedError{}); !errors.As(err, &refusal) || refusal.Reason != 101 {
		t.Errorf("got %v", err)
	}
	_, err = l.conn.Call(l.ctx, labv1.SetSpeedRequestEventID, labv1.SetSpeedResponseEventID, []byte{1, 0xFF, 0xFF, 0})
	wantCode(t, err, link.CodeInvalidArg)
	_, err = l.conn.Call(l.ctx, labv1.SetSpeedRequestEventID, labv1.SetSpeedResponseEventID, []byte{1})
	wantCode(t, err, link.CodeProtocol)
	_, err = l.conn.Call(l.ctx, 0x0300, 0x0301, []byte{1})
	wantCode(t, err, link.CodeNotFound)
	if peer := l.conn.Peer(); peer.FrameFormat != 2 || peer.DescriptionSize == 0 || peer.PieceSize < 128 {
		t.Errorf("the peer is %+v", peer)
	}
}

func useEdge(t *testing.T, l lab) {
	samples := l.conn.Subscribe(labv1.TelemetryEventID, 4)
	wantSample := func(count uint32) {
		t.Helper()
		var sample labv1.Telemetry
		if err := sample.UnmarshalBinary(next(l.ctx, t, samples)); err != nil || sample.Count != count {
			t.Fatalf("got %v, %v", sample, err)
		}
	}
	_, err := l.motor.Stop(l.ctx, labv1.StopRequest{})
	wantCode(t, err, link.CodeNotFound)
	l.mux.Handle(labv1.GetTimeRequestEventID, labv1.GetTimeResponseEventID, func(context.Context, []byte) ([]byte, error) {
		return (&labv1.GetTimeResponse{UnixMs: 1234}).MarshalBinary()
	})
	if _, err := l.motor.Stop(l.ctx, labv1.StopRequest{}); err != nil {
		t.Fatal(err)
	}
	wantSample(1234)
	if err := labv1.PublishTick(l.ctx, l.conn, labv1.Tick{UnixMs: 99}); err != nil {
		t.Fatal(err)
	}
	wantSample(99)
}

func pattern(from, size int) []byte {
	data := make([]byte, size)
	for i := range data {
		data[i] = byte((from + i) % 251)
	}
	return data
}

func useUpload(t *testing.T, l lab) {
	aborts, image := l.conn.Subscribe(labv1.FaultEventID, 4), pattern(0, 80000)
	_, err := l.motor.Update(l.ctx, labv1.UpdateRequest{Size: 13, Slot: 1}, bytes.NewReader(image))
	wantCode(t, err, link.CodeNoMem)
	_, err = l.motor.Update(l.ctx, labv1.UpdateRequest{Slot: 2}, bytes.NewReader(image))
	if refusal := (labv1.UpdateError{}); !errors.As(err, &refusal) || refusal.At != 70000 {
		t.Errorf("got %v", err)
	}
	if fault := next(l.ctx, t, aborts); -link.Code(fault[1]) != link.CodeIO {
		t.Errorf("it was aborted with -%d", fault[1])
	}
	for _, data := range [][]byte{image, nil} {
		got, err := l.motor.Update(l.ctx, labv1.UpdateRequest{Slot: 1}, bytes.NewReader(data))
		if err != nil || got.Size != uint64(len(data)) || got.Crc != crc32.ChecksumIEEE(data) {
			t.Errorf("%d bytes gave %v, %v", len(data), got, err)
		}
	}
}

func useDownload(t *testing.T, l lab) {
	var data bytes.Buffer
	_, err := l.motor.ReadLog(l.ctx, labv1.ReadLogRequest{Size: 80000}, &data)
	if refusal := (labv1.ReadLogError{}); !errors.As(err, &refusal) || refusal.At != 70000 {
		t.Errorf("got %v", err)
	}
	for _, size := range []int{0, 1, 160, 20000} {
		data.Reset()
		got, err := l.motor.ReadLog(l.ctx, labv1.ReadLogRequest{From: 7, Size: uint64(size)}, &data)
		if err != nil || got.Size != uint64(size) || !bytes.Equal(data.Bytes(), pattern(7, size)) {
			t.Errorf("%d bytes gave %v, %v and %d", size, got, err, data.Len())
		}
	}
}
