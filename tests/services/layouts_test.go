package services_test

import (
	"context"
	"errors"
	"io"
	"iter"
	"strings"
	"testing"
	"time"

	"github.com/rules-rho/rules_rho/rho/link"
	swapped "github.com/rules-rho/rules_rho/tests/services/labswapped"
	lab "github.com/rules-rho/rules_rho/tests/services/labv1"
)

// swappedMotor is a node of another layout.
type swappedMotor struct{ ran func() }

func (swappedMotor) Telemetry(ctx context.Context) iter.Seq2[swapped.Telemetry, error] {
	return func(yield func(swapped.Telemetry, error) bool) {
		for ctx.Err() == nil && yield(swapped.Telemetry{Rpm: -5, Count: 6}, nil) {
			time.Sleep(time.Millisecond)
		}
	}
}

func (swappedMotor) Fault(context.Context) iter.Seq2[swapped.Fault, error] {
	return func(func(swapped.Fault, error) bool) {}
}

func (swappedMotor) Stop(context.Context, swapped.StopRequest) (swapped.StopResponse, error) {
	return swapped.StopResponse{}, nil
}

func (m swappedMotor) SetSpeed(_ context.Context, request swapped.SetSpeedRequest) (swapped.SetSpeedResponse, error) {
	m.ran()
	return swapped.SetSpeedResponse{Rpm: request.Rpm}, nil
}

func (m swappedMotor) Update(_ context.Context, _ swapped.UpdateRequest, data io.Reader) (swapped.UpdateResponse, error) {
	m.ran()
	sum, err := summarise(data)
	return swapped.UpdateResponse{Crc: sum.Crc, Size: sum.Size}, err
}

func (m swappedMotor) ReadLog(_ context.Context, request swapped.ReadLogRequest, data io.Writer) (swapped.ReadLogResponse, error) {
	m.ran()
	size, err := io.Copy(data, noise(int64(request.Size)))
	return swapped.ReadLogResponse{Size: uint64(size)}, err
}

func swappedNode(ran func()) link.Options {
	var mux link.Mux
	swapped.ServeMotor(&mux, swappedMotor{ran})
	return link.Options{Mux: &mux, Node: &link.NodeOptions{}}
}

func TestAnotherLayoutIsRefused(t *testing.T) {
	host, _ := connect(t, link.Options{}, swappedNode(func() { t.Error("a handler ran") }))
	client := lab.NewMotorLinkClient(host)
	refusals := func(client lab.MotorService) map[string]error {
		_, callErr := client.SetSpeed(patient(t), lab.SetSpeedRequest{Rpm: 1})
		_, streamErr := first(client.Telemetry(patient(t)))
		errs := transferErrors(t, client)
		return map[string]error{"SetSpeed": callErr, "Telemetry": streamErr, "Update": errs[0], "ReadLog": errs[1]}
	}
	direct := refusals(client)
	direct["Setpoint"] = lab.PublishSetpoint(patient(t), host, lab.Setpoint{})
	for name, err := range direct {
		if !errors.Is(err, link.ErrLayout) || !strings.Contains(err.Error(), name) || isSkipped(err) {
			t.Errorf("%s: %v", name, err)
		}
	}
	for name, err := range refusals(clientOf(serve(t, client))) {
		if statusOf(err) != 502 || !strings.Contains(err.Error(), link.ErrLayout.Error()) {
			t.Errorf("%s through a gateway: %v", name, err)
		}
	}
	if _, err := client.Stop(patient(t), lab.StopRequest{}); err != nil {
		t.Errorf("an rpc that has not changed: %v", err)
	}
}

func TestAWrapperKeepsTheCheck(t *testing.T) {
	host, _ := connect(t, link.Options{}, swappedNode(func() { t.Error("a handler ran") }))
	wrapper := callOnly(func(ctx context.Context, requestID, responseID uint16, request []byte) ([]byte, error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		// A call of its own is not held to the other's layout.
		if _, err := host.Call(ctx, lab.StopRequestEventID, lab.StopResponseEventID, []byte{1}); err != nil {
			t.Error(err)
		}
		return host.Call(ctx, requestID, responseID, request)
	})
	if _, err := lab.NewMotorLinkClient(wrapper).SetSpeed(patient(t), lab.SetSpeedRequest{}); !errors.Is(err, link.ErrLayout) {
		t.Error(err)
	}
}

func TestTheEdgesServiceRefusesAnotherLayout(t *testing.T) {
	options, refused := clockHost(), make(chan string, 1)
	options.OnLayoutError = func(err error) {
		select {
		case refused <- err.Error():
		default:
		}
	}
	host, node := connect(t, options, swappedNode(nil))
	go func() {
		if tick, err := first(swapped.NewClockLinkClient(node).Tick(t.Context())); err == nil {
			t.Error("the node got", tick)
		}
	}()
	var failed *link.CallError
	if now, err := swapped.NewClockLinkClient(node).GetTime(patient(t), swapped.GetTimeRequest{}); !errors.As(err, &failed) || failed.Code != link.CodeProtocol {
		t.Error(now, err)
	}
	for !strings.Contains(await(t, refused), "Tick") {
	}
	// The line keeps its order, so a tick that was sent has arrived before this answer.
	if _, err := lab.NewMotorLinkClient(host).Stop(patient(t), lab.StopRequest{}); err != nil {
		t.Error(err)
	}
}

func TestAnotherLayoutIsTranslated(t *testing.T) {
	options := clockHost()
	options.Adapt = true
	host, node := connect(t, options, swappedNode(func() {}))
	client, edge := lab.NewMotorLinkClient(host), swapped.NewClockLinkClient(node)

	if response, err := client.SetSpeed(patient(t), lab.SetSpeedRequest{Rpm: 3000, Amps: 2}); response.Rpm != 3000 || err != nil {
		t.Error(response, err)
	}
	if sample, err := first(client.Telemetry(patient(t))); sample != (lab.Telemetry{Count: 6, Rpm: -5}) || err != nil {
		t.Error(sample, err)
	}
	transferBothWays(t, client, 1000)
	if now, err := edge.GetTime(patient(t), swapped.GetTimeRequest{}); now != (swapped.GetTimeResponse{UnixMs: 1234, Zone: 2}) || err != nil {
		t.Error(now, err)
	}
	if tick, err := first(edge.Tick(patient(t))); tick != (swapped.Tick{UnixMs: 5678, Zone: 3}) || err != nil {
		t.Error(tick, err)
	}
	frames := node.Subscribe(swapped.SetpointEventID, 1).Frames()
	if err := lab.PublishSetpoint(patient(t), host, lab.Setpoint{Rpm: 258, Ramp: 3}); err != nil {
		t.Fatal(err)
	}
	if frame := await(t, frames); string(frame.Payload) != "\x01\x03\x02\x01" {
		t.Error(frame)
	}
}
