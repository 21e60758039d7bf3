package services_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rules-rho/rules_rho/internal/testenv"
	lab "github.com/rules-rho/rules_rho/tests/services/labv1"
)

const wireType = "application/octet-stream"

func TestTheFormsOfATransfer(t *testing.T) {
	url := serve(t, motor{
		update: func(_ context.Context, request lab.UpdateRequest, data io.Reader) (lab.UpdateResponse, error) {
			if request.Size == 13 {
				return lab.UpdateResponse{}, lab.UpdateError{At: 1, Sector: 2}
			}
			return summarise(data)
		},
		readLog: func(_ context.Context, request lab.ReadLogRequest, data io.Writer) (lab.ReadLogResponse, error) {
			if request.From > 3 {
				return lab.ReadLogResponse{}, lab.ReadLogError{At: 3}
			}
			_, err := io.WriteString(data, "log"[request.From:])
			return lab.ReadLogResponse{Size: 2}, err
		},
	}).URL + "/motor/"
	for _, c := range []struct {
		request, body string
		headers       []string
		status        int
		want          string
	}{
		// 0xCBF43926 is the check value of CRC-32.
		{`POST Update?request={"size":9}`, "123456789", []string{"Content-Type", wireType}, 200, `{"size":9,"crc":3421780262}` + "\n"},
		{"POST Update?wire=Af____8B", "123456789", []string{"Accept", wireType}, 200, "\x01\x09\x00\x00\x00\x00\x00\x00\x00\x26\x39\xf4\xcb"},
		{`POST Update?request={"size":13}`, "x", []string{"Content-Type", wireType}, 422, `"detail":{"at":1,"sector":2}`},
		{"POST Update", "x", nil, 400, "size"},
		{`POST Update?request={"size":1,"slot":3}`, "x", nil, 400, "UpdateRequest.slot"},
		{"POST Update?wire=Af", "x", nil, 400, "too short"},
		{"POST Update?wire=!", "x", nil, 400, "base64"},
		{`GET Update?request={"size":1}`, "", nil, 405, "takes POST"},
		{"GET ReadLog", "", nil, 200, "log"},
		{`GET ReadLog?request={"from":1}`, "", nil, 200, "og"},
		{`GET ReadLog?request={"from":3}`, "", nil, 200, ""},
		{`POST ReadLog?request={"from":2}`, "", nil, 200, "g"},
		{"POST ReadLog", `{"from":1}`, []string{"Accept", recordsType}, 200, record(1, "og") + logEnd},
		{"POST ReadLog", `{"from":4}`, nil, 422, `"detail":{"at":3}`},
		{`POST ReadLog?request={"from":2}`, "{}", nil, 400, "not in both"},
		{"GET ReadLog?request={}&wire=AQ", "", nil, 400, "2 requests"},
		{"GET ReadLog?request=%zz", "", nil, 400, "invalid URL escape"},
		{"PUT ReadLog", "", nil, 405, "takes GET or POST"},
	} {
		method, path, _ := strings.Cut(c.request, " ")
		answer, got := fetch(t, method, url+path, strings.NewReader(c.body), c.headers...)
		if answer.StatusCode != c.status || got != c.want && (c.status == 200 || !strings.Contains(got, c.want)) {
			t.Errorf("%s: %s %q", c.request, answer.Status, got)
		}
	}
}

func curl(t *testing.T, input io.Reader, args ...string) (string, error) {
	cmd := exec.CommandContext(patient(t), testenv.Tool(t, "curl"), append([]string{"-skg", "--noproxy", "*"}, args...)...)
	cmd.Stdin = input
	output, err := cmd.Output()
	return string(output), err
}

func TestCurlTransfers(t *testing.T) {
	overEachRoute(t, func(t *testing.T, reach route) {
		url := serve(t, reach(t, motor{})).URL + "/motor/"
		want, _ := summarise(noise(200000))
		got, err := curl(t, noise(200000), "-X", "POST", "-T", "-", url+`Update?request={"size":200000}`)
		if got != fmt.Sprintf(`{"size":200000,"crc":%d}`+"\n", want.Crc) || err != nil {
			t.Error(got, err)
		}
		got, err = curl(t, nil, "-d", `{"size":200000}`, url+"ReadLog")
		if sum, _ := summarise(strings.NewReader(got)); sum != want || err != nil {
			t.Error(sum, err)
		}
	})
}

