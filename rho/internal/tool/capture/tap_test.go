package capture_test

import (
	"bytes"
	"context"
	"errors"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rules-rho/rules_rho/rho/internal/tool/capture"
	"github.com/rules-rho/rules_rho/rho/internal/wire/outline"
	"github.com/rules-rho/rules_rho/rho/link"
)

const (
	before = "namespace pump.v1 message Flow @id(7) { rate: u16 @unit(\"ml/s\") } rpc Echo @id(20) { request { x: u8 } response { x: u8 } }"
	after  = "namespace pump.v1 message Flow @id(7) { on: bool  level: i8 } rpc Echo @id(20) { request { x: u8 } response { x: u8 } }"
)

func describe(text string) []byte { return outline.DescribeSchema(load(text), outline.Program) }

// board starts a node that echoes, and returns the host's end of its line.
func board(t *testing.T, text string, options link.Options) (*link.Conn, net.Conn) {
	layout := string(describe(text))
	options.Mux = &link.Mux{}
	options.Mux.HandleCall(&layout, "pump.v1.Echo", 20, 21, func(_ context.Context, request []byte) ([]byte, error) { return request, nil })
	far, near := net.Pipe()
	node := link.NewConn(far, options)
	t.Cleanup(func() { _ = node.Close() })
	return node, near
}

// session records a host that meets each firmware in turn. With a schema, they are plain links.
func session(t *testing.T, given *capture.Schema, firmwares ...string) []byte {
	var file bytes.Buffer
	w := must(capture.NewWriter(&file))
	tap := &capture.Tap{Schema: given, OnRecord: func(r capture.Record) { must(0, w.Write(r)) }}
	for _, text := range firmwares {
		var options link.Options
		if given == nil {
			options.Node = &link.NodeOptions{Build: "pump"}
		}
		node, line := board(t, text, options)
		host := link.NewConn(tap.Stream(line), link.Options{})
		events := host.Subscribe(7, 1)
		must(0, node.Send(t.Context(), 7, []byte{1, 1, 2}))
		<-events.Frames()
		if given == nil {
			must(host.Description(t.Context()))
		}
		must(host.Call(t.Context(), 20, 21, []byte{1, 9}))
		must(0, host.Close())
	}
	return file.Bytes()
}

// messages gives a capture's records without their times, the channel's own messages, or repeats.
func messages(file []byte) (lines []string) {
	for _, line := range must(read(file)) {
		if _, line, _ = strings.Cut(line, " "); !strings.Contains(line, " id 0 ") && !strings.Contains(line, "cut off") {
			lines = append(lines, line)
		}
	}
	return slices.Compact(lines)
}

func TestATapRecordsBothDirectionsOfAPlainLink(t *testing.T) {
	sameLines(t, messages(session(t, capture.SchemaOf(load(before)), before)), []string{
		"up",
		"node format 1 id 7 pump.v1.Flow {rate: 513 ml/s}",
		"host format 1 id 20 pump.v1.EchoRequest {x: 9}",
		"node format 1 id 21 pump.v1.EchoResponse {x: 9}",
		"down: closed by the host",
	})
}

func TestACaptureFollowsABoardThatIsReflashed(t *testing.T) {
	var want []string
	for _, flow := range []string{"{rate: 513 ml/s}", "{on: true, level: 2}", "{rate: 513 ml/s}"} {
		want = append(want, "up", "node format 2 id 7 pump.v1.Flow "+flow, "host format 2 id 20 pump.v1.EchoRequest {x: 9}",
			"node format 2 id 21 pump.v1.EchoResponse {x: 9}", "down: closed by the host")
	}
	sameLines(t, messages(session(t, nil, before, after, before)), want)
}

