package link_test

import (
	"context"
	"io"
	"net"
	"runtime"
	"testing"

	"github.com/rules-rho/rules_rho/rho/link"
)

// A gauge is an endless reader and a writer, which notes the most that is alive on the heap.
type gauge struct {
	every, moved int64
	most         uint64
}

func (g *gauge) Read(p []byte) (int, error) { return g.Write(p) }

func (g *gauge) Write(p []byte) (int, error) {
	if g.moved += int64(len(p)); g.moved >= g.every {
		var memory runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&memory)
		g.moved, g.most = 0, max(g.most, memory.HeapAlloc)
	}
	return len(p), nil
}

// BenchmarkTransferMemory reports the live heap of both ends during a gigabyte, over that during a megabyte.
func BenchmarkTransferMemory(b *testing.B) {
	for _, direction := range []string{"upload", "download"} {
		b.Run(direction, func(b *testing.B) {
			var ratio float64
			for b.Loop() {
				small := heapDuring(b, direction == "upload", 1<<20)
				ratio = float64(heapDuring(b, direction == "upload", 1<<30)) / float64(small)
			}
			b.ReportMetric(ratio, "gigabyte/megabyte")
		})
	}
}

func heapDuring(b *testing.B, isUpload bool, size int64) uint64 {
	var mux link.Mux
	heap := &gauge{every: size / 16}
	mux.HandleUpload(nil, "", 1, 2, func(context.Context, []byte, io.Reader) ([]byte, error) { return nil, nil })
	mux.HandleDownload(nil, "", 3, 4, func(_ context.Context, _ []byte, data io.Writer) ([]byte, error) {
		_, err := io.CopyN(data, heap, size)
		return nil, err
	})
	near, far := net.Pipe()
	host, node := link.NewConn(near, link.Options{FrameFormat: 2}), link.NewConn(far, link.Options{Mux: &mux, Node: &link.NodeOptions{}})
	defer func() {
		_, _ = host.Close(), node.Close()
		_, _ = <-host.Done(), <-node.Done()
	}()
	var err error
	if isUpload {
		_, err = host.Upload(b.Context(), 1, 2, nil, io.LimitReader(heap, size))
	} else {
		_, err = host.Download(b.Context(), 3, 4, nil, io.Discard)
	}
	if err != nil {
		b.Fatal(err)
	}
	return heap.most
}
