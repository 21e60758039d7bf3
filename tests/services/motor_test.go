// Package services_test runs generated Go for events and transfers, over real HTTP and over a real link.
package services_test

import (
	"context"
	"errors"
	"hash/crc32"
	"io"
	"iter"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"runtime"
	"testing"
	"time"

	lab "github.com/rules-rho/rules_rho/tests/services/labv1"
)

// motor is a service whose methods a test may replace.
type motor struct {
	telemetry func(ctx context.Context, yield func(lab.Telemetry, error) bool)
	setSpeed  func(context.Context, lab.SetSpeedRequest) (lab.SetSpeedResponse, error)
	update    func(context.Context, lab.UpdateRequest, io.Reader) (lab.UpdateResponse, error)
	readLog   func(context.Context, lab.ReadLogRequest, io.Writer) (lab.ReadLogResponse, error)
}

func (m motor) Telemetry(ctx context.Context) iter.Seq2[lab.Telemetry, error] {
	return func(yield func(lab.Telemetry, error) bool) {
		if m.telemetry != nil {
			m.telemetry(ctx, yield)
		}
	}
}

func (motor) Fault(context.Context) iter.Seq2[lab.Fault, error] {
	return func(func(lab.Fault, error) bool) {}
}

func (motor) Stop(context.Context, lab.StopRequest) (lab.StopResponse, error) {
	return lab.StopResponse{}, nil
}

func (m motor) SetSpeed(ctx context.Context, request lab.SetSpeedRequest) (lab.SetSpeedResponse, error) {
	if m.setSpeed != nil {
		return m.setSpeed(ctx, request)
	}
	return lab.SetSpeedResponse{Rpm: request.Rpm}, nil
}

func (m motor) Update(ctx context.Context, request lab.UpdateRequest, data io.Reader) (lab.UpdateResponse, error) {
	if m.update != nil {
		return m.update(ctx, request, data)
	}
	return summarise(data)
}

func (m motor) ReadLog(ctx context.Context, request lab.ReadLogRequest, data io.Writer) (lab.ReadLogResponse, error) {
	if m.readLog != nil {
		return m.readLog(ctx, request, data)
	}
	size, err := io.Copy(data, noise(int64(request.Size)))
	return lab.ReadLogResponse{Size: uint64(size)}, err
}

func summarise(data io.Reader) (lab.UpdateResponse, error) {
	sum := crc32.NewIEEE()
	size, err := io.Copy(sum, data)
	return lab.UpdateResponse{Size: uint64(size), Crc: sum.Sum32()}, err
}

// noise returns the same bytes each time.
func noise(size int64) io.Reader { return io.LimitReader(rand.NewChaCha8([32]byte{}), size) }

// counting is a source that yields 1, 2, 3 and so on, for as long as it is wanted.
func counting(interval time.Duration) func(context.Context, func(lab.Telemetry, error) bool) {
	return func(ctx context.Context, yield func(lab.Telemetry, error) bool) {
		for count := uint32(1); ctx.Err() == nil && yield(lab.Telemetry{Count: count}, nil); count++ {
			time.Sleep(interval)
		}
	}
}

var errBroken = errors.New("broken")

// serve starts a server with the service at /motor.
func serve(t *testing.T, service lab.MotorService, configure ...func(*httptest.Server)) *httptest.Server {
	mux := http.NewServeMux()
	lab.RegisterMotorService(mux, "/motor", service)
	server := httptest.NewUnstartedServer(mux)
	for _, change := range configure {
		change(server)
	}
	if server.EnableHTTP2 {
		server.StartTLS()
	} else {
		server.Start()
	}
	t.Cleanup(server.Close)
	return server
}

func http2(server *httptest.Server) { server.EnableHTTP2 = true }

func clientOf(server *httptest.Server) lab.MotorService {
	return lab.NewMotorHTTPClient(server.Client(), server.URL+"/motor")
}

// overHTTP runs a test over both versions of HTTP.
func overHTTP(t *testing.T, test func(t *testing.T, version func(*httptest.Server))) {
	t.Run("HTTP1", func(t *testing.T) { test(t, func(*httptest.Server) {}) })
	t.Run("HTTP2", func(t *testing.T) { test(t, http2) })
}

// route returns a client that reaches a service.
type route func(t *testing.T, service lab.MotorService) lab.MotorService

var routes = map[string]route{
	"HTTP1": func(t *testing.T, s lab.MotorService) lab.MotorService { return clientOf(serve(t, s)) },
	"HTTP2": func(t *testing.T, s lab.MotorService) lab.MotorService { return clientOf(serve(t, s, http2)) },
}

func overEachRoute(t *testing.T, test func(t *testing.T, reach route)) {
	for name, reach := range routes {
		t.Run(name, func(t *testing.T) { test(t, reach) })
	}
}

// patience only ends a test that would hang.
const patience = 60 * time.Second

func patient(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	return ctx
}

func await[T any](t *testing.T, c <-chan T) T {
	t.Helper()
	select {
	case value := <-c:
		return value
	case <-time.After(patience):
		t.Fatal("nothing came")
		panic("unreachable")
	}
}

func awaitGoroutines(t *testing.T, most int) {
	t.Helper()
	for end := time.Now().Add(patience); runtime.NumGoroutine() > most; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(end) {
			stacks := make([]byte, 1<<14)
			t.Fatalf("%d goroutines, not %d:\n%s", runtime.NumGoroutine(), most, stacks[:runtime.Stack(stacks, true)])
		}
	}
}

func statusOf(err error) int {
	var own interface{ HTTPStatus() int }
	if errors.As(err, &own) {
		return own.HTTPStatus()
	}
	return 0
}

// first returns what a stream yields first.
func first[T any](samples iter.Seq2[T, error]) (sample T, err error) {
	for sample, err = range samples {
		return sample, err
	}
	return sample, errors.New("the stream is empty")
}

// fetch makes a request with the given headers, each a name and then a value.
func fetch(t *testing.T, method, url string, body io.Reader, headers ...string) (*http.Response, string) {
	t.Helper()
	request, err := http.NewRequestWithContext(patient(t), method, url, body)
	if err != nil {
		t.Fatal(err)
	}
	for ; len(headers) > 0; headers = headers[2:] {
		request.Header.Set(headers[0], headers[1])
	}
	answer, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer answer.Body.Close()
	text, err := io.ReadAll(answer.Body)
	if err != nil {
		t.Fatal(err)
	}
	return answer, string(text)
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }
