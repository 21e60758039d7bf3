package console

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"github.com/rules-rho/rules_rho/rho/dynamic"
	"github.com/rules-rho/rules_rho/rho/internal/tool/capture"
	"github.com/rules-rho/rules_rho/rho/internal/tool/traffic"
	"github.com/rules-rho/rules_rho/rho/link"
	"github.com/rules-rho/rules_rho/rho/schema"
)

const schemaText = `namespace secret.v1
service S {
    rpc Move { request { rpm: i16 @range(0, 100) } }
    rpc Flash { upload }
    rpc Dump { download }
}
service E @edge { event Tick {} }`

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A rig is a console on a node of its own.
type rig struct {
	t   *testing.T
	url string
	// asked counts the frames that reached the node, apart from the channel's own.
	asked atomic.Int32
}

func load(text string) *schema.Schema {
	return must(schema.Loader{FS: fstest.MapFS{"s.rho": {Data: []byte(text)}}}.Load("s.rho"))
}

// newRig starts a channel's node, or with a schema in the options a plain link.
func newRig(t *testing.T, options Options) *rig {
	r, mux, s, node := &rig{t: t}, &link.Mux{}, load(schemaText), &link.NodeOptions{}
	if options.Schema != nil {
		node = nil
	}
	dynamic.Handle(mux, must(dynamic.FindRPC(s, "Move")), func(context.Context, *dynamic.Message, *dynamic.Message) error { return nil })
	dynamic.HandleDownload(mux, must(dynamic.FindRPC(s, "Dump")), func(_ context.Context, _, _ *dynamic.Message, data io.Writer) error {
		_, _ = data.Write(make([]byte, 5000))
		return errors.New("the flash failed")
	})
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		if stream, err := listener.Accept(); err == nil {
			link.NewConn(stream, link.Options{Mux: mux, Node: node, FrameFormat: options.Peer.FrameFormat, OnFrame: func(f link.Frame) { r.asked.Add(int32(min(f.MsgID, 1))) }})
		}
	}()
	options.Peer.Address = "tcp://" + listener.Addr().String()
	r.open(options)
	r.await(func(s seen) bool { return s.Edition > 0 || node == nil && s.Source.State == "up" })
	return r
}

func (r *rig) open(options Options) {
	options.Listen, options.Timeout = "127.0.0.1:0", time.Minute
	c := must(Open(r.t.Context(), options))
	ended := make(chan error)
	go func() { ended <- c.Serve(r.t.Context()) }()
	r.t.Cleanup(func() {
		if err := <-ended; err != nil {
			r.t.Error(err)
		}
	})
	r.url = c.URL()
}

// ask makes a request such as "GET api/state", with headers as names and values in turn.
func (r *rig) ask(route, body string, headers ...string) (status int, answer string) {
	method, path, _ := strings.Cut(route, " ")
	request := must(http.NewRequest(method, must(must(url.Parse(r.url)).Parse(path)).String(), strings.NewReader(body)))
	for i := 0; i < len(headers); i += 2 {
		if request.Header.Add(headers[i], headers[i+1]); headers[i] == "Host" {
			request.Host = headers[i+1]
		}
	}
	response := must(http.DefaultTransport.RoundTrip(request))
	defer response.Body.Close()
	return response.StatusCode, string(must(io.ReadAll(response.Body)))
}

type seen struct {
	Edition   int
	Source    sourceStatus
	Calls     []callStatus
	Recording *recordingStatus
}

func (r *rig) await(holds func(seen) bool) seen {
	r.t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(5 * time.Millisecond) {
		var s seen
		_, answer := r.ask("GET api/state", "")
		if err := json.Unmarshal([]byte(answer), &s); err == nil && holds(s) {
			return s
		} else if time.Now().After(deadline) {
			r.t.Fatalf("the state is still %s", answer)
		}
	}
}

func (r *rig) call(name, request string) callStatus {
	r.t.Helper()
	before := len(r.await(func(seen) bool { return true }).Calls)
	if status, answer := r.ask("POST api/call?name=secret.v1."+name, request); status != http.StatusOK {
		r.t.Fatal(answer)
	}
	return r.await(func(s seen) bool { return s.Calls[before].State != waiting }).Calls[before]
}

var sendingRoutes = []string{
	"POST api/call?name=secret.v1.Move", "POST api/call?name=secret.v1.Dump", "POST api/call?name=secret.v1.Tick",
	"POST api/upload?name=secret.v1.Flash&request={}", "POST api/cancel?call=1",
}

