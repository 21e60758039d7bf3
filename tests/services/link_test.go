package services_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"net"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rules-rho/rules_rho/rho/link"
	lab "github.com/rules-rho/rules_rho/tests/services/labv1"
)

func init() {
	routes["channel"] = overChannel
	routes["gateway"] = func(t *testing.T, s lab.MotorService) lab.MotorService { return clientOf(serve(t, overChannel(t, s))) }
}

func overChannel(t *testing.T, service lab.MotorService) lab.MotorService {
	host, _ := connect(t, link.Options{}, channelNode(service))
	return lab.NewMotorLinkClient(host)
}

func plainNode(service lab.MotorService) link.Options {
	var mux link.Mux
	lab.ServeMotor(&mux, service)
	return link.Options{Mux: &mux}
}

func channelNode(service lab.MotorService) link.Options {
	options := plainNode(service)
	options.Node = &link.NodeOptions{}
	return options
}

// line joins a host to whichever node was plugged in last.
type line struct {
	t       *testing.T
	hostEnd net.Conn
	mu      sync.Mutex
	nodeEnd net.Conn
}

func open(t *testing.T, options link.Options) (*link.Conn, net.Conn) {
	near, far := net.Pipe()
	conn := link.NewConn(near, options)
	t.Cleanup(func() { conn.Close() })
	return conn, far
}

func newLine(t *testing.T, options link.Options) (*link.Conn, *line) {
	host, hostEnd := open(t, options)
	l := &line{t: t, hostEnd: hostEnd}
	go func() {
		_, _ = io.Copy(writerFunc(func(data []byte) (int, error) {
			l.mu.Lock()
			nodeEnd := l.nodeEnd
			l.mu.Unlock()
			if nodeEnd != nil {
				_, _ = nodeEnd.Write(data)
			}
			return len(data), nil
		}), hostEnd)
	}()
	return host, l
}

func (l *line) plug(options link.Options) *link.Conn {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.nodeEnd != nil {
		l.nodeEnd.Close()
	}
	node, nodeEnd := open(l.t, options)
	l.nodeEnd = nodeEnd
	go func() { _, _ = io.Copy(l.hostEnd, nodeEnd) }()
	return node
}

func connect(t *testing.T, hostOptions, nodeOptions link.Options) (host, node *link.Conn) {
	host, l := newLine(t, hostOptions)
	return host, l.plug(nodeOptions)
}

func overBothFormats(t *testing.T, test func(t *testing.T, node func(lab.MotorService) link.Options)) {
	t.Run("plain", func(t *testing.T) { test(t, plainNode) })
	t.Run("channel", func(t *testing.T) { test(t, channelNode) })
}

func TestAServedErrorReachesTheCaller(t *testing.T) {
	cases := []struct {
		returned error
		code     link.Code
		detail   string
	}{
		{errBroken, link.CodeFail, ""},
		{lab.SetSpeedError{}, link.CodeFail, "\x01\x00"},
		{fmt.Errorf("wrapped: %w", &lab.SetSpeedError{Reason: 7}), link.CodeFail, "\x01\x07"},
		{errors.Join(lab.SetSpeedError{Reason: 8}, &link.CallError{Code: link.CodeBusy}), link.CodeBusy, "\x01\x08"},
		{&link.CallError{Code: link.CodeIO, Detail: []byte("\x01 of another rpc")}, link.CodeIO, ""},
		{context.DeadlineExceeded, link.CodeTimeout, ""},
		{errors.ErrUnsupported, link.CodeNotSupported, ""},
	}
	overBothFormats(t, func(t *testing.T, node func(lab.MotorService) link.Options) {
		host, _ := connect(t, link.Options{}, node(motor{setSpeed: func(_ context.Context, request lab.SetSpeedRequest) (lab.SetSpeedResponse, error) {
			return lab.SetSpeedResponse{}, cases[request.Rpm].returned
		}}))
		check := func(err error, code link.Code, detail string) {
			var failed *link.CallError
			if !errors.As(err, &failed) || failed.Code != code || string(failed.Detail) != detail || errors.As(err, new(lab.SetSpeedError)) != (detail != "") {
				t.Errorf("got %v, not %v with %q", err, code, detail)
			}
		}
		for i, c := range cases {
			_, err := lab.NewMotorLinkClient(host).SetSpeed(patient(t), lab.SetSpeedRequest{Rpm: int16(i)})
			check(err, c.code, c.detail)
		}
		for request, code := range map[string]link.Code{"\x01\xff\x7f\x00": link.CodeInvalidArg, "\x01": link.CodeProtocol} {
			_, err := host.Call(patient(t), lab.SetSpeedRequestEventID, lab.SetSpeedResponseEventID, []byte(request))
			check(err, code, "")
		}
	})
}

// callOnly is a wrapper as the first release allowed.
type callOnly func(ctx context.Context, requestID, responseID uint16, request []byte) ([]byte, error)

func (f callOnly) Call(ctx context.Context, requestID, responseID uint16, request []byte) ([]byte, error) {
	return f(ctx, requestID, responseID, request)
}

type olderFailure string

func (f olderFailure) Error() string       { return "the call failed with " + string(f) }
func (olderFailure) FailureDetail() []byte { return nil }

