package fleet_test

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rules-rho/rules_rho/internal/cnode"
	"github.com/rules-rho/rules_rho/rho/link"
	"github.com/rules-rho/rules_rho/tests/services/labv1"
)

//go:embed testdata/board.c
var boardSource string

// Both versions have messages of the same sizes, so each would read the other's without complaint.
const boardSchema = `namespace lab.v1
service Motor {
    event Telemetry { %s }
    rpc SetSpeed { request { %s } response { rpm: i16 } error { reason: u8 } }
}`

// bootTime is a little more than the least that a host assumes a board to be silent for.
const bootTime = 150 * time.Millisecond

type boards map[string]cnode.Program

func TestReflashedBoards(t *testing.T) {
	t.Parallel()
	b := boards{
		"same":  cnode.Build(t, fmt.Sprintf(boardSchema, "count: u32  rpm: i16  note: string[8]", "rpm: i16  amps: u8"), boardSource, `-DNOTE="same"`, "-DODD_RPM=50"),
		"other": cnode.Build(t, fmt.Sprintf(boardSchema, "note: string[6]  rpm: i32  count: u32", "amps: u8  rpm: i16"), boardSource, `-DNOTE="other"`, "-DODD_RPM=70000"),
	}
	run := func(name string, test func(*testing.T)) {
		t.Run(name, func(t *testing.T) { t.Parallel(); test(t) })
	}
	// After the seq 0, a new board's first event follows on with no gap. After 63, its announcement does.
	lastSeqs := []uint8{0, 2, 30, 63}
	if !testing.Short() {
		lastSeqs = append(lastSeqs, 1, 3, 4, 62)
	}
	for _, order := range [][2]string{{"same", "other"}, {"other", "same"}} {
		for _, lost := range []int{0, 1, 3} {
			run(fmt.Sprintf("calls, %s, %d announcements lost", order, lost), func(t *testing.T) { b.testCalls(t, order, lost) })
			for _, seq := range lastSeqs {
				run(fmt.Sprintf("events, %s, %d announcements lost after seq %d", order, lost, seq), func(t *testing.T) { b.testEvents(t, order, seq, losing(lost, 0)) })
			}
		}
		run(fmt.Sprintf("events, %s, the first events lost too", order), func(t *testing.T) { b.testEvents(t, order, 2, losing(1, 2)) })
	}
	run("with no translation", b.testRefusal)
	run("a sample that does not fit", b.testOddSample)
}

// losing drops a board's first announcements and events.
func losing(announcements, events int) func(link.Frame, uint8) action {
	return func(f link.Frame, _ uint8) action {
		switch {
		case f.MsgID == 0 && f.Payload[0] == 0x81 && announcements > 0:
			announcements--
		case f.MsgID == labv1.TelemetryEventID && events > 0:
			events--
		default:
			return pass
		}
		return lose
	}
}

func patiently(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	t.Cleanup(cancel)
	return ctx
}

// checkSample returns who wrote it.
func checkSample(t *testing.T, sample labv1.Telemetry) string {
	note := sample.Note.String()
	if note != "same" && note != "other" || uint32(sample.Rpm) != sample.Count%100 {
		t.Fatalf("a sample was misread: %+v", sample)
	}
	return note
}

func (b boards) testEvents(t *testing.T, order [2]string, lastSeq uint8, filter func(link.Frame, uint8) action) {
	s, conn := newSocket(t, link.Options{Adapt: true})
	// The old board's power goes after an event with that seq, once the program has had some. The last count is known by then.
	var enough atomic.Bool
	var published, last atomic.Uint32
	off := s.plug(b[order[0]], func(f link.Frame, seq uint8) action {
		if f.MsgID != labv1.TelemetryEventID {
			return pass
		}
		if count := published.Add(1); enough.Load() && seq == lastSeq && count%100 != 50 {
			last.Store(count)
			return passAndPowerOff
		}
		return pass
	}, "publish")
	counts := map[string]int{}
	for sample, err := range labv1.NewMotorLinkClient(conn).Telemetry(patiently(t)) {
		if errors.As(err, new(*link.SampleError)) && strings.Contains(err.Error(), "70000") {
			continue
		} else if err != nil {
			t.Fatalf("after %v: %v", counts, err)
		}
		writer := checkSample(t, sample)
		counts[writer]++
		enough.Store(counts[order[0]] >= 5)
		if writer == order[0] && sample.Count == last.Load() {
			<-off
			time.Sleep(bootTime)
			s.plug(b[order[1]], filter, "publish")
		}
		if counts[order[1]] == 20 {
			return
		}
	}
}

