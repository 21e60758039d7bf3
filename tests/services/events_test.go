package services_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rules-rho/rules_rho/internal/testenv"
	lab "github.com/rules-rho/rules_rho/tests/services/labv1"
)

const recordsType = "application/vnd.rho.stream"

type skipped struct{ error }

func (skipped) SampleSkipped() bool { return true }

func isSkipped(err error) bool {
	var one interface{ SampleSkipped() bool }
	return errors.As(err, &one) && one.SampleSkipped()
}

// eventful has one of everything that a stream can carry.
var eventful = motor{telemetry: func(ctx context.Context, yield func(lab.Telemetry, error) bool) {
	yield(lab.Telemetry{Count: 1, Rpm: -2, Note: lab.MustString8("a\n\nb")}, nil)
	lab.ReportMissed(ctx, 300)
	yield(lab.Telemetry{}, skipped{errors.New("odd\n\ndata: 1")})
	yield(lab.Telemetry{Count: 2}, nil)
	yield(lab.Telemetry{}, context.DeadlineExceeded)
	yield(lab.Telemetry{Count: 3}, nil)
}}

func TestTheFormsOfAStream(t *testing.T) {
	url := serve(t, eventful).URL + "/motor/Telemetry"
	const skip, end = `{"error":"odd\n\ndata: 1","status":500}`, `{"error":"context deadline exceeded","status":504}`

	answer, got := fetch(t, "GET", url, nil)
	want := `data: {"count":1,"rpm":-2,"note":"a\n\nb"}` + "\n\nevent: missed\ndata: 300\n\nevent: skipped\ndata: " + skip +
		"\n\n" + `data: {"count":2,"rpm":0,"note":""}` + "\n\nevent: failure\ndata: " + end + "\n\n"
	if strings.TrimPrefix(got, ":\n\n") != want || answer.Header.Get("Content-Type") != "text/event-stream" {
		t.Errorf("%v\n%s", answer.Header, got)
	}

	answer, got = fetch(t, "GET", url, nil, "Accept", "text/plain, "+recordsType+"; q=0.9")
	want = "\x01\x0f\x00\x00\x00\x01\x01\x00\x00\x00\xfe\xffa\n\nb\x00\x00\x00\x00" + "\x02\x08\x00\x00\x00\x2c\x01\x00\x00\x00\x00\x00\x00" +
		record(5, skip) + record(1, "\x01\x02"+strings.Repeat("\x00", 13)) + record(4, end)
	if strings.TrimPrefix(got, record(0, "")) != want || answer.Header.Get("Content-Type") != recordsType {
		t.Errorf("%v\n%q", answer.Header, got)
	}

	if answer, _ = fetch(t, "POST", url, nil); answer.StatusCode != 405 || answer.Header.Get("Allow") != "GET" {
		t.Error(answer)
	}
}

func TestAClientGetsAllThatAStreamCarries(t *testing.T) {
	overHTTP(t, func(t *testing.T, version func(*httptest.Server)) {
		client := clientOf(serve(t, eventful, version))
		// A gateway to a gateway passes it all on.
		for _, client := range []lab.MotorService{client, clientOf(serve(t, client, version))} {
			var got []string
			ctx := lab.WithMissed(patient(t), func(samples uint64) { got = append(got, fmt.Sprint("missed ", samples)) })
			for sample, err := range client.Telemetry(ctx) {
				got = append(got, fmt.Sprint(sample.Count, isSkipped(err), statusOf(err)))
			}
			if want := []string{"1 false 0", "missed 300", "0 true 500", "2 false 0", "0 false 504"}; !slices.Equal(got, want) {
				t.Error(got)
			}
			for sample, err := range client.Fault(ctx) {
				t.Errorf("a source that ends gave %v, %v", sample, err)
			}
		}
	})
}

func TestAnEarlyFailureOfAStreamIsAnOrdinaryAnswer(t *testing.T) {
	server := serve(t, motor{telemetry: func(_ context.Context, yield func(lab.Telemetry, error) bool) {
		yield(lab.Telemetry{}, errors.ErrUnsupported)
	}})
	if answer, body := fetch(t, "GET", server.URL+"/motor/Telemetry", nil); answer.StatusCode != 501 || body != `{"error":"unsupported operation"}`+"\n" {
		t.Error(answer.Status, body)
	}
	if _, err := first(clientOf(server).Telemetry(patient(t))); !errors.Is(err, errors.ErrUnsupported) {
		t.Error(err)
	}
}

