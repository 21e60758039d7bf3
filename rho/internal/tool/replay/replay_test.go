package replay_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"iter"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rules-rho/rules_rho/examples/motor/gateway"
	"github.com/rules-rho/rules_rho/examples/motor/motorv1"
	"github.com/rules-rho/rules_rho/rho/internal/tool/capture"
	"github.com/rules-rho/rules_rho/rho/internal/tool/replay"
	"github.com/rules-rho/rules_rho/rho/link"
	"github.com/rules-rho/rules_rho/rho/schema"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func patient(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	t.Cleanup(cancel)
	return ctx
}

func expect[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("got %v, want %v", got, want)
	}
}

// board is the motor's firmware, as far as these tests need it.
type board struct {
	motorv1.MotorService
	motorv1.MaintenanceService
	rpm     int16
	samples chan motorv1.Telemetry
}

var boardLog = bytes.Repeat([]byte("a line of the log\n"), 3000)

func (b *board) SetSpeed(_ context.Context, request motorv1.SetSpeedRequest) (motorv1.SetSpeedResponse, error) {
	if request.Rpm > 6000 {
		return motorv1.SetSpeedResponse{}, motorv1.SetSpeedError{MaxRpm: 6000}
	}
	previous := b.rpm
	b.rpm = request.Rpm
	return motorv1.SetSpeedResponse{PreviousRpm: previous}, nil
}

func (b *board) Telemetry(ctx context.Context) iter.Seq2[motorv1.Telemetry, error] {
	return func(yield func(motorv1.Telemetry, error) bool) {
		for {
			select {
			case sample := <-b.samples:
				if !yield(sample, nil) {
					return
				}
			case <-ctx.Done():
				return
			}
		}
	}
}

func (*board) Update(_ context.Context, _ motorv1.UpdateRequest, data io.Reader) (motorv1.UpdateResponse, error) {
	image, err := io.ReadAll(data)
	return motorv1.UpdateResponse{Size: uint32(len(image))}, err
}

func (*board) ReadLog(_ context.Context, _ motorv1.ReadLogRequest, data io.Writer) (motorv1.ReadLogResponse, error) {
	_, err := data.Write(boardLog)
	return motorv1.ReadLogResponse{}, err
}

// A service is the example's gateway, on a link.
type service struct {
	*testing.T
	url string
}

func startService(t *testing.T, conn *link.Conn) service {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	go func() { _ = gateway.Serve(t.Context(), listener, conn) }()
	t.Cleanup(func() { _ = conn.Close() })
	return service{t, "http://" + listener.Addr().String() + "/motor/"}
}

func (s service) post(route, body, want string) {
	s.Helper()
	request := must(http.NewRequestWithContext(patient(s.T), http.MethodPost, s.url+route, strings.NewReader(body)))
	response := must(http.DefaultClient.Do(request))
	defer response.Body.Close()
	got := fmt.Sprintf("%d %s", response.StatusCode, must(io.ReadAll(response.Body)))
	if status, text, _ := strings.Cut(want, " "); !strings.HasPrefix(got, status) || !strings.Contains(got, text) {
		s.Fatalf("%s %s: got %s, want %s", route, body, got, want)
	}
}

// work is what is done to the board, and then again to its recording.
func work(t *testing.T, conn *link.Conn, isChannel bool) {
	s := startService(t, conn)
	s.post("SetSpeed", `{"rpm": 100}`, `200 {"previous_rpm":0}`)
	s.post("SetSpeed", `{"rpm": 9000}`, `422 "detail":{"max_rpm":6000}`)
	s.post("SetSpeed", `{"rpm": 200}`, `200 {"previous_rpm":100}`)
	if isChannel {
		client := motorv1.NewMaintenanceLinkClient(conn)
		expect(t, must(client.Update(patient(t), motorv1.UpdateRequest{}, bytes.NewReader(boardLog[:5000]))).Size, 5000)
		var log bytes.Buffer
		must(client.ReadLog(patient(t), motorv1.ReadLogRequest{}, &log))
		expect(t, crc32.ChecksumIEEE(log.Bytes()), crc32.ChecksumIEEE(boardLog))
	}
}