func TestOnlyThePageIsAnswered(t *testing.T) {
	folder := t.TempDir()
	r := newRig(t, Options{RecordDir: folder})
	own := must(url.Parse(r.url))
	token := strings.Trim(own.Path, "/")
	routes := append([]string{
		"GET main.js", "GET api/state", "GET api/catalog?edition=1", "GET api/series?width=1", "GET api/traffic", "GET api/seconds", "GET api/ports",
		"GET api/download?call=1", "GET api/recording", "POST api/record", "POST api/stop-recording", "POST api/connect", "POST api/disconnect", "OPTIONS api/call",
	}, sendingRoutes...)
	refused := func(route string, headers ...string) {
		t.Helper()
		if status, answer := r.ask(route, `{"rpm":1}`, headers...); status != http.StatusForbidden || strings.Contains(answer, "secret") || strings.Contains(answer, token) {
			t.Errorf("%s with %q: %d %s", route, headers, status, answer)
		}
	}
	for _, route := range append(routes, "GET ./") {
		for _, prefix := range []string{"/", "/" + token[1:] + "/", "/" + token + "A/", "/" + strings.ToLower(token) + "/"} {
			refused(strings.Replace(route, " ", " "+prefix, 1))
		}
		for _, host := range []string{"other.example", "other.example:" + own.Port(), "127.0.0.1", "127.0.0.1:1", "localhost.other.example:" + own.Port()} {
			refused(route, "Host", host)
			refused(route, "Host", host, "Origin", "http://"+host)
		}
		for _, origin := range []string{"http://other.example", "null", "", "http://127.0.0.1:1", "https://" + own.Host} {
			refused(route, "Origin", origin)
		}
	}
	for _, route := range routes {
		refused(route, "Sec-Fetch-Site", "cross-site")
		refused(route, "Sec-Fetch-Site", "same-site")
	}

	// The line keeps its order, so anything sent above would have come before this.
	if call := r.call("Move", `{"rpm":1}`); call.State != "done" || call.ID != 1 || len(must(os.ReadDir(folder))) > 0 {
		t.Errorf("the first call is %+v, or something was recorded", call)
	}
	local := "localhost:" + own.Port()
	if status, answer := r.ask("GET api/catalog?edition=1", "", "Host", local, "Origin", "http://"+local); status != http.StatusOK || !strings.Contains(answer, "secret") {
		t.Errorf("as localhost: %d %s", status, answer)
	}
	for route, want := range map[string]int{"GET ./": 200, "GET /" + token: 302, "GET tsconfig.json": 404, "GET ..%2fconsole.go": 404, "GET api/call": 405} {
		if status, _ := r.ask(route, ""); status != want {
			t.Errorf("%s: %d, want %d", route, status, want)
		}
	}
}

func TestReadOnlySendsNothing(t *testing.T) {
	r := newRig(t, Options{ReadOnly: true})
	for _, route := range sendingRoutes {
		if status, answer := r.ask(route, `{"rpm":1}`); status != http.StatusForbidden || !strings.Contains(answer, "--read-only") {
			t.Errorf("%s: %d %s", route, status, answer)
		}
	}
	if _, sent := r.ask("GET api/traffic?way=sent&text=-channel", ""); r.asked.Load() != 0 || !strings.Contains(sent, `"frames":[]`) {
		t.Errorf("the node got %d frames, and the traffic is %s", r.asked.Load(), sent)
	}
}

func TestBadRequestsSayWhy(t *testing.T) {
	r := newRig(t, Options{RecordDir: filepath.Join(t.TempDir(), "missing")})
	for _, c := range [][3]string{
		{"POST api/call?name=secret.v1.Move", `{"rpm":101}`, "rpm"},
		{"POST api/call?name=secret.v1.Move", `{"rpm":`, "JSON"},
		{"POST api/call?name=Nothing", `{}`, "no rpc"},
		{"POST api/call?name=secret.v1.Flash", `{}`, "upload"},
		{"POST api/connect?device=/dev/null&baud=9600", "", "started with an address"},
		{"POST api/record", "", "--record-dir"},
		{"GET api/series?width=1&to=9223372036854775807", "", "buckets"},
		{"GET api/state?at=soon", "", "at is no whole number"},
		{"GET api/catalog?edition=-1", "", "no such edition"},
	} {
		if status, answer := r.ask(c[0], c[1]); status != http.StatusBadRequest || !strings.Contains(answer, c[2]) {
			t.Errorf("%s: %d %s", c[0], status, answer)
		}
	}
	if r.asked.Load() != 0 {
		t.Error("one of them reached the node")
	}
}

func TestAFailedDownloadIsNotOffered(t *testing.T) {
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	r := newRig(t, Options{})
	call := r.call("Dump", "{}")
	if status, _ := r.ask("GET api/download?call=1", ""); call.State != "failed" || status != http.StatusBadRequest || len(must(os.ReadDir(temporary))) > 0 {
		t.Errorf("the call is %+v and its file gives %d, or was left behind", call, status)
	}
}

