package pump

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/rho/link"
	"github.com/rules-rho/rules_rho/tests/codec/oldpump"
)

// jammed is the speed at which both servers fail.
const jammed = 13

func serve(t *testing.T, register func(*http.ServeMux)) string {
	mux := http.NewServeMux()
	register(mux)
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL
}

// newServer answers with a tenth of the ramp, which shows what it read.
func newServer(t *testing.T) string {
	return serve(t, func(mux *http.ServeMux) {
		RegisterRun(mux, "/Run", func(request RunRequest) (RunResponse, error) {
			if request.Speed > 100 {
				t.Errorf("the handler got %v", request)
			} else if request.Speed == jammed {
				return RunResponse{}, RunError{Code: 4, Valve: 2, RetryMs: 60}
			}
			return RunResponse{Flow: uint8(request.Ramp / 10), Heat: 40}, nil
		})
	})
}

func post(t *testing.T, url, contentType, body string) (int, string) {
	t.Helper()
	answer, err := http.Post(url, contentType, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	defer answer.Body.Close()
	text, err := io.ReadAll(answer.Body)
	if err != nil {
		t.Fatal(err)
	}
	return answer.StatusCode, string(text)
}

func TestAnOldClientCallsANewServer(t *testing.T) {
	client := oldpump.NewPumpHTTPClient(nil, newServer(t))
	if response, err := client.Run(t.Context(), oldpump.RunRequest{Speed: 1}); err != nil || response.Flow != 30 {
		t.Errorf("got %v, %v", response, err)
	}
	var failure oldpump.RunError
	if _, err := client.Run(t.Context(), oldpump.RunRequest{Speed: jammed}); !errors.As(err, &failure) || failure.Code != 4 {
		t.Errorf("got %v", err)
	}
	if _, err := client.Run(t.Context(), oldpump.RunRequest{Speed: 101}); rhoStatus(err) != 400 || !strings.Contains(err.Error(), "RunRequest.speed") {
		t.Errorf("got %v", err)
	}
}

func TestANewClientCallsAnOldServer(t *testing.T) {
	client := NewPumpHTTPClient(nil, serve(t, func(mux *http.ServeMux) {
		oldpump.RegisterRun(mux, "/Run", func(request oldpump.RunRequest) (oldpump.RunResponse, error) {
			if request.Speed == jammed {
				return oldpump.RunResponse{}, oldpump.RunError{Code: 4}
			}
			return oldpump.RunResponse{Flow: request.Speed}, nil
		})
	}))
	if response, err := client.Run(t.Context(), RunRequest{Speed: 7, Ramp: 1}); err != nil || response != (RunResponse{Flow: 7, Heat: -1}) {
		t.Errorf("got %v, %v", response, err)
	}
	var failure RunError
	if _, err := client.Run(t.Context(), RunRequest{Speed: jammed, Ramp: 1}); !errors.As(err, &failure) || failure != (RunError{Code: 4, RetryMs: 500}) {
		t.Errorf("got %v", err)
	}
}

func TestANewClientGetsTheExtensionsOfAnError(t *testing.T) {
	var failure RunError
	_, err := NewPumpHTTPClient(nil, newServer(t)).Run(t.Context(), RunRequest{Speed: jammed, Ramp: 1})
	if !errors.As(err, &failure) || failure != (RunError{Code: 4, Valve: 2, RetryMs: 60}) {
		t.Errorf("got %v", err)
	}
}

func TestBodies(t *testing.T) {
	url := newServer(t) + "/Run"
	for _, c := range []struct {
		contentType, body string
		status            int
		answer            string
	}{
		{rhoJSONType, `{"speed":1}`, 200, `{"flow":30,"heat":40}`},
		{rhoJSONType, `{"speed":1,"ramp":0}`, 400, `RunRequest.ramp (0, not 1 to 1000)`},
		{rhoJSONType, `{"speed":13}`, 422, `"detail":{"code":4,"valve":2,"retry_ms":60}}`},
		{rhoWireType, "\x01\x0d", 422, `"detail":{"code":4,"valve":2}}`},
		{rhoWireType, "\x01\x01\x01", 400, `too short`},
	} {
		if status, answer := post(t, url, c.contentType, c.body); status != c.status || !strings.Contains(answer, c.answer) {
			t.Errorf("%q: got %d %s", c.body, status, answer)
		}
	}
}

func TestAnOlderResponseWithNoContentType(t *testing.T) {
	client := NewPumpHTTPClient(nil, serve(t, func(mux *http.ServeMux) {
		mux.HandleFunc("/Run", func(w http.ResponseWriter, _ *http.Request) {
			w.Header()["Content-Type"] = nil
			_, _ = w.Write([]byte{1, 7})
		})
	}))
	if response, err := client.Run(t.Context(), DefaultRunRequest()); err != nil || response != (RunResponse{Flow: 7, Heat: -1}) {
		t.Errorf("got %v, %v", response, err)
	}
}

// node gives one answer to every call.
type node struct {
	response []byte
	err      error
}

func (n node) Call(context.Context, uint16, uint16, []byte) ([]byte, error) { return n.response, n.err }

func TestClientsValidateBeforeTheySend(t *testing.T) {
	url := serve(t, func(mux *http.ServeMux) {
		mux.HandleFunc("/", func(http.ResponseWriter, *http.Request) { t.Error("the request was sent") })
	})
	for _, client := range []PumpService{NewPumpHTTPClient(nil, url), NewPumpLinkClient(node{err: errors.New("the request was sent")})} {
		if _, err := client.Run(t.Context(), RunRequest{Speed: 101, Ramp: 1}); !errors.Is(err, ErrRange) || !strings.Contains(err.Error(), "RunRequest.speed") {
			t.Errorf("got %v", err)
		}
	}
}

func TestAnOldClientCallsANewNode(t *testing.T) {
	if response, err := oldpump.NewPumpLinkClient(node{response: []byte{1, 7, 40, 0}}).Run(t.Context(), oldpump.RunRequest{}); err != nil || response.Flow != 7 {
		t.Errorf("got %v, %v", response, err)
	}
	var failure oldpump.RunError
	failing := node{err: &link.CallError{Code: link.CodeFail, Detail: []byte{1, 4, 2, 60, 0}}}
	if _, err := oldpump.NewPumpLinkClient(failing).Run(t.Context(), oldpump.RunRequest{}); !errors.As(err, &failure) || failure.Code != 4 {
		t.Errorf("got %v", err)
	}
}

func TestAGatewayToANode(t *testing.T) {
	failing := func(code link.Code, detail ...byte) node {
		return node{err: &link.CallError{Code: code, Detail: detail}}
	}
	for _, c := range []struct {
		rpc    string
		node   node
		status int
		answer string
	}{
		{"Run", node{response: []byte{1, 7}}, 200, `{"flow":7,"heat":-1}`},
		{"Run", failing(link.CodeFail, 1, 4, 0), 422, `"detail":{"code":4,"valve":0,"retry_ms":500}`},
		{"Run", failing(link.CodeInvalidArg), 400, "INVALID_ARG"},
		{"Run", failing(link.CodeInvalidArg, 1, 9, 0, 0xF4, 1), 400, "INVALID_ARG"},
		{"Run", failing(link.CodeInvalidArg, 1, 4, 0), 422, `"detail":{"code":4`},
		{"Run", failing(link.CodeBusy, 1, 9, 0), 503, "BUSY"},
		{"Run", failing(link.CodeFail), 500, "FAIL"},
		{"Stop", failing(link.CodeInvalidArg), 500, "INVALID_ARG"},
	} {
		url := serve(t, func(mux *http.ServeMux) { RegisterPumpService(mux, "", NewPumpLinkClient(c.node)) })
		body := map[string]string{"Run": `{"speed":1}`}[c.rpc]
		if status, answer := post(t, url+"/"+c.rpc, rhoJSONType, body); status != c.status || !strings.Contains(answer, c.answer) {
			t.Errorf("%s with %v: got %d %s", c.rpc, c.node, status, answer)
		}
	}
}