func TestAGivenSchemaServesUnlessTheNodeDiffers(t *testing.T) {
	given := capture.SchemaOf(load("// Kept.\n" + before))
	table := outline.DescribeSchema(load(after), outline.Table)
	for want, description := range map[string][]byte{
		"pump.v1.Flow {rate: 513 ml/s}": describe(before), "pump.v1.Flow {on: true, level: 2}": describe(after), "010102": table,
	} {
		r := frame(capture.Node, 7, 0, 1, 1, 2)
		r.Schema = given.With(description)
		sameLines(t, messages(write(r)), []string{"node format 1 id 7 " + want})
	}
}

type script struct {
	io.Reader
	io.Writer
}

func (script) Close() error { return nil }

// overhear taps what a node sends, in the pieces given.
func overhear(pieces ...[]byte) (records []capture.Record) {
	tap := &capture.Tap{OnRecord: func(r capture.Record) { records = append(records, r) }}
	var readers []io.Reader
	for _, piece := range pieces {
		readers = append(readers, bytes.NewReader(piece))
	}
	stream := tap.Stream(script{Reader: io.MultiReader(readers...)})
	must(io.Copy(io.Discard, stream))
	must(0, stream.Close())
	return records
}

func TestFramesAreNeverReadWithAnotherFirmwaresSchema(t *testing.T) {
	own := func(seq uint8, payload ...[]byte) []byte {
		return must(link.AppendFrame2(nil, link.Frame{Payload: slices.Concat(payload...)}, seq))
	}
	u32 := func(n uint32) []byte { return []byte{byte(n), byte(n >> 8), byte(n >> 16), byte(n >> 24)} }
	announce := func(seq uint8, text string) []byte {
		d := describe(text)
		return own(seq, []byte{0x81}, make([]byte, 12), u32(uint32(len(d))), u32(crc32.ChecksumIEEE(d)), []byte{0})
	}
	piece := func(seq uint8, text string, from, to int) []byte {
		d := describe(text)
		return own(seq, []byte{0x83}, u32(uint32(from)), d[from:min(to, len(d))])
	}
	flow := func(seq uint8) []byte {
		return must(link.AppendFrame2(nil, link.Frame{MsgID: 7, Payload: []byte{1, 1, 2}}, seq))
	}
	const old, changed, unknown = "pump.v1.Flow {rate: 513 ml/s}", "pump.v1.Flow {on: true, level: 2}", "010102"
	for name, c := range map[string]struct {
		line [][]byte
		want []string
	}{
		"joined late":           {[][]byte{flow(63), flow(0), announce(1, before), piece(2, before, 0, 999)}, []string{old}},
		"reflashed unseen":      {[][]byte{flow(40), announce(0, after), flow(1), piece(2, after, 0, 999)}, []string{unknown, changed}},
		"reflashed on the line": {[][]byte{announce(0, before), piece(1, before, 0, 999), flow(2), announce(0, after), flow(1), piece(2, after, 0, 999)}, []string{old, changed}},
		"never described":       {[][]byte{announce(0, before), flow(1), announce(0, after), piece(1, after, 0, 999), flow(2)}, []string{unknown, changed}},
		"pieces lost and repeated": {[][]byte{
			announce(0, before), flow(1), piece(2, before, 0, 9), piece(4, before, 20, 999), piece(5, before, 5, 20), piece(6, before, 0, 5), piece(7, before, 20, 999),
		}, []string{old}},
		"boot not heard":    {[][]byte{announce(0, before), piece(1, before, 0, 999), flow(2), flow(1), announce(2, after), flow(3)}, []string{old, unknown}},
		"only a frame lost": {[][]byte{announce(0, before), piece(1, before, 0, 999), flow(3)}, []string{old}},
		"flashed back unheard": {[][]byte{
			announce(0, before), piece(1, before, 0, 999), announce(0, after), piece(1, after, 0, 999), flow(2), flow(1), announce(2, before),
		}, []string{changed, old}},
		"wrong check": {[][]byte{announce(0, after), flow(1), piece(2, before, 0, 999), piece(3, before+" message X @id(9) {}", 0, 999)}, []string{unknown}},
	} {
		t.Run(name, func(t *testing.T) {
			// The records are stored as they come, before their schema is known.
			var file bytes.Buffer
			w := must(capture.NewWriter(&file))
			tap := &capture.Tap{OnRecord: func(r capture.Record) { must(0, w.Write(r)) }}
			must(io.Copy(io.Discard, tap.Stream(script{Reader: bytes.NewReader(slices.Concat(c.line...))})))
			got := messages(file.Bytes())[1:]
			for i := range got {
				got[i] = strings.TrimPrefix(got[i], "node format 2 id 7 ")
			}
			sameLines(t, got, c.want)
		})
	}
}