// In testCalls the boards publish nothing, so a call is the first that the host learns of the new one. A board that misreads one ends.
func (b boards) testCalls(t *testing.T, order [2]string, lost int) {
	s, conn := newSocket(t, link.Options{Adapt: true})
	ctx, motor, request := patiently(t), labv1.NewMotorLinkClient(conn), labv1.SetSpeedRequest{Rpm: 70, Amps: 7}
	off := s.plug(b[order[0]], func(f link.Frame, _ uint8) action {
		return map[bool]action{true: passAndPowerOff}[f.MsgID == labv1.SetSpeedResponseEventID]
	})
	if response, err := motor.SetSpeed(ctx, request); err != nil || response.Rpm != 71 {
		t.Fatalf("the old board gave %v, %v", response, err)
	}
	<-off
	s.plug(b[order[1]], losing(lost, 0))
	response, err := motor.SetSpeed(ctx, request)
	if errors.Is(err, link.ErrRestarted) {
		response, err = motor.SetSpeed(ctx, request)
	}
	if err != nil || response.Rpm != 71 || conn.ChannelStats().Restarts == 0 {
		t.Errorf("the new board gave %v, %v, with %+v", response, err, conn.ChannelStats())
	}
}

func (b boards) testRefusal(t *testing.T) {
	s, conn := newSocket(t, link.Options{})
	ctx, motor := patiently(t), labv1.NewMotorLinkClient(conn)
	var enough atomic.Bool
	off := s.plug(b["same"], func(link.Frame, uint8) action { return map[bool]action{true: passAndPowerOff}[enough.Load()] }, "publish")
	var last error
	for sample, err := range motor.Telemetry(ctx) {
		if last = err; err == nil && checkSample(t, sample) != "same" {
			t.Fatalf("%+v was read", sample)
		}
		if !enough.Swap(true) {
			<-off
			time.Sleep(2 * bootTime)
			s.plug(b["other"], losing(1, 0), "publish")
		}
	}
	_, err := motor.SetSpeed(ctx, labv1.SetSpeedRequest{Rpm: 70, Amps: 7})
	if !errors.Is(last, link.ErrLayout) || !strings.Contains(last.Error(), "lab.v1.Telemetry") || !errors.Is(err, link.ErrLayout) {
		t.Errorf("the stream ended with %v, and a call with %v", last, err)
	}
}

func (b boards) testOddSample(t *testing.T) {
	var reported atomic.Uint64
	s, conn := newSocket(t, link.Options{Adapt: true, OnLayoutError: func(error) { reported.Add(1) }})
	s.plug(b["other"], losing(0, 0), "publish")
	for sample, err := range labv1.NewMotorLinkClient(conn).Telemetry(patiently(t)) {
		if err == nil && reported.Load() > 0 {
			checkSample(t, sample)
			if counted := conn.ChannelStats().LayoutErrors; counted != reported.Load() {
				t.Errorf("%d were counted, and %d reported", counted, reported.Load())
			}
			return
		}
		if err != nil && (!errors.Is(err, link.ErrLayout) || !strings.Contains(err.Error(), `field "rpm" of lab.v1.Telemetry is 70000`)) {
			t.Fatal(err)
		}
	}
	t.Error("the stream ended")
}
