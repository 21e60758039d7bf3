package link_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"iter"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rules-rho/rules_rho/rho/link"
	"github.com/rules-rho/rules_rho/tests/services/labswapped"
	"github.com/rules-rho/rules_rho/tests/services/labv1"
)

// A sharedLine's host is shared.
type sharedLine struct {
	*line
	address string
}

func newSharedLine(t *testing.T, options link.Options) sharedLine {
	t.Chdir(t.TempDir())
	return shareAt(newLine(t, options), "unix://port")
}

func shareAt(l *line, address string) sharedLine {
	share, err := l.host.Share(l.t.Context(), address)
	if err != nil {
		l.t.Fatal(err)
	}
	l.t.Cleanup(share.Close)
	return sharedLine{l, share.Address()}
}

func (l sharedLine) dial(options link.Options) *link.Conn {
	conn, err := link.Dial(l.t.Context(), l.address, options)
	if err != nil {
		l.t.Fatal(err)
	}
	l.t.Cleanup(func() { _ = conn.Close() })
	return conn
}

func (l sharedLine) dialGreeted(options link.Options) *link.Conn {
	conn := l.dial(options)
	if _, err := conn.Greet(patiently(l.t)); err != nil {
		l.t.Fatal(err)
	}
	return conn
}

// dialStalled returns a client that reads nothing.
func (l sharedLine) dialStalled() net.Conn {
	network, target, _ := strings.Cut(l.address, "://")
	stream, err := net.Dial(network, target)
	if err != nil {
		l.t.Fatal(err)
	}
	l.t.Cleanup(func() { _ = stream.Close() })
	return stream
}

func TestEachClientOfAShareGetsItsOwnAnswers(t *testing.T) {
	for name, node := range map[string]*link.NodeOptions{"plain link": nil, "lossy channel": {}} {
		t.Run(name, func(t *testing.T) {
			l := newSharedLine(t, link.Options{})
			mux, ran := echoMux("!", nil)
			l.plug(link.Options{Mux: mux, Node: node})
			l.wantAnswer("first", "first!")
			if random := rand.New(rand.NewPCG(1, 1)); node != nil {
				l.setLoss(func(bool, link.Frame) bool { return random.IntN(10) == 0 })
			}
			conns := []*link.Conn{l.host, l.dial(link.Options{}), l.dial(link.Options{}), l.dial(link.Options{})}
			// No more than the node has slots, or a call that is slow to start could yield its own and lose its one answer.
			together(8, func(caller int) {
				for i := range 25 {
					request := fmt.Sprint(caller, "/", i)
					got, err := conns[caller%4].Call(patiently(t), requestID, responseID, []byte(request))
					if err != nil || string(got) != request+"!" || ran.of(request) != 1 {
						t.Errorf("call %s ran %d times, and got %q, %v", request, ran.of(request), got, err)
					}
				}
			})
		})
	}
}

func TestAWatcherSeesTheOthersCalls(t *testing.T) {
	for name, node := range map[string]*link.NodeOptions{"plain link": nil, "channel": {}} {
		t.Run(name, func(t *testing.T) {
			l := newSharedLine(t, link.Options{})
			mux, _ := echoMux("!", nil)
			l.plug(link.Options{Mux: mux, Node: node})
			watcher, caller := l.dial(link.Options{}), l.dial(link.Options{})
			for _, conn := range []*link.Conn{caller, watcher} {
				if _, err := conn.Call(patiently(t), requestID, responseID, []byte("hello")); err != nil {
					t.Fatal(err)
				}
			}
			requests, responses := watcher.Subscribe(requestID, 8), watcher.Subscribe(responseID, 8)
			// The frames of the calls above may still be on their way to the watcher.
			next := func(s *link.Subscription) link.Frame {
				for {
					if frame := nextFrame(t, s); !bytes.HasPrefix(frame.Payload, []byte("hello")) {
						return frame
					}
				}
			}
			for request, conn := range map[string]*link.Conn{"the owner's": l.host, "a client's": caller} {
				if _, err := conn.Call(patiently(t), requestID, responseID, []byte(request)); err != nil {
					t.Fatal(err)
				}
				asked, answered := next(requests), next(responses)
				if string(asked.Payload) != request || string(answered.Payload) != request+"!" || asked.TxID+answered.TxID != 0 {
					t.Errorf("for %s, it saw %v and %v", request, asked, answered)
				}
			}
		})
	}
}

func nextFrame(t *testing.T, s *link.Subscription) link.Frame {
	t.Helper()
	select {
	case frame := <-s.Frames():
		return frame
	case <-patiently(t).Done():
		t.Fatal("no frame came")
		return link.Frame{}
	}
}

func TestAClientThatStallsOrDiesHarmsNoOther(t *testing.T) {
	const eventID, events = 0x0300, 200
	for name, node := range map[string]*link.NodeOptions{"plain link": nil, "channel": {}} {
		t.Run(name, func(t *testing.T) {
			l := newSharedLine(t, link.Options{})
			mux, ran := echoMux("!", nil)
			board := l.plug(link.Options{Mux: mux, Node: node})
			l.dialStalled()
			dying, reader := l.dial(link.Options{}), l.dial(link.Options{})
			go func() { _, _ = dying.Call(t.Context(), requestID, responseID, []byte("slow")) }()
			eventually(t, "the slow call runs", func() bool { return ran.of("slow") == 1 })
			_ = dying.Close()
			if _, err := reader.Call(patiently(t), requestID, responseID, []byte("first")); err != nil {
				t.Fatal(err)
			}

			// These are more than the stalled client's socket holds.
			samples, padding := reader.Subscribe(eventID, 1), bytes.Repeat([]byte{1}, 4000)
			for i := range events {
				if err := board.Send(patiently(t), eventID, fmt.Append(padding, i)); err != nil {
					t.Fatal(err)
				}
				if got := nextFrame(t, samples).Payload[len(padding):]; string(got) != fmt.Sprint(i) {
					t.Fatalf("event %d is %s", i, got)
				}
			}
			l.wantAnswer("last", "last!")
		})
	}
}

func TestAClientNoticesARestart(t *testing.T) {
	l := newSharedLine(t, link.Options{})
	mux, ran := echoMux("!", nil)
	l.plugNode(mux)
	client, ended := l.dialGreeted(link.Options{}), make(chan error)
	go func() {
		_, err := client.Call(patiently(t), requestID, responseID, []byte("slow"))
		ended <- err
	}()
	eventually(t, "the call runs", func() bool { return ran.of("slow") == 1 })
	l.plugNode(mux)
	wantError(t, <-ended, link.ErrRestarted)
	got, err := client.Call(patiently(t), requestID, responseID, []byte("next"))
	if string(got) != "next!" || err != nil || ran.of("slow") != 1 || client.Peer().Build != "test 1.0" {
		t.Errorf("got %q, %v, from %+v", got, err, client.Peer())
	}
}

func TestACallThatItsClientGaveUpIsNotSentLater(t *testing.T) {
	l := newSharedLine(t, link.Options{FrameFormat: 2})
	mux, ran := echoMux("!", nil)
	l.plugNode(mux)
	client := l.dialGreeted(link.Options{FrameFormat: 2})
	var lastTry atomic.Int64
	l.setLoss(func(_ bool, f link.Frame) bool {
		if f.MsgID == requestID {
			lastTry.Store(time.Now().UnixMilli())
		}
		return true
	})
	ctx, cancel := context.WithCancel(t.Context())
	go func() { _, _ = client.Call(ctx, requestID, responseID, []byte("stale")) }()
	eventually(t, "the call is passed on", func() bool { return lastTry.Load() != 0 })
	cancel()
	eventually(t, "the repeats stop", func() bool { return time.Now().UnixMilli()-lastTry.Load() > 1200 })
	l.setLoss(nil)
	if _, err := client.Call(patiently(t), requestID, responseID, []byte("fresh")); err != nil || ran.of("stale") != 0 {
		t.Errorf("%v, and the stale call ran %d times", err, ran.of("stale"))
	}
}

