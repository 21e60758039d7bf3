package dynamic_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"iter"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/rules-rho/rules_rho/rho/dynamic"
	"github.com/rules-rho/rules_rho/rho/link"
	"github.com/rules-rho/rules_rho/rho/schema"
)

const pumpText = `namespace pump.v1
	message Setpoint @id(0x0202) { rpm: i16 @range(0, 3000)  amps: i16 }
	message PingRequest @id(3) { rpm: i16  amps: i16 }  message PingResponse @id(4) { rpm: i16 }
	service Pump {
		event Flow { rpm: i16  amps: i16 }
		rpc Run { request { rpm: i16  amps: i16 }  response { rpm: i16 }  error { rpm: i16  amps: i16 } }
		rpc Stop {}
		rpc Update { request { rpm: i16  amps: i16 }  upload  response { rpm: i16 } }
		rpc Log { request { rpm: i16  amps: i16 }  download }
	}
	service Clock @edge { rpc Note { request { rpm: i16  amps: i16 }  response { rpm: i16 } } }`

// swapped has the pump's names, with other bytes.
var swapped = strings.NewReplacer("rpm: i16  amps: i16", "amps: i16  rpm: i32", "rpm: i16 @range(0, 3000)  amps: i16", "amps: i16  rpm: i16").Replace(pumpText)

func valued(t *schema.Message, rpm, amps int) *dynamic.Message {
	m := dynamic.New(t)
	must(0, errors.Join(m.Set("rpm", rpm), m.Set("amps", amps)))
	return m
}

func echoRPM(_ context.Context, request, response *dynamic.Message) error {
	return response.Set("rpm", must(request.Get("rpm")))
}

// A bench is a simulated pump, and a host that has been told the schema in text.
type bench struct {
	ctx        context.Context
	host, node *link.Conn
	ours, its  *schema.Schema
}

func newBench(t *testing.T, text string, adapt bool) bench {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	b, board, edge := bench{ctx: ctx, ours: parse(text), its: parse(pumpText)}, &link.Mux{}, &link.Mux{}
	rpc := func(name string) *schema.RPC { return must(dynamic.FindRPC(b.its, name)) }
	dynamic.Handle(board, rpc("Ping"), echoRPM)
	dynamic.Handle(board, rpc("Stop"), func(context.Context, *dynamic.Message, *dynamic.Message) error { return nil })
	dynamic.Handle(board, rpc("Run"), func(ctx context.Context, request, response *dynamic.Message) error {
		if must(request.Get("amps")) == int16(99) {
			return &dynamic.Failure{Code: link.CodeBusy, Detail: valued(rpc("Run").Error, 5, 6)}
		}
		return echoRPM(ctx, request, response)
	})
	dynamic.HandleUpload(board, rpc("Update"), func(_ context.Context, request, response *dynamic.Message, data io.Reader) error {
		n, err := io.Copy(io.Discard, data)
		return errors.Join(err, response.Set("rpm", n+int64(must(request.Get("rpm")).(int16))))
	})
	dynamic.HandleDownload(board, rpc("Log"), func(_ context.Context, request, _ *dynamic.Message, data io.Writer) error {
		_, err := fmt.Fprint(data, request)
		return err
	})
	flow := must(b.its.Message("Flow"))
	dynamic.HandleEvent(board, flow, func(context.Context) iter.Seq[*dynamic.Message] {
		return func(yield func(*dynamic.Message) bool) {
			for yield(valued(flow, 3000, 7)) {
				time.Sleep(5 * time.Millisecond)
			}
		}
	})
	dynamic.Handle(edge, must(b.ours.RPC("Note")), echoRPM)
	near, far := net.Pipe()
	b.host, b.node = link.NewConn(near, link.Options{Adapt: adapt, Mux: edge}), link.NewConn(far, link.Options{Mux: board, Node: &link.NodeOptions{}})
	t.Cleanup(func() { cancel(); _, _ = b.host.Close(), b.node.Close() })
	must(b.host.Greet(ctx))
	return b
}

