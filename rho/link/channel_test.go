package link_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rules-rho/rules_rho/rho/link"
)

func (l *line) callInBackground(request string) <-chan result {
	done := make(chan result, 1)
	go func() {
		response, err := l.host.Call(patiently(l.t), requestID, responseID, []byte(request))
		done <- result{string(response), err}
	}()
	return done
}

func isOwn(f link.Frame, kind byte) bool { return f.MsgID == 0 && f.Payload[0] == kind }

func TestTheFirstCallReachesAChannelThatIsSilent(t *testing.T) {
	l := newLine(t, link.Options{})
	var called atomic.Bool
	l.setLoss(func(fromHost bool, _ link.Frame) bool {
		called.CompareAndSwap(false, fromHost)
		return !called.Load()
	})
	mux, ran := echoMux("!", nil)
	l.plugNode(mux)
	l.wantAnswer("first", "first!")
	if formats := l.hostFormats(); ran.of("first") != 1 || formats[0] != 1 || slices.Contains(formats[1:], 1) {
		t.Errorf("it ran %d times, and the host sent formats %v", ran.of("first"), formats)
	}
	if peer := l.host.Peer(); peer.FrameFormat != 2 || peer.Build != "test 1.0" || peer.Slots != 8 || l.host.ChannelStats().RoundTrip <= 0 {
		t.Errorf("the host reports %+v and %+v", peer, l.host.ChannelStats())
	}
}

func TestAHostSendsOnlyFormat1UntilItHearsFormat2(t *testing.T) {
	l := newLine(t, link.Options{})
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Millisecond)
	defer cancel()
	_, err := l.host.Call(ctx, requestID, responseID, nil)
	wantError(t, err, context.DeadlineExceeded)
	mux, _ := echoMux("!", nil)
	l.plug(link.Options{Mux: mux})
	l.wantAnswer("plain", "plain!")
	if formats := l.hostFormats(); slices.Contains(formats, 2) || l.host.Peer().FrameFormat != 1 {
		t.Errorf("the host sent formats %v to %+v", formats, l.host.Peer())
	}
	_, err = l.host.Description(t.Context())
	wantError(t, err, link.ErrNoChannel)
}

func TestCallsRunOnceAndGetThroughLossInBothDirections(t *testing.T) {
	hostMux, hostRan := echoMux(" from the host", nil)
	l := newLine(t, link.Options{Mux: hostMux})
	nodeMux, nodeRan := echoMux(" from the node", nil)
	node := l.plugNode(nodeMux)
	l.greet()
	random := rand.New(rand.NewPCG(1, 1))
	l.setLoss(func(bool, link.Frame) bool { return random.IntN(5) == 0 })
	// A call that yields its slot is not repeated, so there are no more callers than slots.
	together(16, func(caller int) {
		conn, ran, name := l.host, nodeRan, " from the node"
		if caller%2 == 0 {
			conn, ran, name = node, hostRan, " from the host"
		}
		for i := range 12 {
			request := fmt.Sprint("call ", caller, "/", i)
			if got, err := conn.Call(patiently(t), requestID, responseID, []byte(request)); err != nil || string(got) != request+name || ran.of(request) != 1 {
				t.Errorf("%s got %q, %v, and ran %d times", request, got, err, ran.of(request))
			}
		}
	})
	if stats := l.host.ChannelStats(); stats.Lost == 0 || stats.Repeats == 0 || stats.Restarts != 0 {
		t.Errorf("the host counted %+v", stats)
	}
}

func TestTheAnswerToARepeatIsNotUnmatched(t *testing.T) {
	l := newLine(t, link.Options{})
	mux, _ := echoMux("!", nil)
	l.plugNode(mux)
	l.greet()
	// The first answer is held up until the second, and both arrive.
	var late []byte
	l.setLoss(func(fromHost bool, f link.Frame) bool {
		if f.MsgID != responseID || string(f.Payload) != "twice!" {
			return false
		}
		if late == nil {
			late, _ = link.AppendFrame2(nil, f, 0)
			return true
		}
		l.toHost <- late
		return false
	})
	l.wantAnswer("twice", "twice!")
	l.wantAnswer("once", "once!")
	if stats := l.host.Stats(); stats.Unmatched != 0 {
		t.Errorf("%+v", stats)
	}
}