// labMotor has transfers, and no events.
type labMotor struct{ labv1.MotorService }

func (labMotor) Telemetry(context.Context) iter.Seq2[labv1.Telemetry, error] {
	return func(func(labv1.Telemetry, error) bool) {}
}

func (labMotor) Fault(context.Context) iter.Seq2[labv1.Fault, error] {
	return func(func(labv1.Fault, error) bool) {}
}

func (labMotor) SetSpeed(_ context.Context, request labv1.SetSpeedRequest) (labv1.SetSpeedResponse, error) {
	return labv1.SetSpeedResponse{Rpm: request.Rpm}, nil
}

func (labMotor) Update(_ context.Context, _ labv1.UpdateRequest, data io.Reader) (labv1.UpdateResponse, error) {
	check := crc32.NewIEEE()
	n, err := io.Copy(check, data)
	return labv1.UpdateResponse{Size: uint64(n), Crc: check.Sum32()}, err
}

func (labMotor) ReadLog(_ context.Context, request labv1.ReadLogRequest, data io.Writer) (labv1.ReadLogResponse, error) {
	_, err := data.Write(noise(int(request.Size)))
	return labv1.ReadLogResponse{Size: request.Size}, err
}

func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(size)}).Read(data)
	return data
}

type labClock struct {
	now   uint64
	calls *atomic.Int32
}

func (c labClock) GetTime(context.Context, labv1.GetTimeRequest) (labv1.GetTimeResponse, error) {
	c.calls.Add(1)
	return labv1.GetTimeResponse{UnixMs: c.now}, nil
}

func (labClock) Tick(context.Context) iter.Seq2[labv1.Tick, error] {
	return func(func(labv1.Tick, error) bool) {}
}

func (l sharedLine) plugLab() *link.Conn {
	var mux link.Mux
	labv1.ServeMotor(&mux, labMotor{})
	return l.plugNode(&mux)
}

