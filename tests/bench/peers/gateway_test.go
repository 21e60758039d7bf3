package peers

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"runtime"
	"testing"

	goccy "github.com/goccy/go-json"

	"github.com/rules-rho/rules_rho/rho/link"
	gateway "github.com/rules-rho/rules_rho/tests/bench/peers/generated/gateway/v1"
)

type echo struct{}

func (echo) EchoSmall(_ context.Context, request gateway.EchoSmallRequest) (gateway.EchoSmallResponse, error) {
	return gateway.EchoSmallResponse(request), nil
}

func (echo) EchoLarge(_ context.Context, request gateway.EchoLargeRequest) (gateway.EchoLargeResponse, error) {
	return gateway.EchoLargeResponse(request), nil
}

// byHand is the handler that one would write around a JSON library. It checks nothing.
func byHand[T any](unmarshal func([]byte, any) error, marshal func(any) ([]byte, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var body struct {
			Value T `json:"value"`
		}
		if err := unmarshal(must(io.ReadAll(r.Body)), &body); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(append(must(marshal(&body)), '\n'))
	}
}

// BenchmarkGateway makes one request at a time over loopback, and counts them in a second of one processor, which Go's HTTP client shares.
func BenchmarkGateway(b *testing.B) {
	var nodeMux link.Mux
	gateway.ServeEcho(&nodeMux, echo{})
	near, far := net.Pipe()
	host, node := link.NewConn(near, link.Options{}), link.NewConn(far, link.Options{Mux: &nodeMux, Node: &link.NodeOptions{}})
	defer host.Close()
	defer node.Close()

	mux := http.NewServeMux()
	gateway.RegisterEchoService(mux, "/rho", echo{})
	gateway.RegisterEchoService(mux, "/rho-and-channel", gateway.NewEchoLinkClient(host))
	mux.Handle("/goccy/EchoSmall", byHand[plainSmall](goccy.Unmarshal, goccy.Marshal))
	mux.Handle("/goccy/EchoLarge", byHand[plainLarge](goccy.Unmarshal, goccy.Marshal))
	mux.Handle("/encoding/json/EchoSmall", byHand[plainSmall](json.Unmarshal, json.Marshal))
	mux.Handle("/encoding/json/EchoLarge", byHand[plainLarge](json.Unmarshal, json.Marshal))
	server := httptest.NewServer(mux)
	defer server.Close()

	for _, s := range jsonSamples(b)[:2] {
		body := fmt.Appendf(nil, "{\"value\":%s}\n", s.text)
		var runners []runner
		for _, name := range []string{"rho", "rho-and-channel", "goccy", "encoding/json"} {
			url := server.URL + "/" + name + "/Echo" + s.name
			runners = append(runners, repeat(name, func() error { return expectEcho(server.Client(), url, body) }))
		}
		b.Run(s.name, func(b *testing.B) {
			// With more processors, the time that idle threads spend looking for work would drown the rest.
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
			b.ReportMetric(1e9/takeTurns(b, processorTime, 100, runners...), "requests/s")
		})
	}
}

func expectEcho(client *http.Client, url string, body []byte) error {
	answer, err := client.Post(url, "application/json", bytes.NewReader(body))
	if err != nil {
		return err
	}
	defer answer.Body.Close()
	text, err := io.ReadAll(answer.Body)
	if err == nil && !bytes.Equal(text, body) {
		err = fmt.Errorf("%s: %s", answer.Status, text)
	}
	return err
}
