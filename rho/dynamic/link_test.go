package dynamic_test

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"net"
	"testing"

	"github.com/rules-rho/rules_rho/rho/dynamic"
	"github.com/rules-rho/rules_rho/rho/link"
)

func TestDecoderPicksByIDThenVersionThenSize(t *testing.T) {
	s := parse(`namespace t.v1
		enum MessageId { SHORT = 1  LONG = 1  LEFT = 2  RIGHT = 2  ALONE = 3  HIGH = 0x8001 }
		message Short { a: u8 }  message Long { a: u16 }  message Left { a: u8 }  message Right { b: u8 }
		message Alone { a: u8 }  message High {}  message Unnumbered {}`,
		`namespace t.v2
		enum MessageId { SHORT = 1 }  message Short { b: u8 }`)
	decoder := dynamic.NewDecoder(s)
	expect := func(id uint16, payload, want string) {
		t.Helper()
		m, err := decoder.Decode(link.Frame{MsgID: id, Payload: must(hex.DecodeString(payload))})
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(m.Type(), " ", m)
		}
		if got != want {
			t.Errorf("%d %s: got %s, want %s", id, payload, got, want)
		}
	}
	expect(1, "0107", "t.v1.Short {a: 7}")
	expect(1, "010701", "t.v1.Long {a: 263}")
	expect(1, "020799", "t.v2.Short {b: 7}")
	expect(3, "010799", "t.v1.Alone {a: 7}")
	expect(0x8001, "01", "t.v1.High {}")
	expect(1, "01070809", "wrong length: it has 4 bytes, and the id belongs to t.v1.Short (2 bytes) and t.v1.Long (3 bytes)")
	expect(2, "0307", "wrong version byte: it is 3, and the id belongs to t.v1.Left (2 bytes) and t.v1.Right (2 bytes)")
	expect(2, "0107", "more than one message fits: t.v1.Left (2 bytes) and t.v1.Right (2 bytes)")
	expect(2, "", "the input is too short: it has 0 bytes")
	expect(3, "01", "Alone: the input is too short: it has 1 bytes, and needs 2")
	expect(0x8002, "0107", "sealed t.v1.Left or t.v1.Right")
	expect(0x8009, "0107", "sealed")
	expect(9, "01", "unknown id")

	decoder.Assign(9, must(s.Message("Unnumbered")))
	decoder.Assign(2, must(s.Message("Right")))
	decoder.Assign(1, must(s.Message("t.v1.Short")))
	expect(9, "01", "t.v1.Unnumbered {}")
	expect(2, "0107", "t.v1.Right {b: 7}")
	expect(1, "010701", "t.v1.Long {a: 263}")
}

const calls = `namespace t.v1
	enum MessageId { MOVE_REQUEST = 1  MOVE_RESPONSE = 2  PING_REQUEST = 3  PING_RESPONSE = 4 }
	rpc Move { request { steps: u8 }  response { at: u16 }  error { blocked_at: u8 } }
	message PingRequest {}  message PingResponse { up: bool }
	message LostRequest {}  message LostResponse {}`

func connect(t *testing.T, mux *link.Mux) *link.Conn {
	near, far := net.Pipe()
	conn, node := link.NewConn(near, link.Options{}), link.NewConn(far, link.Options{Mux: mux})
	t.Cleanup(func() { _, _ = conn.Close(), node.Close() })
	return conn
}