// recordMotor returns the records of the service's work, and of a sample after it.
func recordMotor(t *testing.T, isChannel bool) (records []capture.Record) {
	b := &board{samples: make(chan motorv1.Telemetry)}
	options, tap := link.Options{Mux: &link.Mux{}}, &capture.Tap{OnRecord: func(r capture.Record) { records = append(records, r) }}
	motorv1.ServeMotor(options.Mux, b)
	motorv1.ServeMaintenance(options.Mux, b)
	if isChannel {
		motorv1.ServeClock(options.Mux, motorv1.NewClockHTTPClient(nil, ""))
		options.Node = &link.NodeOptions{Build: "motor 7"}
	} else {
		tap.Schema = capture.SchemaOf(must(schema.Load("../../../../examples/motor/motorv1/motor.rho")))
	}
	far, near := net.Pipe()
	node, host := link.NewConn(far, options), link.NewConn(tap.Stream(near), link.Options{Mux: gateway.Mux()})
	defer node.Close()
	work(t, host, isChannel)
	if isChannel {
		must(motorv1.NewClockLinkClient(node).GetTime(patient(t), motorv1.GetTimeRequest{}))
	}
	heard := host.Subscribe(motorv1.TelemetryEventID, 1)
	b.samples <- motorv1.Telemetry{UptimeMs: 1500, Rpm: 150, TargetRpm: 200}
	<-heard.Frames()
	must(0, host.Close())
	return records
}

func save(records []capture.Record) *bytes.Reader {
	var file bytes.Buffer
	w := must(capture.NewWriter(&file))
	for _, r := range records {
		must(0, w.Write(r))
	}
	return bytes.NewReader(file.Bytes())
}

func serve(t *testing.T, file io.ReaderAt, speed float64) (address string) {
	script, listener, served := must(replay.Load(file)), must(net.Listen("tcp", "127.0.0.1:0")), make(chan error)
	go func() { served <- script.Serve(t.Context(), listener, speed, func(string) {}) }()
	t.Cleanup(func() { expect(t, <-served, context.Canceled) })
	return "tcp://" + listener.Addr().String()
}

type clock chan struct{}

func (c clock) GetTime(context.Context, motorv1.GetTimeRequest) (motorv1.GetTimeResponse, error) {
	c <- struct{}{}
	return motorv1.GetTimeResponse{}, nil
}

func TestAReplayDrivesTheExamplesService(t *testing.T) {
	for name, isChannel := range map[string]bool{"plain link": false, "channel": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			// The sample comes again and again, so that the play outlasts the test however slow that is.
			records := recordMotor(t, isChannel)
			sample := records[slices.IndexFunc(records, func(r capture.Record) bool { return r.Frame.MsgID == motorv1.TelemetryEventID })]
			for range 2000 {
				sample.Time = sample.Time.Add(time.Second)
				records = append(records, sample)
			}
			address := serve(t, save(records), 10)
			for range 2 {
				called, mux := make(clock, 9), &link.Mux{}
				motorv1.ServeClock(mux, called)
				conn := must(link.Dial(patient(t), address, link.Options{Mux: mux}))
				next, stop := iter.Pull(gateway.Telemetry(patient(t), conn))
				got, _ := next()
				stop()
				expect(t, gateway.Describe(got), "    1.5 s    150 of   200 rpm  STOPPED")
				work(t, conn, isChannel)
				s := startService(t, conn)
				s.post("SetSpeed", `{"rpm": 5}`, `200 {"previous_rpm":100}`)
				s.post("Stop", "", "501 NOT_FOUND")
				if isChannel {
					expect(t, conn.Peer().Build, "motor 7")
					<-called
				}
			}
		})
	}
}

func TestAWatcherOfASharedPortRecordsTheServicesCalls(t *testing.T) {
	t.Parallel()
	b, mux := &board{samples: make(chan motorv1.Telemetry)}, &link.Mux{}
	motorv1.ServeMotor(mux, b)
	motorv1.ServeMaintenance(mux, b)
	far, near := net.Pipe()
	node, host := link.NewConn(far, link.Options{Mux: mux, Node: &link.NodeOptions{}}), link.NewConn(near, link.Options{})
	defer node.Close()
	address := "unix://" + filepath.Join(must(os.MkdirTemp("/tmp", "rho")), "s")
	defer os.RemoveAll(filepath.Dir(strings.TrimPrefix(address, "unix://")))
	defer must(host.Share(t.Context(), address)).Close()

	var records []capture.Record
	tap := &capture.Tap{OnRecord: func(r capture.Record) { records = append(records, r) }}
	watcher := link.NewConn(tap.Stream(must(net.Dial("unix", strings.TrimPrefix(address, "unix://")))), link.Options{})
	must(watcher.Description(patient(t)))
	heard := watcher.Subscribe(motorv1.TelemetryEventID, 1)
	work(t, host, true)
	b.samples <- motorv1.Telemetry{}
	<-heard.Frames()
	must(0, watcher.Close())

	records = append(records, capture.Record{Time: time.Now().Add(time.Hour), Kind: capture.Down})
	conn := must(link.Dial(patient(t), serve(t, save(records), 1), link.Options{}))
	work(t, conn, false)
	startService(t, conn).post("ReadLog", "{}", "501 NOT_FOUND")
}

var start = time.Unix(1e9, 0)

