package export_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/rules-rho/rules_rho/rho/internal/tool/capture"
	"github.com/rules-rho/rules_rho/rho/internal/tool/export"
	"github.com/rules-rho/rules_rho/rho/link"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// The programs that read an export test its content, in ../capture/clients.

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// recording makes a capture as it is read, and notes the most memory that is live meanwhile.
type recording struct {
	bytes.Buffer
	writer *capture.Writer
	record capture.Record
	// left counts the records to come, and memory is measured once in every of them.
	left, every int
	peak        uint64
}

func newRecording(text string, payload []byte, count int) *recording {
	s := must(schema.Loader{FS: fstest.MapFS{"s.rho": {Data: []byte(text)}}}.Load("s.rho"))
	line := bytes.Trim(must(link.AppendFrame(nil, link.Frame{MsgID: 7, Payload: payload})), "\x00")
	r := &recording{left: count, every: max(1, count/10)}
	r.record = capture.Record{Time: time.Unix(1e9, 0), Kind: capture.Frame, Format: 1, Data: line, Schema: capture.SchemaOf(s)}
	r.writer = must(capture.NewWriter(&r.Buffer))
	return r
}

func (r *recording) Read(data []byte) (int, error) {
	if r.Len() == 0 && r.left > 0 {
		r.left, r.record.Time = r.left-1, r.record.Time.Add(time.Millisecond)
		must(0, r.writer.Write(r.record))
		if r.left%r.every == 0 {
			var stats runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&stats)
			r.peak = max(r.peak, stats.HeapAlloc)
		}
	}
	return r.Buffer.Read(data)
}

var formats = map[string]func(export.Export, context.Context, string) error{
	"mcap": export.Export.MCAP,
	"csv": func(e export.Export, ctx context.Context, path string) error {
		_, err := e.CSV(ctx, path)
		return err
	},
}

const sample = "message Sample @id(7) { uptime: u32  rpm: i16  load: f32 }"

var payload = []byte{1, 1, 2, 3, 4, 5, 6, 0, 0, 0xC0, 0x3F}

func TestTenTimesTheCaptureTakesNoMoreMemory(t *testing.T) {
	for name, run := range formats {
		peak := func(count int) uint64 {
			in, news := newRecording(sample, payload, count), ""
			must(0, run(export.Export{Capture: in, Tell: func(text string) { news = text }}, t.Context(), filepath.Join(t.TempDir(), "out")))
			if !strings.HasPrefix(news, fmt.Sprint(count, " messages exported")) {
				t.Fatal(news)
			}
			return in.peak
		}
		// The margin is less than two bytes for each further message.
		small, large := peak(20_000), peak(200_000)
		if t.Logf("%s: %d bytes, and then %d", name, small, large); large > small+300_000 {
			t.Errorf("%s grows", name)
		}
	}
}

func TestAMessageWithTooManyLeavesIsRefusedAtOnce(t *testing.T) {
	const depth = 40
	text := "message M @id(7) { u: U0 }"
	for i := range depth {
		text += fmt.Sprintf(" union U%d { a: U%d = 1  b: U%[2]d = 2 }", i, i+1)
	}
	text += fmt.Sprintf(" message U%d {}", depth)
	for name, run := range formats {
		out := filepath.Join(t.TempDir(), "out")
		err := run(export.Export{Capture: newRecording(text, append([]byte{1}, make([]byte, 4*depth+1)...), 1)}, t.Context(), out)
		if _, missing := os.Stat(out); err == nil || !strings.Contains(err.Error(), "too many to export") || missing == nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestAFullDiskIsReported(t *testing.T) {
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip(err)
	}
	err := export.Export{Capture: newRecording(sample, payload, 3), Tell: func(string) {}}.MCAP(t.Context(), "/dev/full")
	if err == nil || !strings.Contains(err.Error(), "no space") {
		t.Errorf("got %v", err)
	}
}

func BenchmarkExport(b *testing.B) {
	file := must(io.ReadAll(newRecording(sample, payload, 100_000)))
	for name, run := range formats {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(file)))
			for b.Loop() {
				must(0, run(export.Export{Capture: bytes.NewReader(file), Tell: func(string) {}}, b.Context(), filepath.Join(b.TempDir(), "out")))
			}
		})
	}
}