func TestACaptureThatWasCutOpens(t *testing.T) {
	live := newRig(t, Options{RecordDir: t.TempDir()})
	for _, route := range []string{"POST api/record", "POST api/stop-recording", "POST api/record"} {
		live.ask(route, "")
	}
	live.call("Move", `{"rpm":7}`)
	live.ask("POST api/stop-recording", "")
	path := live.await(func(seen) bool { return true }).Recording.File
	if _, copied := live.ask("GET api/recording", ""); copied != string(must(os.ReadFile(path))) || len(must(os.ReadDir(filepath.Dir(path)))) != 2 {
		t.Fatal("the page's copy differs, or one recording has replaced the other")
	}
	if err := os.Truncate(path, must(os.Stat(path)).Size()-3); err != nil {
		t.Fatal(err)
	}

	r := &rig{t: t}
	r.open(Options{Peer: traffic.Peer{Address: path}})
	s := r.await(func(s seen) bool { return s.Source.State == "ended" })
	if _, frames := r.ask("GET api/traffic", ""); !strings.Contains(s.Source.Cause, "cut off") || !strings.Contains(frames, "secret.v1.MoveRequest") {
		t.Errorf("%+v has %s", s.Source, frames)
	}
	if status, _ := r.ask("POST api/call?name=secret.v1.Move", `{"rpm":1}`); status != http.StatusBadRequest {
		t.Errorf("a call gives %d", status)
	}
}

func TestAPlainLinkIsCalledByItsSchema(t *testing.T) {
	r := newRig(t, Options{Schema: capture.SchemaOf(load(schemaText)), Peer: traffic.Peer{FrameFormat: 1}})
	if call := r.call("Move", `{"rpm":7}`); call.State != "done" || string(call.Request) != "\x01\x07\x00" {
		t.Errorf("%+v", call)
	}
	if call := r.call("Dump", "{}"); !strings.Contains(call.Error, "needs a channel") {
		t.Errorf("%+v", call)
	}
}

func TestAGivenSchemaIsComparedWithACapturesNode(t *testing.T) {
	live := newRig(t, Options{RecordDir: t.TempDir()})
	live.ask("POST api/record", "")
	live.call("Move", `{"rpm":7}`)
	live.ask("POST api/stop-recording", "")
	peer := traffic.Peer{Address: live.await(func(seen) bool { return true }).Recording.File}
	for field, want := range map[string]string{"// How fast.\n rpm: i16": `"doc":"How fast."`, "rpm: i32": `"differs":"field`} {
		r := &rig{t: t}
		r.open(Options{Peer: peer, Schema: capture.SchemaOf(load(strings.Replace(schemaText, "rpm: i16", "\n"+field, 1)))})
		s := r.await(func(s seen) bool { return s.Source.State == "ended" })
		if _, described := r.ask(fmt.Sprint("GET api/catalog?edition=", s.Edition), ""); !strings.Contains(described, want) {
			t.Errorf("with %q, the catalog lacks %s: %s", field, want, regexp.MustCompile(`"differs":"[^"]+`).FindString(described))
		}
	}
}

func TestThePageChoosesOnlyAListedPort(t *testing.T) {
	r, folder := &rig{t: t}, t.TempDir()
	r.open(Options{Ports: func() []Port { return []Port{{Device: filepath.Join(folder, "tty")}} }})
	connect := func(name, baud string) int {
		status, _ := r.ask("POST api/connect?"+url.Values{"device": {filepath.Join(folder, name)}, "baud": {baud}}.Encode(), "")
		return status
	}
	if connect("other", "9600") != 400 || connect("tty", "fast") != 400 || connect("tty", "9600") != 200 || connect("tty", "9600") != 400 {
		t.Error("a wrong choice was taken, or the right one refused")
	}
	r.await(func(s seen) bool { return s.Source.Baud == 9600 && s.Source.State == "down" && s.Source.Chosen })
	r.ask("POST api/disconnect", "")
	r.await(func(s seen) bool { return s.Source.Kind == "none" })
}

func TestOpenRefuses(t *testing.T) {
	folder := t.TempDir()
	raw := filepath.Join(folder, "raw.bin")
	if err := os.WriteFile(raw, []byte("raw bytes, which have no times"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range [][3]string{
		{"0.0.0.0:0", "", "loopback"}, {"[::]:0", "", "loopback"}, {"7460", "", "127.0.0.1:7460"},
		{"localhost:0", raw, "no pcapng"}, {":0", filepath.Join(folder, "gone.pcapng"), "gone.pcapng"},
	} {
		if _, err := Open(t.Context(), Options{Listen: c[0], Peer: traffic.Peer{Address: c[1]}}); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%q gives %v", c, err)
		}
	}
}