func TestSlowCallsKeepNoOtherWaitingAndStillGetTheirAnswers(t *testing.T) {
	l, release := newLine(t, link.Options{}), make(chan struct{})
	mux, ran := echoMux("!", release)
	l.plugNode(mux)
	var slow []<-chan result
	for i := range 30 {
		slow = append(slow, l.callInBackground(fmt.Sprint("slow ", i)))
		eventually(t, "a slow call runs", func() bool { return ran.of(fmt.Sprint("slow ", i)) > 0 })
	}
	l.wantAnswer("stop", "stop!")
	close(release)
	for i, done := range slow {
		if got, request := <-done, fmt.Sprint("slow ", i); got != (result{request + "!", nil}) || ran.of(request) != 1 {
			t.Errorf("%s got %v, and ran %d times", request, got, ran.of(request))
		}
	}
}

func TestACallThatARestartedNodeMayHaveRunIsNotRepeated(t *testing.T) {
	l := newLine(t, link.Options{})
	mux, ran := echoMux("!", nil)
	l.plugNode(mux)
	l.greet()
	l.setLoss(func(_ bool, f link.Frame) bool { return f.MsgID == responseID })
	dispensed := l.callInBackground("dispense")
	eventually(t, "the call runs", func() bool { return ran.of("dispense") > 0 })
	l.plugNode(mux)
	err := (<-dispensed).err
	wantError(t, err, link.ErrRestarted)
	l.setLoss(nil)
	l.wantAnswer("next", "next!")
	if status := err.(interface{ HTTPStatus() int }).HTTPStatus(); ran.of("dispense") != 1 || l.host.ChannelStats().Restarts != 1 || status != 502 {
		t.Errorf("it ran %d times, with %+v and the status %d", ran.of("dispense"), l.host.ChannelStats(), status)
	}
}

func TestACallThatAPlainBoardMayHaveRunDoesNotGoAgainInFormat2(t *testing.T) {
	l := newLine(t, link.Options{})
	mux, ran := echoMux("!", nil)
	l.plug(link.Options{Mux: mux})
	l.wantAnswer("plain", "plain!")
	flashing := l.callInBackground("slow update")
	eventually(t, "the call runs", func() bool { return ran.of("slow update") > 0 })
	l.setLoss(func(_ bool, f link.Frame) bool { return f.MsgID == link.FailureID })
	l.plugNode(mux)
	wantError(t, (<-flashing).err, link.ErrRestarted)
	l.wantAnswer("channel", "channel!")
	if ran.of("slow update") != 1 {
		t.Errorf("it ran %d times", ran.of("slow update"))
	}
}

func TestABoardThatWasRolledBackIsReachedAfterOneSilentCall(t *testing.T) {
	l := newLine(t, link.Options{})
	mux, _ := echoMux("!", nil)
	l.plugNode(mux)
	l.wantAnswer("channel", "channel!")
	l.plug(link.Options{Mux: mux})
	eventually(t, "a call is answered in format 1", func() bool {
		ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
		defer cancel()
		_, err := l.host.Call(ctx, requestID, responseID, nil)
		return err == nil
	})
	if peer := l.host.Peer(); peer.FrameFormat != 1 {
		t.Errorf("the peer is %+v", peer)
	}
}

func TestACallThatGivesUpInSilenceEndsNoOther(t *testing.T) {
	l := newLine(t, link.Options{})
	mux, ran := echoMux("!", nil)
	l.plugNode(mux)
	l.greet()
	var sent atomic.Bool
	l.setLoss(func(_ bool, f link.Frame) bool { return sent.CompareAndSwap(false, f.MsgID == requestID) || true })
	patient := l.callInBackground("patient")
	eventually(t, "the call is sent", sent.Load)
	eventually(t, "the host seeks", func() bool {
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		defer cancel()
		_, _ = l.host.Call(ctx, requestID, responseID, []byte("hasty"))
		return l.host.Peer().FrameFormat == 0
	})
	l.setLoss(nil)
	if got := <-patient; got != (result{"patient!", nil}) || ran.of("patient") != 1 {
		t.Errorf("got %v, and it ran %d times", got, ran.of("patient"))
	}
}

func TestAfterARedialAHostGreetsAndSpeaksFormat1Meanwhile(t *testing.T) {
	mux, _ := echoMux("!", nil)
	boards := make(chan *link.Conn, 3)
	kinds := []*link.NodeOptions{{}, nil, {}}
	host, err := link.Open(t.Context(), func(context.Context) (io.ReadWriteCloser, error) {
		if len(kinds) == 0 {
			return nil, io.EOF
		}
		near, far := net.Pipe()
		boards <- link.NewConn(far, link.Options{Mux: mux, Node: kinds[0]})
		kinds = kinds[1:]
		return near, nil
	}, link.Options{Redial: true})
	if err != nil {
		t.Fatal(err)
	}
	defer host.Close()
	for _, want := range []int{2, 1, 2} {
		board := <-boards
		eventually(t, "the link is up", func() bool { return host.State() == link.Up })
		if _, err := host.Call(patiently(t), requestID, responseID, nil); err != nil || host.Peer().FrameFormat != want {
			t.Errorf("got %v from %+v, want format %d", err, host.Peer(), want)
		}
		_ = board.Close()
		eventually(t, "the link is down", func() bool { return host.State() == link.Down || len(boards) > 0 })
	}
}

