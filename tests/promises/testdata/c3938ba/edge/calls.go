package main

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/rules-rho/rules_rho/rho/dynamic"
	"github.com/rules-rho/rules_rho/rho/link"
	"github.com/rules-rho/rules_rho/rho/link/serial"
	"github.com/rules-rho/rules_rho/rho/schema"

	rover "promises.test/generated/go/rover/v2"
)

// checkRover leaves the rover where it started.
func checkRover(ctx context.Context, client rover.RoverService) {
	want("RUN", must(client.SetMode(ctx, rover.SetModeRequest{rover.ModeRUN})).Value)
	want("RUN", must(client.GetMode(ctx, rover.GetModeRequest{})).Value)
	want("R-42", must(client.GetSerial(ctx, rover.GetSerialRequest{})).Value)
	want("30", must(client.Move(ctx, rover.MoveRequest{Steps: 30})).Total)
	for steps, limit := range map[int32]string{101: "100", -31: "30"} {
		_, err := client.Move(ctx, rover.MoveRequest{Steps: steps})
		var refusal *rover.MoveError
		want("true", errors.As(err, &refusal))
		want(limit, refusal.Limit)
	}
	want("0", must(client.Move(ctx, rover.MoveRequest{Steps: -30})).Total)
}

func checkCalls(ctx context.Context, conn *link.Conn) {
	statuses, own := conn.Subscribe(rover.StatusEventID, 1), conn.Subscribe(0x0300, 1)
	defer statuses.Close()
	defer own.Close()
	checkRover(ctx, rover.NewRoverLinkClient(conn))
	var status rover.Status
	want("<nil>", status.UnmarshalBinary((<-statuses.Frames()).Payload))
	want("true own", status == knownStatus, string((<-own.Frames()).Payload))

	_, err := rover.NewRPCLinkClient(conn).Ping(ctx, rover.PingRequest{})
	var failure *link.CallError
	want("true", errors.As(err, &failure))
	want("NOT_FOUND", failure.Code)
}

func checkHTTP(ctx context.Context, conn *link.Conn) {
	mux := http.NewServeMux()
	rover.RegisterRoverService(mux, "/rover", rover.NewRoverLinkClient(conn))
	rover.RegisterRPCService(mux, "/other", rover.NewRPCLinkClient(conn))
	rover.RegisterGetSerial(mux, "/plain", func(rover.GetSerialRequest) (rover.GetSerialResponse, error) {
		return rover.GetSerialResponse{Value: rover.MustString4("mine")}, nil
	})
	mux.Handle("/handler", rover.MoveHandler(func(context.Context, rover.MoveRequest) (rover.MoveResponse, error) {
		return rover.MoveResponse{}, rover.MoveError{Limit: 9}
	}))
	server := httptest.NewServer(mux)
	defer server.Close()
	checkRover(ctx, rover.NewRoverHTTPClient(server.Client(), server.URL+"/rover"))

	for _, c := range []struct{ path, kind, body, status, part string }{
		{"/rover/SetMode", "text/plain", `{"value": "IDLE"}`, "200", `{"value":0}`},
		{"/rover/SetMode", "application/octet-stream", "\x02\x10\x00\x00\x00", "200", "\x02\x10\x00\x00\x00"},
		{"/rover/SetMode", "application/json", `{"value": -1}`, "503", `{"error":`},
		{"/rover/Move", "application/json", `{}`, "400", `{"error":`},
		{"/other/Ping", "application/json", "", "501", `{"error":`},
		{"/plain", "application/json", "", "200", `{"value":"mine"}`},
		{"/handler", "application/json", `{"steps": 1}`, "422", `"detail":{"limit":9}`},
	} {
		response := must(server.Client().Post(server.URL+c.path, c.kind, strings.NewReader(c.body)))
		want(c.status+" true", response.StatusCode, strings.Contains(string(must(io.ReadAll(response.Body))), c.part))
		response.Body.Close()
	}
}

func checkDynamic(ctx context.Context, conn *link.Conn, path string) {
	loaded := must(schema.Load(path))
	status := must(dynamic.NewDecoder(loaded).Decode(link.Frame{MsgID: 512, Payload: must(knownStatus.MarshalBinary())}))
	want(knownJSON, string(must(status.MarshalJSON())))
	want("1.5", must(status.Get("points[0].x")))
	axes := status.Type().Fields[12]
	want("axes 44 true", axes.Name, axes.Offset, axes.Type == schema.Type(schema.Array{schema.I16, 2}))

	rpc := must(dynamic.FindRPC(loaded, "Move"))
	request := dynamic.New(rpc.Request)
	want("<nil>", request.Set("steps", 4))
	want("4", must(must(dynamic.Call(ctx, conn, rpc, request)).Get("total")))
}

// ownBase is a program's own implementation, which a new method of the interface would break.
type ownBase struct{}

func (ownBase) GetMode(context.Context, rover.GetModeRequest) (rover.GetModeResponse, error) {
	return rover.GetModeResponse{}, nil
}

func (ownBase) SetMode(context.Context, rover.SetModeRequest) (rover.SetModeResponse, error) {
	return rover.SetModeResponse{}, nil
}

var _ rover.BaseService = ownBase{}

// checkServing calls a simulated node.
func checkServing(ctx context.Context) {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	conn := must(serial.Dial(ctx, "tcp://"+listener.Addr().String(), link.Options{}))
	defer conn.Close()
	var mux link.Mux
	mux.Handle(rover.MoveRequestEventID, rover.MoveResponseEventID, func(context.Context, []byte) ([]byte, error) {
		return nil, &link.CallError{link.CodeState, []byte{2, 8, 0}}
	})
	defer link.NewConn(must(listener.Accept()), link.Options{Mux: &mux}).Close()
	_, err := rover.NewRoverLinkClient(conn).Move(ctx, rover.MoveRequest{})
	var refusal rover.MoveError
	want("true", errors.As(err, &refusal))
	want("8", refusal.Limit)
}