func TestEachClientComparesItsOwnLayouts(t *testing.T) {
	l := newSharedLine(t, link.Options{})
	l.plugLab()
	request := labswapped.SetSpeedRequest{Rpm: 1234}
	_, err := labswapped.NewMotorLinkClient(l.dial(link.Options{})).SetSpeed(patiently(t), request)
	wantError(t, err, link.ErrLayout)
	got, err := labswapped.NewMotorLinkClient(l.dial(link.Options{Adapt: true})).SetSpeed(patiently(t), request)
	if got.Rpm != 1234 || err != nil {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestClientsTakeTurnsAtTransfers(t *testing.T) {
	l := newSharedLine(t, link.Options{})
	l.plugLab()
	// This upload never ends, until its client dies.
	dying, begun := l.dial(link.Options{}), make(chan struct{})
	endless, feed := io.Pipe()
	go func() {
		_, _ = labv1.NewMotorLinkClient(dying).Update(t.Context(), labv1.UpdateRequest{Slot: 1}, endless)
	}()
	go func() {
		_, _ = feed.Write([]byte("begun"))
		close(begun)
	}()
	<-begun
	defer feed.Close()
	time.AfterFunc(50*time.Millisecond, func() { _ = dying.Close() })

	sizes := []int{0, 1, 1024, 300_000}
	together(len(sizes), func(i int) {
		motor, data := labv1.NewMotorLinkClient(l.dial(link.Options{})), noise(sizes[i])
		got, err := motor.Update(patiently(t), labv1.UpdateRequest{Slot: 1}, bytes.NewReader(data))
		if err != nil || got.Size != uint64(len(data)) || got.Crc != crc32.ChecksumIEEE(data) {
			t.Errorf("an upload of %d gave %v, %v", len(data), got, err)
		}
		var log bytes.Buffer
		if _, err := motor.ReadLog(patiently(t), labv1.ReadLogRequest{Size: uint64(len(data))}, &log); err != nil || !bytes.Equal(log.Bytes(), data) {
			t.Errorf("a download of %d gave %d bytes, %v", len(data), log.Len(), err)
		}
	})
}

func TestOneClientAtATimeServesTheNode(t *testing.T) {
	l := newSharedLine(t, link.Options{})
	node := labv1.NewClockLinkClient(l.plugLab())
	l.dialStalled()
	l.dialGreeted(link.Options{})
	_, err := node.GetTime(patiently(t), labv1.GetTimeRequest{})
	if failure := new(link.CallError); !errors.As(err, &failure) || failure.Code != link.CodeNotFound {
		t.Fatalf("with no server, got %v", err)
	}

	var calls atomic.Int32
	servers := map[uint64]*link.Conn{}
	for _, now := range []uint64{1, 2} {
		var mux link.Mux
		labv1.ServeClock(&mux, labClock{now, &calls})
		servers[now] = l.dialGreeted(link.Options{Mux: &mux})
	}
	for len(servers) > 0 {
		var first labv1.GetTimeResponse
		// A call that was on its way to the last server fails with it.
		eventually(t, "a server is found", func() bool {
			first, err = node.GetTime(patiently(t), labv1.GetTimeRequest{})
			return err == nil
		})
		calls.Store(0)
		for range 5 {
			if got, err := node.GetTime(patiently(t), labv1.GetTimeRequest{}); got != first || err != nil {
				t.Fatalf("got %v, %v after %v", got, err, first)
			}
		}
		if calls.Load() != 5 {
			t.Errorf("5 calls ran %d times", calls.Load())
		}
		_ = servers[first.UnixMs].Close()
		delete(servers, first.UnixMs)
	}
}

func TestWhatAClientPublishesOutlivesIt(t *testing.T) {
	const eventID = 0x0300
	l := newSharedLine(t, link.Options{})
	heard, client := l.plugNode(nil).Subscribe(eventID, 100), l.dialGreeted(link.Options{})
	for i := range 100 {
		if err := client.Send(patiently(t), eventID, []byte{byte(i)}); err != nil {
			t.Fatal(err)
		}
	}
	_ = client.Close()
	for i := range 100 {
		if got := nextFrame(t, heard).Payload; got[0] != byte(i) {
			t.Fatalf("event %d is %v", i, got)
		}
	}
}

func TestTCPIsOnLoopbackAndAWebPageCannotPostFrames(t *testing.T) {
	l := shareAt(newLine(t, link.Options{}), "tcp://:0")
	if !strings.HasPrefix(l.address, "tcp://127.0.0.1:") {
		t.Errorf("it listens at %s", l.address)
	}
	mux, ran := echoMux("!", nil)
	l.plug(link.Options{Mux: mux})
	request, _ := link.AppendFrame([]byte("POST / HTTP/1.1\r\n\r\n\x00"), link.Frame{MsgID: requestID, TxID: 1, Payload: []byte("posted")})
	browser := l.dialStalled()
	_, _ = browser.Write(request)
	_ = browser.SetReadDeadline(time.Now().Add(time.Minute))
	if answer, err := io.ReadAll(browser); len(answer) > 0 || errors.Is(err, os.ErrDeadlineExceeded) || ran.of("posted") > 0 {
		t.Errorf("got %x, %v", answer, err)
	}
}

func TestListenKeepsASocketToItsOwner(t *testing.T) {
	t.Chdir(t.TempDir())
	listen := func(path string) (net.Listener, error) { return link.Listen(t.Context(), "unix://"+path) }
	first, err := listen("port")
	if err != nil {
		t.Fatal(err)
	}
	if info, err := os.Stat("port"); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("%v, %v", info.Mode(), err)
	}
	if err := os.WriteFile("notes", []byte("kept"), 0o600); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		"port": "another program listens", "notes": "is not a socket", "@port": "abstract", filepath.Join("no", "port"): "no such file",
	} {
		if _, err := listen(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", path, err, want)
		}
	}
	// A program that is killed leaves its socket behind.
	first.(*net.UnixListener).SetUnlinkOnClose(false)
	_ = first.Close()
	second, err := listen("port")
	if err != nil {
		t.Fatal(err)
	}
	_ = second.Close()
}
