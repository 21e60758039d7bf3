package codec

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/rho/link"
)

// failures is what motor's Move returns, by motor id.
var failures = map[uint8]error{
	10: MoveError{BlockedAt: 7},
	11: fmt.Errorf("wrapped: %w", &MoveError{BlockedAt: 7}),
	12: &link.CallError{Code: link.CodeNotFound},
	13: link.ErrDown,
	14: &link.CallError{Code: link.CodeBusy},
	15: context.DeadlineExceeded,
	16: errors.New("<jammed>"),
}

type motor struct{}

func (motor) Move(_ context.Context, request MoveRequest) (MoveResponse, error) {
	return MoveResponse{Steps: int32(request.MotorId) + 256*int32(len(request.Label.String()))}, failures[request.MotorId]
}

func (motor) Stop(context.Context, StopRequest) (StopResponse, error) { return StopResponse{}, nil }

func newMux() *http.ServeMux {
	mux := http.NewServeMux()
	RegisterMotorService(mux, "/motor/", motor{})
	RegisterStop(mux, "GET /halt", func(StopRequest) (StopResponse, error) { return StopResponse{}, nil })
	return mux
}

func TestStatuses(t *testing.T) {
	const form, wire = "application/x-www-form-urlencoded", "application/octet-stream"
	move := func(id int) string { return fmt.Sprintf(`{"motor_id":%d,"label":"a"}`, id) }
	for _, c := range []struct {
		request, contentType, body string
		status                     int
		answer                     string
	}{
		{"POST /motor/Move", form, move(2), 200, `{"steps":258}`},
		{"POST /motor/Move", wire, "\x03\x02a\x00zz", 200, "\x03\x02\x01\x00\x00"},
		{"POST /motor/Stop", "", "", 200, `{}`},
		{"GET /halt", "", "", 200, `{}`},
		{"GET /motor/Stop", "", "", 405, `{"error":"Stop takes POST"}`},
		{"POST /motor/Move", form, "", 400, `motor_id`},
		{"POST /motor/Move", form, move(256), 400, `motor_id`},
		{"POST /motor/Move", form, move(2) + "{}", 400, `{"error":`},
		{"POST /motor/Move", wire, "\x01\x02a\x00zz", 400, `wrong version byte`},
		{"POST /motor/Move", form, move(2) + strings.Repeat(" ", 1<<20), 413, `{"error":`},
		{"POST /motor/Move", form, move(10), 422, `"detail":{"blocked_at":7}}`},
		{"POST /motor/Move", form, move(11), 422, `"detail":{"blocked_at":7}}`},
		{"POST /motor/Move", form, move(12), 501, `NOT_FOUND`},
		{"POST /motor/Move", form, move(13), 502, `the link is down`},
		{"POST /motor/Move", form, move(14), 503, `BUSY`},
		{"POST /motor/Move", form, move(15), 504, `deadline`},
		{"POST /motor/Move", form, move(16), 500, `{"error":"\u003cjammed\u003e"}`},
	} {
		method, path, _ := strings.Cut(c.request, " ")
		request, answer := httptest.NewRequest(method, path, strings.NewReader(c.body)), httptest.NewRecorder()
		request.Header.Set("Content-Type", c.contentType)
		newMux().ServeHTTP(answer, request)
		wantType := "application/json"
		if c.contentType == wire && c.status == http.StatusOK {
			wantType = wire
		}
		if answer.Code != c.status || !strings.Contains(answer.Body.String(), c.answer) || answer.Header().Get("Content-Type") != wantType {
			t.Errorf("%s %.40q gave %d %q %v, want %d %q", c.request, c.body, answer.Code, answer.Body, answer.Header(), c.status, c.answer)
		}
	}
}

func TestHTTPClient(t *testing.T) {
	server := httptest.NewServer(newMux())
	defer server.Close()
	client := NewMotorHTTPClient(server.Client(), server.URL+"/motor")
	move := func(id uint8) (MoveResponse, error) {
		return client.Move(t.Context(), MoveRequest{MotorId: id, Label: MustString4("\xff\xfe")})
	}
	if response, err := move(2); err != nil || response.Steps != 514 {
		t.Errorf("got %v, %v", response, err)
	}
	var byValue MoveError
	var byPointer *MoveError
	if _, err := move(11); !errors.As(err, &byValue) || !errors.As(err, &byPointer) || byValue.BlockedAt != 7 || *byPointer != byValue {
		t.Errorf("got %v", err)
	}
	for id, cause := range map[uint8]error{12: errors.ErrUnsupported, 15: context.DeadlineExceeded} {
		if _, err := move(id); !errors.Is(err, cause) || errors.As(err, &byValue) {
			t.Errorf("got %v, want %v", err, cause)
		}
	}
}

// failingNode answers every call with one failure.
type failingNode link.CallError

func (n failingNode) Call(context.Context, uint16, uint16, []byte) ([]byte, error) {
	return nil, (*link.CallError)(&n)
}

func TestAGatewayTellsABusyNodeFromATypedError(t *testing.T) {
	blank, filled := []byte{3, 0, 0}, []byte{3, 7, 0}
	for _, c := range []struct {
		node   failingNode
		status int
	}{
		{failingNode{Code: link.CodeBusy, Detail: blank}, 503},
		{failingNode{Code: link.CodeBusy, Detail: filled}, 422},
		{failingNode{Code: link.CodeFail, Detail: blank}, 422},
		{failingNode{Code: link.CodeProtocol}, 500},
	} {
		mux, answer := http.NewServeMux(), httptest.NewRecorder()
		RegisterMotorService(mux, "", NewMotorLinkClient(c.node))
		mux.ServeHTTP(answer, httptest.NewRequest("POST", "/Move", strings.NewReader(`{"motor_id":1,"label":""}`)))
		if answer.Code != c.status {
			t.Errorf("%v gave %d %s", c.node, answer.Code, answer.Body)
		}
	}
}