// recovering is middleware that swallows every panic, as that of some frameworks does.
func recovering(server *httptest.Server) {
	inner := server.Config.Handler
	server.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer func() { _ = recover() }()
		inner.ServeHTTP(w, r)
	})
}

func TestADownloadThatFailsIsNoCleanEndForCurl(t *testing.T) {
	for version, configure := range map[string][]func(*httptest.Server){"--http1.0": nil, "--http1.1": nil, "--http2": {http2}} {
		for _, configure := range [][]func(*httptest.Server){configure, append(configure, recovering)} {
			const path = `/motor/ReadLog?request={"size":5000}`
			if got, err := curl(t, nil, version, serve(t, motor{}, configure...).URL+path); err != nil || len(got) != 5000 {
				t.Errorf("%s: a good download gave %d bytes, and %v", version, len(got), err)
			}
			if got, err := curl(t, nil, version, serve(t, failing, configure...).URL+path); !errors.As(err, new(*exec.ExitError)) {
				t.Errorf("%s: a failed download gave %d bytes, and %v", version, len(got), err)
			}
		}
	}
}

func TestTransfersOutliveTheServersTimeouts(t *testing.T) {
	t.Parallel()
	overHTTP(t, func(t *testing.T, version func(*httptest.Server)) {
		client := clientOf(serve(t, motor{
			update: func(ctx context.Context, _ lab.UpdateRequest, data io.Reader) (lab.UpdateResponse, error) {
				// Flash is erased, and later checked.
				time.Sleep(3 * timeout / 2)
				response, err := summarise(data)
				time.Sleep(3 * timeout / 2)
				return response, errors.Join(err, ctx.Err())
			},
			readLog: func(_ context.Context, _ lab.ReadLogRequest, data io.Writer) (lab.ReadLogResponse, error) {
				source := noise(1 << 21)
				_, early := io.CopyN(data, source, 1)
				time.Sleep(3 * timeout / 2)
				size, late := io.Copy(data, source)
				return lab.ReadLogResponse{Size: uint64(1 + size)}, errors.Join(early, late)
			},
		}, version, timeouts))
		transferBothWays(t, client, 1<<21)
	})
}

func TestAnUploadThatIsNotWholeIsRefused(t *testing.T) {
	t.Parallel()
	// This handler takes a short read for the end, and still must not succeed.
	server := serve(t, motor{update: func(_ context.Context, _ lab.UpdateRequest, data io.Reader) (lab.UpdateResponse, error) {
		if _, err := io.ReadFull(data, make([]byte, 100)); errors.Is(err, io.ErrUnexpectedEOF) {
			t.Error("a cut looks like the end")
		}
		return lab.UpdateResponse{}, nil
	}}, timeouts)
	for _, c := range []struct {
		length int64
		hangUp bool
		status int
	}{{10, false, 408}, {10, true, 499}, {1<<32 + 1, false, 413}} {
		conn, err := net.Dial("tcp", server.Listener.Addr().String())
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprintf(conn, "POST /motor/Update?wire=Af____8B HTTP/1.1\r\nHost: a\r\nContent-Length: %d\r\n\r\npart", c.length)
		if c.hangUp {
			_ = conn.(*net.TCPConn).CloseWrite()
		}
		if answer, err := http.ReadResponse(bufio.NewReader(conn), nil); err != nil || answer.StatusCode != c.status {
			t.Error(c, answer, err)
		}
		conn.Close()
	}
}

// file notices what a caller would mind.
type file struct {
	t        *testing.T
	returned atomic.Bool
}

func (f *file) Read(p []byte) (int, error) {
	time.Sleep(time.Millisecond)
	if f.returned.Load() {
		f.t.Error("the file was read after the call")
	}
	return len(p), nil
}

func (f *file) Close() error {
	f.t.Error("the file was closed")
	return nil
}

func TestAnUploadLeavesItsReaderToTheCaller(t *testing.T) {
	overEachRoute(t, func(t *testing.T, reach route) {
		f := &file{t: t}
		_, err := reach(t, failing).Update(patient(t), anUpdate, f)
		f.returned.Store(true)
		if !errors.As(err, new(lab.UpdateError)) {
			t.Error(err)
		}
		time.Sleep(20 * time.Millisecond)
	})
}