func TestAnEchoChangesNothing(t *testing.T) {
	hostMux, hostRan := echoMux(" from the host", nil)
	l := newLine(t, link.Options{Mux: hostMux})
	var announcements atomic.Int32
	l.setLoss(func(fromHost bool, f link.Frame) bool {
		if isOwn(f, 0x81) {
			announcements.Add(1)
		}
		return false
	})
	l.mu.Lock()
	l.echo = true
	l.mu.Unlock()
	nodeMux, _ := echoMux(" from the node", nil)
	node := l.plugNode(nodeMux)
	l.greet()
	l.wantAnswer("a", "a from the node")
	before := announcements.Load()
	for range 20 {
		if err := node.Send(t.Context(), 7, nil); err != nil {
			t.Fatal(err)
		}
		l.wantAnswer("b", "b from the node")
	}
	if stats := l.host.ChannelStats(); stats.Lost != 0 || hostRan.of("b") != 0 || announcements.Load() != before {
		t.Errorf("%+v; the host ran %d calls, and the node announced itself %d more times", stats, hostRan.of("b"), announcements.Load()-before)
	}
}

func TestTheEchoOfAGreetingIsNoChannel(t *testing.T) {
	l := newLine(t, link.Options{})
	l.mu.Lock()
	l.echo = true
	l.mu.Unlock()
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	_ = l.host.Send(ctx, 7, nil)
	_, err := l.host.Greet(ctx)
	wantError(t, err, context.DeadlineExceeded)
	mux, _ := echoMux("!", nil)
	l.plug(link.Options{Mux: mux})
	l.wantAnswer("plain", "plain!")
}

func TestAFixedFormatIsKept(t *testing.T) {
	mux, ran := echoMux("!", nil)
	for format, board := range map[int]link.Options{1: {Mux: mux, Node: &link.NodeOptions{}}, 2: {Mux: mux}} {
		l := newLine(t, link.Options{FrameFormat: format})
		_ = l.plug(board).Send(t.Context(), 7, nil)
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		_, err := l.host.Call(ctx, requestID, responseID, []byte("never"))
		cancel()
		if formats := l.hostFormats(); !errors.Is(err, context.DeadlineExceeded) || slices.Contains(formats, 3-format) || ran.of("never") != 0 {
			t.Errorf("fixed at %d: %v, having sent formats %v", format, err, formats)
		}
	}
	_, err := newLine(t, link.Options{FrameFormat: 3}).host.Call(t.Context(), requestID, responseID, nil)
	if err == nil || !strings.Contains(err.Error(), "FrameFormat is 3") {
		t.Errorf("format 3 gives %v", err)
	}
}

func TestAStreamLosesItsOldestSamplesAndSaysHowMany(t *testing.T) {
	l := newLine(t, link.Options{})
	mux, _ := echoMux("!", nil)
	node := l.plugNode(mux)
	l.greet()
	subscribed, stop := context.WithCancel(t.Context())
	defer stop()
	go func() {
		for subscribed.Err() == nil {
			_ = node.Send(subscribed, 7, nil)
			time.Sleep(time.Millisecond)
		}
	}()
	var missed uint64
	var got []byte
	for payload, err := range l.host.Stream(link.WithMissed(patiently(t), func(n uint64) { missed += n }), 7) {
		if err != nil {
			t.Fatal(err)
		}
		if subscribed.Err() == nil {
			stop()
			time.Sleep(10 * time.Millisecond)
			for i := range 1000 {
				_ = node.Send(t.Context(), 7, []byte{byte(i / 4)})
			}
			l.wantAnswer("meanwhile", "meanwhile!")
			continue
		}
		if got = append(got, payload...); len(got) == 256 {
			break
		}
	}
	if got[0] != (1000-256)/4 || got[255] != 999/4 || missed < 1000-256 || missed != l.host.Stats().Missed {
		t.Errorf("got samples %d to %d, having missed %d", got[0], got[255], missed)
	}
}

func TestAStreamEndsWithItsLink(t *testing.T) {
	l := newLine(t, link.Options{})
	_ = l.host.Close()
	var errs []error
	for _, err := range l.host.Stream(t.Context(), 7) {
		errs = append(errs, err)
	}
	if len(errs) != 1 || !errors.Is(errs[0], link.ErrClosed) {
		t.Errorf("got %v", errs)
	}
}
