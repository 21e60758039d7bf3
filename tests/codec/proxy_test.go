package codec

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"
	"time"
)

func serve(t *testing.T, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// proxyTo returns the URL of a reverse proxy, which may change each answer.
func proxyTo(t *testing.T, target string, change func(*http.Response) error) string {
	parsed, err := url.Parse(target)
	if err != nil {
		t.Fatal(err)
	}
	proxy := httputil.NewSingleHostReverseProxy(parsed)
	proxy.ModifyResponse, proxy.ErrorHandler = change, func(http.ResponseWriter, *http.Request, error) {}
	return serve(t, proxy)
}

// answering gives a fixed answer. The headers are names and values in turn.
func answering(status int, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func moveAt(ctx context.Context, client *http.Client, base string) (MoveResponse, error) {
	return NewMotorHTTPClient(client, base+"/motor").Move(ctx, MoveRequest{MotorId: 2})
}

func statusOf(err error) int {
	var coded interface{ HTTPStatus() int }
	if !errors.As(err, &coded) {
		return 0
	}
	return coded.HTTPStatus()
}

func TestAForeignAnswerIsNotDecoded(t *testing.T) {
	// It begins with the version byte, as a page that begins with a line break does at v10.
	const page, kind = "\x03<html>Log in</html>", "Content-Type"
	portal := serve(t, answering(200, page, kind, "text/html"))
	for _, c := range []struct {
		answer http.HandlerFunc
		status int
		want   string
	}{
		{answering(200, page, kind, "text/html; charset=utf-8"), 502, `Move: HTTP 200 has the content type "text/html; charset=utf-8"`},
		{answering(200, `{"steps":1}`, kind, "application/json"), 502, `"application/json"`},
		{answering(202, "Queued", kind, "text/plain"), 502, `HTTP 202 has the content type "text/plain"`},
		{answering(204, ""), 502, `HTTP 204: "No Content"`},
		{answering(200, page, kind, ""), 502, `no content type`},
		{answering(200, page, kind, rhoWireType, "Content-Encoding", "br"), 502, `content encoding "br"`},
		{answering(307, "", "Location", portal), 502, `(after a redirect to "` + portal + `") has the content type "text/html"`},
		{answering(307, "", "Location", "/again"), 502, `stopped after 10 redirects`},
		{answering(511, page, kind, "text/html"), 511, `HTTP 511: "Network Authentication Required"`},
		{answering(404, `{"detail":{"blocked_at":1}}`, kind, "application/json"), 404, `HTTP 404: "Not Found"`},
	} {
		response, err := moveAt(t.Context(), nil, proxyTo(t, serve(t, c.answer), nil))
		if response.Steps != 0 || statusOf(err) != c.status || errors.Is(err, ErrVersion) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, %d, %v; want %d, %s", response, statusOf(err), err, c.status, c.want)
		}
	}
}

func TestAProxyMayRespellOrDropTheContentType(t *testing.T) {
	for _, contentType := range [][]string{{"Application/Octet-Stream; charset=binary"}, {""}} {
		proxy := proxyTo(t, serve(t, newMux()), func(answer *http.Response) error {
			answer.Header["Content-Type"] = contentType
			return nil
		})
		if response, err := moveAt(t.Context(), nil, proxy); err != nil || response.Steps != 2 {
			t.Errorf("%q gave %v, %v", contentType, response, err)
		}
	}
}

func TestOnlyARedirectThatKeepsThePOSTIsFollowed(t *testing.T) {
	moved := serve(t, newMux()) + "/motor/Move"
	for _, status := range []int{301, 302, 303, 307, 308} {
		response, err := moveAt(t.Context(), nil, serve(t, http.RedirectHandler(moved, status)))
		want := fmt.Sprintf("Move: HTTP %d is a redirect to %q", status, moved)
		if status >= 307 && (err != nil || response.Steps != 2) || status < 307 && (statusOf(err) != 502 || !strings.HasPrefix(err.Error(), want)) {
			t.Errorf("%d gave %v, %v", status, response, err)
		}
	}
	refused := errors.New("the caller's own policy")
	client := &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return refused }}
	if _, err := moveAt(t.Context(), client, serve(t, http.RedirectHandler(moved, http.StatusTemporaryRedirect))); !errors.Is(err, refused) {
		t.Errorf("got %v, want %v", err, refused)
	}
}

// statusLog is middleware that records statuses, as a request log does.
type statusLog struct {
	http.ResponseWriter
	statuses chan<- int
}

func (l statusLog) WriteHeader(status int) {
	l.statuses <- status
	l.ResponseWriter.WriteHeader(status)
}

func logged(next http.Handler) (http.Handler, <-chan int) {
	statuses := make(chan int, 1)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { next.ServeHTTP(statusLog{w, statuses}, r) }), statuses
}

func TestACallerThatHangsUpDuringAnRPCIsLoggedAs499(t *testing.T) {
	for name, c := range map[string]struct {
		result error
		want   int
	}{
		"the context's error":  {fmt.Errorf("moving: %w", context.Canceled), 499},
		"an error of its own":  {errors.New("operation was aborted"), 499},
		"the rpc's error":      {MoveError{}, 422},
		"an error with status": {errors.ErrUnsupported, 501},
	} {
		ctx, hangUp := context.WithCancel(t.Context())
		node, nodeStatus := logged(MoveHandler(func(ctx context.Context, _ MoveRequest) (MoveResponse, error) {
			hangUp()
			<-ctx.Done()
			return MoveResponse{}, c.result
		}))
		gateway, gatewayStatus := logged(MoveHandler(NewMotorHTTPClient(nil, serve(t, node)).Move))
		_, err := moveAt(ctx, nil, proxyTo(t, serve(t, gateway), nil))
		if atGateway, atNode := <-gatewayStatus, <-nodeStatus; !errors.Is(err, context.Canceled) || atGateway != 499 || atNode != c.want {
			t.Errorf("%s: got %v, with %d at the gateway and %d behind it", name, err, atGateway, atNode)
		}
	}
}

func TestAHandlersOwnCancellationIsAServerError(t *testing.T) {
	base := serve(t, MoveHandler(func(context.Context, MoveRequest) (MoveResponse, error) { return MoveResponse{}, context.Canceled }))
	if _, err := moveAt(t.Context(), nil, base); statusOf(err) != 500 {
		t.Errorf("got %v", err)
	}
}

func TestABodyThatNeverEnds(t *testing.T) {
	const sized, chunked = "Content-Length: 99\r\n\r\n{", "Transfer-Encoding: chunked\r\n\r\n"
	for _, c := range []struct {
		rest            string
		hangsUp, stalls bool
		want            int
	}{
		{rest: sized, hangsUp: true, want: 499},
		{rest: chunked + "1\r\n{\r\n", hangsUp: true, want: 499},
		{rest: sized, stalls: true, want: 408},
		{rest: chunked + "no length\r\n", want: 400},
	} {
		handler, status := logged(newMux())
		base := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if c.stalls {
				_ = http.NewResponseController(w).SetReadDeadline(time.Now())
			}
			handler.ServeHTTP(w, r)
		}))
		conn, err := net.Dial("tcp", strings.TrimPrefix(base, "http://"))
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprint(conn, "POST /motor/Move HTTP/1.1\r\nHost: localhost\r\n"+c.rest)
		if c.hangsUp {
			_ = conn.Close()
		}
		if got := <-status; got != c.want {
			t.Errorf("%+v gave %d", c, got)
		}
		_ = conn.Close()
	}
}