// uses has each way to use a link, and what it gives when nothing is misread.
var uses = []struct {
	name, want string
	do         func(b bench) (any, error)
}{
	{"Run", "{rpm: 3000}", func(b bench) (any, error) { return b.call("Run", 7) }},
	{"Ping", "{rpm: 3000}", func(b bench) (any, error) { return b.call("Ping", 7) }},
	{"Run", "5 6", func(b bench) (any, error) {
		_, err := b.call("Run", 99)
		if failure := (*dynamic.Failure)(nil); errors.As(err, &failure) {
			return fmt.Sprint(must(failure.Detail.Get("rpm")), must(failure.Detail.Get("amps"))), nil
		}
		return nil, err
	}},
	{"Update", "{rpm: 8000}", func(b bench) (any, error) {
		rpc := must(b.ours.RPC("Update"))
		return dynamic.Upload(b.ctx, b.host, rpc, valued(rpc.Request, 3000, 7), bytes.NewReader(make([]byte, 5000)))
	}},
	{"Log", "{rpm: 3000, amps: 7}", func(b bench) (any, error) {
		rpc, log := must(b.ours.RPC("Log")), &strings.Builder{}
		_, err := dynamic.Download(b.ctx, b.host, rpc, valued(rpc.Request, 3000, 7), log)
		return log, err
	}},
	{"Flow", "3000", func(b bench) (any, error) {
		next, stop := iter.Pull2(dynamic.Stream(b.ctx, b.host, must(b.ours.Message("Flow"))))
		defer stop()
		sample, err, _ := next()
		if err != nil {
			return nil, err
		}
		return sample.Get("rpm")
	}},
	{"Flow", "3000", func(b bench) (any, error) {
		decoder := dynamic.NewDecoder(b.ours).From(must(dynamic.Describe(b.ctx, b.host)), b.adapts())
		sample, err := decoder.Decode(<-b.host.Subscribe(must(b.ours.Message("Flow")).ID, 1).Frames())
		if err != nil {
			return nil, err
		}
		return sample.Get("rpm")
	}},
	{"Setpoint", "01b80b0700", func(b bench) (any, error) {
		heard := b.node.Subscribe(0x0202, 1)
		if err := dynamic.Publish(b.ctx, b.host, valued(must(b.ours.Message("Setpoint")), 3000, 7)); err != nil {
			return nil, err
		}
		return fmt.Sprintf("%x", (<-heard.Frames()).Payload), nil
	}},
}

func (b bench) call(name string, amps int) (*dynamic.Message, error) {
	rpc := must(dynamic.FindRPC(b.ours, name))
	return dynamic.Call(b.ctx, b.host, rpc, valued(rpc.Request, 3000, amps))
}

func (b bench) adapts() bool {
	_, err := b.call("Run", 0)
	return err == nil
}

func (b bench) callEdge() (*dynamic.Message, error) {
	note := must(b.its.RPC("Note"))
	return dynamic.Call(b.ctx, b.node, note, valued(note.Request, 3000, 7))
}

func TestEveryUseOfAChannelReadsTheRightValue(t *testing.T) {
	for name, b := range map[string]bench{"the same layout": newBench(t, pumpText, false), "another, translated": newBench(t, swapped, true)} {
		for _, use := range uses {
			if got, err := use.do(b); err != nil || fmt.Sprint(got) != use.want {
				t.Errorf("%s, %s: got %v, %v; want %s", name, use.name, got, err, use.want)
			}
		}
		if got, err := b.callEdge(); err != nil || got.String() != "{rpm: 3000}" {
			t.Errorf("%s: the edge answered %v, %v", name, got, err)
		}
	}
}

func TestEveryUseOfAnotherLayoutIsRefused(t *testing.T) {
	b := newBench(t, swapped, false)
	for _, use := range uses {
		if got, err := use.do(b); !errors.Is(err, link.ErrLayout) || !strings.Contains(err.Error(), "pump.v1."+use.name) {
			t.Errorf("%s: got %v, %v", use.name, got, err)
		}
	}
	if got, err := b.callEdge(); err == nil || !strings.Contains(err.Error(), "PROTOCOL") {
		t.Errorf("the edge answered %v, %v", got, err)
	}
	stop := must(b.ours.RPC("Stop"))
	if _, err := dynamic.Call(b.ctx, b.host, stop, dynamic.New(stop.Request)); err != nil {
		t.Errorf("an rpc that is the same: %v", err)
	}
}

