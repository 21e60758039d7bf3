package services_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
	lab "github.com/rules-rho/rules_rho/tests/services/labv1"
)

// babbling gives an answer that never ends.
type babbling struct {
	status             int
	contentType, first string
}

func (b babbling) RoundTrip(*http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: b.status, Header: http.Header{"Content-Type": {b.contentType}}, Body: io.NopCloser(testenv.Endless(b.first, " "))}, nil
}

func TestEndlessBodiesAreRefusedInBoundedMemory(t *testing.T) {
	if testenv.RanCapped(t) {
		return
	}
	mux := http.NewServeMux()
	lab.RegisterMotorService(mux, "", motor{})
	for _, path := range []string{"/SetSpeed", "/ReadLog"} {
		for _, contentType := range []string{"application/json", "application/octet-stream"} {
			request, answer := httptest.NewRequest(http.MethodPost, path, testenv.Endless("{", " ")), httptest.NewRecorder()
			request.Header.Set("Content-Type", contentType)
			if mux.ServeHTTP(answer, request); answer.Code != http.StatusRequestEntityTooLarge {
				t.Errorf("%s as %s: %d %s", path, contentType, answer.Code, answer.Body)
			}
		}
	}
	client := func(b babbling) lab.MotorService {
		return lab.NewMotorHTTPClient(&http.Client{Transport: b}, "http://127.0.0.1")
	}
	for _, b := range []babbling{{200, "application/octet-stream", ""}, {500, "application/json", "{"}} {
		if _, err := client(b).SetSpeed(t.Context(), lab.SetSpeedRequest{}); err == nil {
			t.Errorf("%v is taken for an answer", b)
		}
	}
	_, err := client(babbling{200, recordsType, "\x01\xff\xff\xff\xff"}).ReadLog(t.Context(), lab.ReadLogRequest{}, io.Discard)
	if err == nil || !strings.Contains(err.Error(), "a record has 4294967295 bytes") {
		t.Errorf("a record of 4 GiB gave %v", err)
	}
}
