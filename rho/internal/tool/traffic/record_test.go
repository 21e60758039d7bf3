package traffic

import (
	"context"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/rules-rho/rules_rho/rho/link"
)

func TestARecordOverRedialsDecodesAsItWasShown(t *testing.T) {
	s := load(t, "enum MessageId { M = 9 }\nmessage M { x: u8 }")
	frame := func(x byte) string {
		data, _ := link.AppendFrame(nil, link.Frame{MsgID: 9, Payload: []byte{1, x}})
		return string(data)
	}
	streams := []string{
		frame(1) + frame(2)[:5],
		frame(3) + "noise\x00" + strings.TrimSuffix(frame(4), "\x00"),
		frame(5) + strings.Repeat("x", 70_000),
		frame(6),
		frame(7) + "noise\x00",
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	go func() {
		// The monitor dials once more only when it has dealt with the last stream.
		defer cancel()
		for _, stream := range append(streams, "") {
			if conn, err := listener.Accept(); err == nil {
				_, _ = io.WriteString(conn, stream)
				_ = conn.Close()
			}
		}
	}()
	monitor := Monitor{
		Frames: NewFrames(s), Peer: Peer{Address: "tcp://" + listener.Addr().String()},
		Record: filepath.Join(t.TempDir(), "capture.bin"), Redial: true, Tell: func(string) {},
	}
	var live, later strings.Builder
	if err := monitor.Run(ctx, &live); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	capture, err := os.ReadFile(monitor.Record)
	if want := streams[0] + "\x00" + streams[1] + "\x00" + streams[2] + "\x00" + streams[3] + streams[4]; err != nil || string(capture) != want {
		t.Errorf("the record has %d bytes, want %d; %v", len(capture), len(want), err)
	}
	replay := NewFrames(s)
	_ = replay.Decode(&later, strings.NewReader(string(capture)))
	shown := regexp.MustCompile(`(?m)^[0-9:.]{12} `).ReplaceAllString(live.String(), "")
	if shown != later.String() || replay.Counts != monitor.Frames.Counts || replay.Counts.Decoded != 6 {
		t.Errorf("live:\n%s\nfrom the record:\n%s", shown, &later)
	}
}