func TestANodeGivesItsSchema(t *testing.T) {
	b := newBench(t, swapped, false)
	description := must(dynamic.Describe(b.ctx, b.host))
	program := b.ours
	b.ours = must(description.Schema())
	if got, err := b.call("Run", 7); err != nil || got.String() != "{rpm: 3000}" {
		t.Errorf("got %v, %v", got, err)
	}
	if files := must(description.Source()); len(files) != 1 || !strings.Contains(files[0].Text, "service Clock @edge {") {
		t.Errorf("the source is %v", files)
	}
	for adapt, want := range map[bool]dynamic.Status{false: dynamic.Refused, true: dynamic.Translated} {
		statuses := map[string]dynamic.Status{}
		for _, verdict := range must(description.Compare(program, adapt)) {
			statuses[verdict.Name] = verdict.Status
		}
		if len(statuses) != 9 || statuses["pump.v1.Stop"] != dynamic.Agrees || statuses["pump.v1.Run"] != want || statuses["pump.v1.Flow"] != want {
			t.Errorf("with adapt %v: %v", adapt, statuses)
		}
	}
	if _, err := must(dynamic.ParseDescription(nil)).Schema(); !errors.Is(err, dynamic.ErrNoSchema) {
		t.Errorf("no description gave %v", err)
	}
}

func TestADescriptionThatMultipliesIsRefused(t *testing.T) {
	records := binary.AppendUvarint([]byte("\x00\x04a.v1\x01\x03\x01L\x00\x00"), 1000)
	for i := range 1000 {
		records = fmt.Appendf(records, "\x04f%03d\x02", i)
	}
	for i := range 1000 {
		records = append(binary.LittleEndian.AppendUint16(fmt.Appendf(records, "\x03\x04M%03d\x0a", i), uint16(1+i)), "\x00\x01\x01x\x1e"...)
	}
	description := must(dynamic.ParseDescription(append(binary.AppendUvarint([]byte{1}, uint64(len(records))), records...)))
	if _, err := description.Schema(); err == nil || !strings.Contains(err.Error(), "too large for a schema") {
		t.Errorf("got %v", err)
	}
}

func TestMisuseIsNamed(t *testing.T) {
	s, plain := parse(pumpText+" message Loose {}"), connect(t, &link.Mux{})
	update := must(s.RPC("Update"))
	_, called := dynamic.Call(t.Context(), plain, update, dynamic.New(update.Request))
	_, uploaded := dynamic.Upload(t.Context(), plain, update, dynamic.New(update.Request), strings.NewReader(""))
	_, described := dynamic.Describe(t.Context(), plain)
	for want, err := range map[string]error{
		"has an upload; use dynamic.Upload": called,
		"a transfer: this needs a channel":  uploaded,
		"description: this needs a channel": described,
		"Loose has no id":                   dynamic.Publish(t.Context(), plain, dynamic.New(must(s.Message("Loose")))),
		"must be from 0 to 3000":            dynamic.Publish(t.Context(), plain, valued(must(s.Message("Setpoint")), 3001, 0)),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAStreamOutlastsABadSampleAndSkipsAnotherMessage(t *testing.T) {
	s := parse(`namespace t.v1  enum MessageId { SHORT = 1  LONG = 1 }  message Short { a: u8 }  message Long { a: u16 }`)
	mux := &link.Mux{}
	mux.HandleEvent(nil, "", 1, func(context.Context) iter.Seq2[[]byte, error] {
		return func(yield func([]byte, error) bool) {
			for yield([]byte{1, 9, 9}, nil) && yield([]byte{2, 9}, nil) && yield([]byte{1, 7}, nil) {
				time.Sleep(time.Millisecond)
			}
		}
	})
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	skipped := false
	for sample, err := range dynamic.Stream(ctx, connect(t, mux), must(s.Message("Short"))) {
		switch {
		case errors.As(err, new(*dynamic.SampleError)) && errors.Is(err, dynamic.ErrVersion):
			skipped = true
		case err != nil || sample.String() != "{a: 7}":
			t.Fatalf("got %v, %v", sample, err)
		case skipped:
			return
		}
	}
	t.Error("the stream ended")
}