func TestInvalidArgIsKnownWithOrWithoutACode(t *testing.T) {
	for failure, invalid := range map[error]bool{
		olderFailure("INVALID_ARG"): true, olderFailure("IO"): false, &link.CallError{Code: link.CodeInvalidArg}: true, &link.CallError{Code: link.CodeIO}: false,
	} {
		node := callOnly(func(context.Context, uint16, uint16, []byte) ([]byte, error) { return nil, failure })
		if _, err := lab.NewMotorLinkClient(node).SetSpeed(t.Context(), lab.SetSpeedRequest{}); (statusOf(err) == 400) != invalid {
			t.Errorf("%v has the status %d", err, statusOf(err))
		}
	}
}

func transferErrors(t *testing.T, client lab.MotorService) []error {
	_, uploadErr := client.Update(patient(t), anUpdate, noise(1))
	_, downloadErr := client.ReadLog(patient(t), lab.ReadLogRequest{}, io.Discard)
	return []error{uploadErr, downloadErr}
}

func TestACallerThatOnlyCallsIsUnsupported(t *testing.T) {
	client := lab.NewMotorLinkClient(callOnly(nil))
	_, streamErr := first(client.Telemetry(t.Context()))
	for _, err := range append(transferErrors(t, client), streamErr, lab.PublishSetpoint(t.Context(), callOnly(nil), lab.Setpoint{})) {
		if !errors.Is(err, errors.ErrUnsupported) || !strings.Contains(err.Error(), "callOnly has no method") {
			t.Error(err)
		}
	}
}

func TestAPlainLinkHasEventsButNoTransfers(t *testing.T) {
	host, _ := connect(t, link.Options{}, plainNode(motor{telemetry: counting(time.Millisecond)}))
	direct := lab.NewMotorLinkClient(host)
	for _, client := range []lab.MotorService{direct, clientOf(serve(t, direct))} {
		for _, err := range transferErrors(t, client) {
			if !errors.Is(err, errors.ErrUnsupported) || !strings.Contains(err.Error(), "channel") {
				t.Error(err)
			}
		}
		if sample, err := first(client.Telemetry(patient(t))); sample.Count == 0 || err != nil {
			t.Error(sample, err)
		}
	}
}

type clock struct{}

func (clock) GetTime(context.Context, lab.GetTimeRequest) (lab.GetTimeResponse, error) {
	return lab.GetTimeResponse{UnixMs: 1234, Zone: 2}, nil
}

func (clock) Tick(ctx context.Context) iter.Seq2[lab.Tick, error] {
	return func(yield func(lab.Tick, error) bool) {
		for ctx.Err() == nil && yield(lab.Tick{UnixMs: 5678, Zone: 3}, nil) {
			time.Sleep(time.Millisecond)
		}
	}
}

func clockHost() link.Options {
	var mux link.Mux
	lab.ServeClock(&mux, clock{})
	return link.Options{Mux: &mux}
}

func TestANodeUsesTheEdgesService(t *testing.T) {
	_, node := connect(t, clockHost(), channelNode(motor{}))
	edge := lab.NewClockLinkClient(node)
	if now, err := edge.GetTime(patient(t), lab.GetTimeRequest{}); now.UnixMs != 1234 || err != nil {
		t.Error(now, err)
	}
	if tick, err := first(edge.Tick(patient(t))); tick.UnixMs != 5678 || err != nil {
		t.Error(tick, err)
	}
}

func TestAPlainLinkHasTheEdgesEventsButNotItsCalls(t *testing.T) {
	_, node := connect(t, clockHost(), plainNode(motor{}))
	for _, caller := range []lab.LinkCaller{node, callOnly(node.Call)} {
		_, err := lab.NewClockLinkClient(caller).GetTime(patient(t), lab.GetTimeRequest{})
		if !errors.Is(err, errors.ErrUnsupported) || !errors.Is(err, link.ErrNoChannel) || !strings.Contains(err.Error(), "GetTime: a call to the edge: this needs a channel") {
			t.Error(err)
		}
	}
	if tick, err := first(lab.NewClockLinkClient(node).Tick(patient(t))); tick.UnixMs != 5678 || err != nil {
		t.Error(tick, err)
	}
}

func TestPublishChecksRangesAndSends(t *testing.T) {
	overBothFormats(t, func(t *testing.T, options func(lab.MotorService) link.Options) {
		host, node := connect(t, link.Options{}, options(motor{}))
		frames := node.Subscribe(lab.SetpointEventID, 2).Frames()
		// A call shows which format the node speaks.
		_, err := lab.NewMotorLinkClient(host).Stop(patient(t), lab.StopRequest{})
		if outside := lab.PublishSetpoint(patient(t), host, lab.Setpoint{Rpm: -1}); !errors.Is(outside, lab.ErrRange) {
			t.Error(outside)
		}
		if err = errors.Join(err, lab.PublishSetpoint(patient(t), host, lab.Setpoint{Rpm: 258, Ramp: 3})); err != nil {
			t.Fatal(err)
		}
		if frame := await(t, frames); string(frame.Payload) != "\x01\x02\x01\x03" {
			t.Error(frame)
		}
	})
}

func TestAGatewayAnswers502WhenTheNodeRestarts(t *testing.T) {
	host, l := newLine(t, link.Options{})
	l.plug(channelNode(motor{setSpeed: func(context.Context, lab.SetSpeedRequest) (lab.SetSpeedResponse, error) {
		l.plug(channelNode(motor{}))
		return lab.SetSpeedResponse{}, nil
	}}))
	url := serve(t, lab.NewMotorLinkClient(host)).URL + "/motor/SetSpeed"
	if answer, body := fetch(t, "POST", url, strings.NewReader(`{"rpm":1,"amps":2}`)); answer.StatusCode != 502 || !strings.Contains(body, link.ErrRestarted.Error()) {
		t.Error(answer.Status, body)
	}
}