func TestCallReadsKnownBytes(t *testing.T) {
	s, mux := parse(calls), &link.Mux{}
	mux.Handle(1, 2, func(_ context.Context, request []byte) ([]byte, error) {
		return []byte{1, 2, 1}[:request[1]], map[byte]error{
			0: &link.CallError{Code: 5, Detail: []byte{1, 9}},
			1: &link.CallError{Code: link.CodeBusy, Detail: []byte{7, 9}},
		}[request[1]]
	})
	conn, move := connect(t, mux), must(dynamic.FindRPC(s, "Move"))
	for steps, want := range []string{
		"the call failed with code 5: {blocked_at: 9}",
		"the call failed with BUSY, and its detail does not decode: MoveError: wrong version byte: it is 7, and the schema has 1",
		"MoveResponse: the input is too short: it has 2 bytes, and needs 3",
		"{at: 258}",
	} {
		request := dynamic.New(move.Request)
		if err := request.Set("steps", steps); err != nil {
			t.Fatal(err)
		}
		response, err := dynamic.Call(t.Context(), conn, move, request)
		if err == nil && response.String() != want || err != nil && err.Error() != want {
			t.Errorf("got %v, %v; want %s", response, err, want)
		}
	}
	if _, err := dynamic.Call(t.Context(), conn, move, dynamic.New(move.Error)); fmt.Sprint(err) != "expected t.v1.MoveRequest, found t.v1.MoveError" {
		t.Error(err)
	}
}

func TestHandleWritesKnownBytes(t *testing.T) {
	mux, move := &link.Mux{}, must(dynamic.FindRPC(parse(calls), "t.v1.Move"))
	dynamic.Handle(mux, move, func(_ context.Context, request, response *dynamic.Message) error {
		return []error{
			response.Set("at", 258),
			fmt.Errorf("wrapped: %w", &dynamic.Failure{Detail: dynamic.New(move.Error)}),
			&dynamic.Failure{Code: 5, Detail: request},
			errors.New("private"),
		}[must(request.Get("steps")).(uint8)]
	})
	conn := connect(t, mux)
	for request, want := range map[string]string{"0100": "010201", "0101": "FAIL 0100", "0102": "code 5 ", "0103": "FAIL ", "0200": "PROTOCOL "} {
		response, err := conn.Call(t.Context(), 1, 2, must(hex.DecodeString(request)))
		got := hex.EncodeToString(response)
		if failure := (*link.CallError)(nil); errors.As(err, &failure) {
			got = fmt.Sprintf("%v %x", failure.Code, failure.Detail)
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", request, got, want)
		}
	}
}

func TestFindRPCTakesANumberedPair(t *testing.T) {
	s := parse(calls, "namespace t.v2 message PingRequest {} message PingResponse {}")
	if ping := must(dynamic.FindRPC(s, "t.v1.Ping")); ping.FullName() != "t.v1.Ping" || ping.Request.ID != 3 || ping.Response.ID != 4 {
		t.Errorf("got %+v", ping)
	}
	for name, want := range map[string]string{
		"Lost": "t.v1.LostRequest and t.v1.LostResponse are not an rpc until enum MessageId gives each an id of its own",
		"Ping": `"Ping" may be t.v1.Ping or t.v2.Ping; write it in full`,
		"Lots": `the schema has no rpc "Lots"; did you mean "Lost"?`,
		"Mov":  `the schema has no rpc "Mov"; did you mean "t.v1.Move"?`,
	} {
		if _, err := dynamic.FindRPC(s, name); fmt.Sprint(err) != want {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestFindRPCRefusesANameThatSeveralHave(t *testing.T) {
	const pair = ` enum MessageId { MOVE_REQUEST = 1  MOVE_RESPONSE = 2 } message MoveRequest {} message MoveResponse {}`
	const twoRPCs = `"Move" could be a.v1.Move or b.v1.Move; write it in full`
	for _, c := range []struct{ a, b, c, want string }{
		{" rpc Move {}", " rpc Move {}", pair, twoRPCs},
		{" rpc Move {}", " rpc Move {}", " message ModeRequest {} message ModeResponse {}", twoRPCs},
		{pair, pair, pair, `"Move" may be a.v1.Move or b.v1.Move or c.v1.Move; write it in full`},
	} {
		s := parse("namespace a.v1"+c.a, "namespace b.v1"+c.b, "namespace c.v1"+c.c)
		if rpc, err := dynamic.FindRPC(s, "Move"); rpc != nil || fmt.Sprint(err) != c.want {
			t.Errorf("got %v, %v; want %s", rpc, err, c.want)
		}
		if rpc, err := dynamic.FindRPC(s, "b.v1.Move"); err != nil || rpc.FullName() != "b.v1.Move" {
			t.Errorf("the full name gave %v, %v", rpc, err)
		}
	}
}