func TestATapSeesWhatALinkSeesHoweverTheBytesArrive(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var line []byte
	for i := range 2000 {
		f := link.Frame{MsgID: uint16(1 + i), TxID: uint16(i % 3), Payload: bytes.Repeat([]byte{byte(i % 5)}, random.IntN(300))}
		if line = must(link.AppendFrame(line, f)); i%7 < 3 {
			line = must(link.AppendFrame2(line, f, uint8(i)))
		}
		if i%5 == 0 {
			line[len(line)-1-random.IntN(9)] ^= 1 << random.IntN(8)
		}
	}
	line = append(line, "cut"...)
	records := overhear(slices.Collect(slices.Chunk(line, 37))...)
	frames := link.NewReader(bytes.NewReader(line))
	for _, r := range records[1 : len(records)-1] {
		want := capture.Record{Kind: capture.Frame}
		var drop *link.DropError
		if f, err := frames.Next(); errors.As(err, &drop) {
			want = capture.Record{Kind: capture.Damage, Data: drop.Data, Reason: drop.Reason, Offset: drop.Offset}
		} else {
			want.Frame, want.Format = f, frames.Format()
		}
		stored := must(capture.NewReader(bytes.NewReader(write(r))).Next())
		sameLines(t, []string{show(r), show(stored)}, []string{show(want), show(want)})
	}
	if _, err := frames.Next(); !errors.Is(err, io.EOF) {
		t.Errorf("the tap missed a frame: %v", err)
	}
}

func TestEveryByteOfALongRunOfNoiseIsKept(t *testing.T) {
	noise := bytes.Repeat([]byte("no zero here\n"), 50_000)
	var kept []byte
	r := capture.NewReader(bytes.NewReader(write(overhear(noise, []byte{0}, frame(capture.Node, 7, 0).Data, []byte{0})...)))
	must(r.Next())
	record := must(r.Next())
	for ; errors.Is(record.Reason, link.ErrTooLarge) && record.Offset == int64(len(kept)); record = must(r.Next()) {
		kept = append(kept, record.Data...)
	}
	if !bytes.Equal(kept, noise) || record.Kind != capture.Frame {
		t.Errorf("kept %d of %d bytes, and then %s", len(kept), len(noise), show(record))
	}
}

type port struct {
	*os.File
	discarded bool
}

func (p *port) CloseDiscardingOutput(bool) error {
	p.discarded = true
	return p.Close()
}

// A link takes back a frame that has no room, and one whose caller has gone, only on a stream that has these methods.
func TestATappedPortKeepsWhatALinkNeedsOfIt(t *testing.T) {
	type descriptor interface {
		syscall.Conn
		SetWriteDeadline(time.Time) error
	}
	tap := &capture.Tap{OnRecord: func(capture.Record) {}}
	p := &port{File: must(os.Open(os.DevNull))}
	stream := tap.Stream(p)
	_, kept := stream.(descriptor)
	_, invented := tap.Stream(script{}).(descriptor)
	must(0, stream.(interface{ CloseDiscardingOutput(bool) error }).CloseDiscardingOutput(false))
	if !kept || invented || !p.discarded {
		t.Errorf("kept %v, invented %v, discarded %v", kept, invented, p.discarded)
	}
}