func TestAStreamEndsWithItsContext(t *testing.T) {
	overEachRoute(t, func(t *testing.T, reach route) {
		ctx, cancel := context.WithCancel(patient(t))
		defer cancel()
		var last uint32
		var errs []error
		for sample, err := range reach(t, motor{telemetry: counting(time.Millisecond)}).Telemetry(ctx) {
			switch {
			case err != nil:
				errs = append(errs, err)
			case sample.Count <= last:
				t.Errorf("%d came after %d", sample.Count, last)
			case last != 0:
				cancel()
			}
			last = sample.Count
		}
		if len(errs) != 1 || !errors.Is(errs[0], context.Canceled) {
			t.Error(errs)
		}
	})
}

func TestAQuietStreamBeginsAndEndsWithItsSubscriber(t *testing.T) {
	overHTTP(t, func(t *testing.T, version func(*httptest.Server)) {
		ended := make(chan bool)
		server := serve(t, motor{telemetry: func(ctx context.Context, _ func(lab.Telemetry, error) bool) {
			<-ctx.Done()
			close(ended)
		}}, version)
		answer, err := server.Client().Get(server.URL + "/motor/Telemetry")
		if err != nil || answer.StatusCode != 200 {
			t.Fatal(answer, err)
		}
		answer.Body.Close()
		await(t, ended)
	})
}

// timeout is a server's ReadTimeout and WriteTimeout.
const timeout = 400 * time.Millisecond

func timeouts(server *httptest.Server) {
	server.Config.ReadTimeout, server.Config.WriteTimeout = timeout, timeout
}

func TestAStreamOutlivesTheServersTimeouts(t *testing.T) {
	t.Parallel()
	overHTTP(t, func(t *testing.T, version func(*httptest.Server)) {
		for sample, err := range clientOf(serve(t, motor{telemetry: counting(2 * timeout)}, version, timeouts)).Telemetry(patient(t)) {
			if err != nil {
				t.Fatal(err)
			}
			if sample.Count == 3 {
				return
			}
		}
		t.Error("the stream ended")
	})
}

// stall subscribes, and reads nothing.
func stall(t *testing.T, server *httptest.Server, path string) net.Conn {
	conn, err := net.Dial("tcp", server.Listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	fmt.Fprintf(conn, "GET %s HTTP/1.0\r\n\r\n", path)
	return conn
}

// smallBuffers lets a connection fill in a moment.
func smallBuffers(server *httptest.Server) {
	server.Config.ConnState = func(conn net.Conn, state http.ConnState) {
		if state == http.StateNew {
			_ = conn.(*net.TCPConn).SetWriteBuffer(64 << 10)
		}
	}
}

func TestAStalledSubscriberIsLetGo(t *testing.T) {
	t.Parallel()
	for name, limit := range map[string]func(*httptest.Server){
		"at the WriteTimeout": timeouts,
		"when the context ends": func(server *httptest.Server) {
			ctx, cancel := context.WithTimeout(t.Context(), 2*timeout)
			t.Cleanup(cancel)
			server.Config.BaseContext = func(net.Listener) context.Context { return ctx }
		},
	} {
		t.Run(name, func(t *testing.T) {
			ended := make(chan bool)
			stall(t, serve(t, motor{telemetry: func(_ context.Context, yield func(lab.Telemetry, error) bool) {
				counting(0)(context.Background(), yield)
				close(ended)
			}}, limit, smallBuffers), "/motor/Telemetry")
			await(t, ended)
		})
	}
}

func TestMiddlewareThatCannotFlushIsNamed(t *testing.T) {
	server := serve(t, eventful, func(s *httptest.Server) { s.Config.Handler = http.TimeoutHandler(s.Config.Handler, patience, "") })
	if answer, body := fetch(t, "GET", server.URL+"/motor/Telemetry", nil); answer.StatusCode != 500 || !strings.Contains(body, "cannot stream through a *http.timeoutWriter") {
		t.Error(answer.Status, body)
	}
}

func TestCurlShowsEachSampleAsItComes(t *testing.T) {
	overEachRoute(t, func(t *testing.T, reach route) {
		server := serve(t, reach(t, motor{telemetry: counting(100 * time.Millisecond)}))
		ctx, cancel := context.WithCancel(patient(t))
		curl := exec.CommandContext(ctx, testenv.Tool(t, "curl"), "-sN", "--noproxy", "*", server.URL+"/motor/Telemetry")
		output, err := curl.StdoutPipe()
		if err = errors.Join(err, curl.Start()); err != nil {
			t.Fatal(err)
		}
		defer func() { cancel(); _ = curl.Wait() }()
		lines := bufio.NewScanner(output)
		for lines.Scan() && !strings.HasPrefix(lines.Text(), "data") {
		}
		var count int
		if _, err := fmt.Sscanf(lines.Text(), `data: {"count":%d,"rpm":0,"note":""}`, &count); err != nil {
			t.Errorf("%q: %v", lines.Text(), err)
		}
	})
}
