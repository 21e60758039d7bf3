package services_test

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	lab "github.com/rules-rho/rules_rho/tests/services/labv1"
)

// FuzzRequests holds that whatever a client sends, the service sees a valid request once or the client is told that it is at fault.
func FuzzRequests(f *testing.F) {
	f.Add(uint8(0), "", "application/json; charset=utf-8", "*/*", `{"rpm": 3000, "amps": 1}`)
	f.Add(uint8(0), "", wireType, wireType+";q=0.9, application/json;q=0.1", "\x01\x02\x00\x03")
	f.Add(uint8(1), `request={"size":9,"slot":2}`, wireType, "", "123456789")
	f.Add(uint8(1), "wire=Af____8B", "", wireType, "x")
	f.Add(uint8(2), "", "", recordsType, `{"from":1}`)
	f.Add(uint8(3), "request=%7B%7D&wire=AQ", "", "text/event-stream", "")
	routes := []string{"POST SetSpeed", "POST Update", "POST ReadLog", "GET ReadLog"}
	f.Fuzz(func(t *testing.T, route uint8, query, contentType, accept, body string) {
		calls := 0
		seen := func(valid bool) {
			if calls++; !valid {
				t.Error("the service was given a number outside its range")
			}
		}
		mux := http.NewServeMux()
		lab.RegisterMotorService(mux, "", motor{
			setSpeed: func(_ context.Context, request lab.SetSpeedRequest) (lab.SetSpeedResponse, error) {
				seen(0 <= request.Rpm && request.Rpm <= 3000)
				return lab.SetSpeedResponse{}, nil
			},
			update: func(_ context.Context, request lab.UpdateRequest, data io.Reader) (lab.UpdateResponse, error) {
				seen(request.Slot == 1 || request.Slot == 2)
				return summarise(data)
			},
			readLog: func(context.Context, lab.ReadLogRequest, io.Writer) (lab.ReadLogResponse, error) {
				seen(true)
				return lab.ReadLogResponse{}, nil
			},
		})
		method, name, _ := strings.Cut(routes[int(route)%len(routes)], " ")
		request, answer := httptest.NewRequest(method, "/"+name, strings.NewReader(body)), httptest.NewRecorder()
		request.URL.RawQuery, request.Header = query, http.Header{"Content-Type": {contentType}, "Accept": {accept}}
		mux.ServeHTTP(answer, request)

		served := answer.Code == http.StatusOK && calls == 1
		refused := answer.Code/100 == 4 && calls == 0 && json.Valid(answer.Body.Bytes())
		if !served && !refused {
			t.Errorf("after %d calls the answer is %d %q", calls, answer.Code, answer.Body)
		}
	})
}
