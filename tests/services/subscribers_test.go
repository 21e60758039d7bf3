package services_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"iter"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rules-rho/rules_rho/rho/link"
	lab "github.com/rules-rho/rules_rho/tests/services/labv1"
)

// watched tells of each subscription that the gateway makes.
type watched struct {
	lab.MotorService
	began chan<- bool
}

func (w watched) Telemetry(ctx context.Context) iter.Seq2[lab.Telemetry, error] {
	return func(yield func(lab.Telemetry, error) bool) {
		tell := sync.OnceFunc(func() { w.began <- true })
		for sample, err := range w.MotorService.Telemetry(ctx) {
			if tell(); !yield(sample, err) {
				return
			}
		}
	}
}

func TestAThousandSubscribersAndOneThatStalls(t *testing.T) {
	const crowd, rounds = 999, 10
	host, node := connect(t, link.Options{}, channelNode(motor{}))
	began := make(chan bool, crowd+1)
	server := serve(t, watched{lab.NewMotorLinkClient(host), began}, smallBuffers)
	client := clientOf(server)
	call := func() {
		if response, err := client.SetSpeed(patient(t), lab.SetSpeedRequest{Rpm: 9}); response.Rpm != 9 || err != nil {
			t.Fatal(response, err)
		}
	}
	var count uint32
	publish := func(rpm int16) {
		count++
		if err := lab.PublishTelemetry(t.Context(), node, lab.Telemetry{Count: count, Rpm: rpm}); err != nil {
			t.Fatal(err)
		}
	}
	awaitSubscribers := func(n int) {
		for ; len(began) < n; time.Sleep(100 * time.Millisecond) {
			publish(0)
		}
	}
	call()
	before := runtime.NumGoroutine()

	stalled := stall(t, server, "/motor/Telemetry")
	awaitSubscribers(1)
	// This is far more than its connection holds. Each call lets a subscriber that is not stalled catch up.
	for host.Stats().Missed < 10000 {
		if publish(0); count%100 == 0 {
			call()
		}
	}

	ctx, cancel := context.WithCancel(patient(t))
	defer cancel()
	ctx = lab.WithMissed(ctx, func(samples uint64) { t.Errorf("a subscriber missed %d", samples) })
	got := make(chan int16, crowd)
	for range crowd {
		go func() {
			for sample, err := range client.Telemetry(ctx) {
				if err != nil && ctx.Err() == nil {
					t.Error(err)
				}
				if sample.Rpm != 0 {
					got <- sample.Rpm
				}
			}
		}()
	}
	awaitSubscribers(crowd + 1)
	for round := int16(1); round <= rounds; round++ {
		publish(round)
		call()
		for range crowd {
			if rpm := await(t, got); rpm != round {
				t.Fatalf("got sample %d in round %d", rpm, round)
			}
		}
	}
	cancel()

	checkTheGaps(t, stalled, count)
	stalled.Close()
	awaitGoroutines(t, before)
}

// checkTheGaps reads events up to the last, and requires that some are missing and each of those is counted.
func checkTheGaps(t *testing.T, events io.Reader, last uint32) {
	var count, next, missed uint32
	for lines := bufio.NewScanner(events); count != last && lines.Scan(); {
		var gap uint32
		if _, err := fmt.Sscanf(lines.Text(), "data: %d", &gap); err == nil {
			next, missed = next+gap, missed+gap
		} else if text, ok := strings.CutPrefix(lines.Text(), `data: {"count":`); ok {
			if _, err := fmt.Sscanf(text, "%d", &count); err != nil || count != next && next != missed {
				t.Fatalf("expected sample %d, and got %s", next, lines.Text())
			}
			next = count + 1
		}
	}
	if count != last || missed == 0 {
		t.Errorf("the last sample was %d of %d, and %d were missed", count, last, missed)
	}
}

func TestASlowConsumerOnALinkLearnsWhatItMissed(t *testing.T) {
	overBothFormats(t, func(t *testing.T, node func(lab.MotorService) link.Options) {
		host, _ := connect(t, link.Options{}, node(motor{telemetry: counting(0)}))
		var last, missed uint64
		for sample, err := range lab.NewMotorLinkClient(host).Telemetry(lab.WithMissed(patient(t), func(samples uint64) { missed += samples })) {
			if err != nil {
				t.Fatal(err)
			}
			if last != 0 {
				if missed == 0 || uint64(sample.Count) != last+missed+1 {
					t.Errorf("%d came after %d, with %d missed", sample.Count, last, missed)
				}
				return
			}
			last, missed = uint64(sample.Count), 0
			for start := host.Stats().Missed; host.Stats().Missed == start; {
				time.Sleep(time.Millisecond)
			}
		}
	})
}

// replay is a node that sends one event whenever it is asked, and ignores the host.
type replay struct {
	*io.PipeReader
	feed *io.PipeWriter
}

func (replay) Write(p []byte) (int, error) { return len(p), nil }

func TestASampleAllocatesNothingOverALink(t *testing.T) {
	var node replay
	node.PipeReader, node.feed = io.Pipe()
	host := link.NewConn(node, link.Options{})
	defer host.Close()
	frame, err := link.AppendFrame(nil, link.Frame{MsgID: lab.TelemetryEventID, Payload: []byte("\x01\x07\x00\x00\x00\x00\x00note\x00\x00\x00\x00")})
	if err != nil {
		t.Fatal(err)
	}
	arrived := make(chan bool, 1<<10)
	go func() {
		for sample, err := range lab.NewMotorLinkClient(host).Telemetry(t.Context()) {
			arrived <- err == nil && sample.Count == 7
		}
	}()
	for ; len(arrived) == 0; time.Sleep(time.Millisecond) {
		_, _ = node.feed.Write(frame)
	}
	if allocations := testing.AllocsPerRun(1000, func() {
		if _, err := node.feed.Write(frame); err != nil || !<-arrived {
			t.Fatal("the sample was not read")
		}
	}); allocations != 0 {
		t.Errorf("a sample takes %v allocations", allocations)
	}
}