func frameAt(seconds float64, from capture.Side, id, tx uint16, payload string) capture.Record {
	line := must(link.AppendFrame(nil, link.Frame{MsgID: id, TxID: tx, Payload: []byte(payload)}))
	return capture.Record{Time: start.Add(time.Duration(seconds * 1e9)), Kind: capture.Frame, From: from, Format: 1, Data: line[:len(line)-1]}
}

func TestTheNodesSideIsPlayedWithItsTimingAndItsDamage(t *testing.T) {
	t.Parallel()
	address := serve(t, save([]capture.Record{
		{Time: start, Kind: capture.Damage, Data: []byte("boot")},
		frameAt(1800, capture.Node, 7, 0, "a"), frameAt(2000, capture.Host, 8, 0, "host's"), frameAt(2500, capture.Node, 9, 4, "an answer"),
		frameAt(3600, capture.Node, 7, 0, "b"),
	}), 10_000)
	var got []string
	began := time.Now()
	conn := must(link.Dial(patient(t), address, link.Options{
		OnDrop: func(drop *link.DropError) { got = append(got, string(drop.Data)) },
		OnFrame: func(frame link.Frame) {
			got = append(got, fmt.Sprint(string(frame.Payload), " ", time.Since(began) >= time.Duration(len(got))*180*time.Millisecond))
		},
	}))
	<-conn.Done()
	expect(t, errors.Is(conn.Err(), io.EOF), true)
	expect(t, strings.Join(got, ", "), "boot, a true, b true")
}

func TestACallGetsTheAnswerOfThatMoment(t *testing.T) {
	t.Parallel()
	address := serve(t, save([]capture.Record{
		frameAt(0, capture.Host, 20, 1, "get"), frameAt(0, capture.Node, 21, 1, "early"),
		frameAt(0.1, capture.Host, 20, 2, "get"), frameAt(0.1, capture.Host, 30, 3, "slow"), frameAt(0.1, capture.Node, 21, 2, "then"),
		frameAt(0.1, capture.Node, 7, 0, "now"), frameAt(0.4, capture.Node, 31, 3, "done"),
		frameAt(9000, capture.Host, 20, 1, "get"), frameAt(9000, capture.Node, 21, 1, "late"),
	}), 1)
	now := make(chan struct{}, 9)
	conn := must(link.Dial(patient(t), address, link.Options{OnFrame: func(link.Frame) { now <- struct{}{} }}))
	defer conn.Close()
	<-now
	expect(t, string(must(conn.Call(patient(t), 20, 21, []byte("get")))), "then")
	began := time.Now()
	expect(t, string(must(conn.Call(patient(t), 30, 31, nil))), "done")
	expect(t, time.Since(began) >= 299*time.Millisecond, true)
}

func TestAnswersBeyondTheMemoryForThemAreThinnedEvenly(t *testing.T) {
	records := []capture.Record{frameAt(0, capture.Node, 7, 0, "")}
	for i := range 1024 {
		records = append(records, frameAt(0, capture.Host, 20, 1, fmt.Sprint(i)), frameAt(0, capture.Node, 21, 1, fmt.Sprintf("%-40000d", i)))
	}
	conn := must(link.Dial(patient(t), serve(t, save(append(records, frameAt(9000, capture.Node, 7, 0, ""))), 1), link.Options{}))
	defer conn.Close()
	for request, want := range map[string]string{"2": "2", "1022": "1022", "3": "0", "1023": "0"} {
		expect(t, strings.TrimSpace(string(must(conn.Call(patient(t), 20, 21, []byte(request))))), want)
	}
}

func TestAReflashedBoardRestartsAndDescribesItselfAnew(t *testing.T) {
	t.Parallel()
	var records []capture.Record
	recorded := capture.NewReader(bytes.NewReader(must(os.ReadFile("../capture/testdata/reflashed.pcapng"))))
	for r, err := recorded.Next(); err == nil; r, err = recorded.Next() {
		records = append(records, r)
	}
	var heard []capture.Record
	tap := &capture.Tap{OnRecord: func(r capture.Record) { heard = append(heard, r) }}
	socket := must(net.Dial("tcp", strings.TrimPrefix(serve(t, save(records), 1), "tcp://")))
	var announced []string
	conn := link.NewConn(tap.Stream(socket), link.Options{})
	<-conn.Done()
	for _, r := range heard {
		if a, ok := r.Announcement(); ok && a.Number == 0 && r.Seq == 0 {
			announced = append(announced, fmt.Sprint(a.Build, " ", a.Firmware))
		} else if r.Frame.MsgID == 7 {
			announced = append(announced, "event")
		}
	}
	expect(t, strings.Join(announced, ", "), fmt.Sprintf("pump {62 %d}, event, pump {61 %d}, event", 0x97e93e6b, 0x2df3d9a3))
}
