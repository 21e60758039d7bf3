package traffic

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"
	"unicode"

	"github.com/rules-rho/rules_rho/rho/internal/wire/outline"
	"github.com/rules-rho/rules_rho/rho/link"
	"github.com/rules-rho/rules_rho/rho/schema"
)

func flowSchema(t testing.TB, fields string) *schema.Schema {
	s, err := schema.Loader{FS: fstest.MapFS{"a.rho": {Data: []byte("namespace a.v1 message Flow @id(7) { " + fields + " }")}}}.Load(".")
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// A board writes what a node with some description would, by the manual's bytes.
type board struct {
	line        []byte
	seq         uint8
	description []byte
}

func (b *board) send(id uint16, payload ...byte) *board {
	b.line, _ = link.AppendFrame2(b.line, link.Frame{MsgID: id, Payload: payload}, b.seq)
	return b.lose()
}

func (b *board) lose() *board { b.seq++; return b }

func (b *board) flow() *board { return b.send(7, 1, 30, 2) }

func (b *board) flash(s *schema.Schema) *board {
	b.seq, b.description = 0, outline.DescribeSchema(s, outline.Full)
	return b
}

func (b *board) announce(number byte) *board {
	payload := binary.LittleEndian.AppendUint32([]byte{0x81, number, 0, 0, 0, 1, 4, 64, 0, 0, 1, 0, 0}, uint32(len(b.description)))
	return b.send(0, append(binary.LittleEndian.AppendUint32(payload, crc32.ChecksumIEEE(b.description)), 0)...)
}

// describe repeats some bytes, as after a lost request.
func (b *board) describe() *board {
	return b.send(0, append([]byte{0x83, 0, 0, 0, 0}, b.description[:9]...)...).send(0, append([]byte{0x83, 5, 0, 0, 0}, b.description[5:]...)...)
}

func following(given *schema.Schema, adapt bool) (*Frames, *[]string) {
	f, news := NewFrames(given), &[]string{}
	tell := func(text string) { *news = append(*news, text) }
	f.Follower = &Follower{Adapt: adapt, Tell: tell, Refuse: func(err error) { tell(err.Error()) }}
	return f, news
}

func TestNoSampleIsReadByAnotherFirmwaresLayout(t *testing.T) {
	old, current := flowSchema(t, "rpm: u8  amps: u8"), flowSchema(t, "amps: u8  rpm: u8")
	const asOld, asNew, unknown = "{rpm: 30, amps: 2}", "{amps: 30, rpm: 2}", "not known which"
	running := func() *board { return new(board).flash(old).announce(0).flow().announce(1).describe() }
	reflashed := func() *board { return running().flash(current).announce(0).flow().announce(2).describe() }
	for name, c := range map[string]struct {
		board *board
		given *schema.Schema
		adapt bool
		want  []string
	}{
		"a running node":         {board: new(board).flash(old).lose().lose().flow().announce(1).flow().describe(), want: []string{asOld, asOld}},
		"a new firmware":         {board: reflashed(), want: []string{asOld, asNew}},
		"a gap, confirmed":       {board: running().lose().flow().announce(1), want: []string{asOld, asOld}},
		"a gap, unconfirmed":     {board: running().lose().flow(), want: []string{asOld, unknown}},
		"a lost announcement":    {board: running().flash(current).lose().flow().announce(2).describe(), want: []string{asOld, asNew}},
		"a gap, and then a new":  {board: running().lose().flow().flash(current).announce(0).announce(2).describe().flow(), want: []string{asOld, unknown, asNew}},
		"never described":        {board: new(board).flash(old).announce(0).flow().flash(current).announce(0).describe(), want: []string{unknown}},
		"a given schema":         {board: reflashed(), given: old, want: []string{asOld, "layout differs"}},
		"translated":             {board: reflashed(), given: old, adapt: true, want: []string{asOld, "{rpm: 2, amps: 30}"}},
		"a new one, undescribed": {board: running().flash(current).announce(0).flow(), given: old, want: []string{asOld, unknown}},
		"a one-way line":         {board: new(board).flow().flow(), given: old, want: []string{asOld, asOld}},
	} {
		f, _ := following(c.given, c.adapt)
		var out strings.Builder
		_ = f.Decode(&out, bytes.NewReader(c.board.line))
		if lines := regexp.MustCompile(`(?m)^id=7 .*$`).FindAllString(out.String(), -1); !slices.EqualFunc(lines, c.want, strings.Contains) {
			t.Errorf("%s: want %q, got:\n%s", name, c.want, &out)
		}
	}
}

func TestAHoldEndsInTimeAndInBoundedMemory(t *testing.T) {
	f, news := following(flowSchema(t, "rpm: u8  amps: u8"), false)
	var out strings.Builder
	flow := Arrival{At: time.Now(), Format: 2, Frame: link.Frame{MsgID: 7, Payload: []byte{1, 30, 2}}}
	_, _ = f.Take(&out, flow), f.Follower.expire(f, &out, flow.At.Add(holdPatience/2))
	early := out.String()
	_, _ = f.Follower.expire(f, &out, flow.At.Add(holdPatience)), f.Take(&out, flow)
	if early != "" || strings.Count(out.String(), "{rpm: 30") != 2 || len(*news) != 1 || !strings.Contains((*news)[0], "not checked") {
		t.Errorf("first %q, then %q, with the news %q", early, &out, *news)
	}

	f, _ = following(nil, false)
	flow.Frame.Payload = make([]byte, 60000)
	for range 200 {
		if _ = f.Take(io.Discard, flow); f.Follower.heldBytes > mostHeld {
			t.Fatalf("it holds %d bytes", f.Follower.heldBytes)
		}
	}
	if f.Counts.Unnamed != 200 {
		t.Errorf("the counts are %v", f.Counts)
	}
}

// FuzzOwnMessages takes payloads that end at each 0xFF.
func FuzzOwnMessages(f *testing.F) {
	f.Add([]byte("\x81\x01\x00\x00\x00\x01\x04\x40\x00\x00\x01\x00\x00\x02\x00\x00\x00\xff\x12\xd9\x41\x04\x1b[2J\xff\x83\x00\x00\x00\x00ab"))
	f.Add([]byte("\x81\x01\x00\x00\x00\x01\x04\x40\x00\x00\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x04\x1b\x7f\xc2\x9b\xff\xff\x85\x01"))
	f.Fuzz(func(t *testing.T, data []byte) {
		b := new(board)
		for payload := range bytes.SplitSeq(data[:min(len(data), link.MaxPayload)], []byte{0xFF}) {
			b.send(0, payload...).flow()
		}
		for _, asJSON := range []bool{false, true} {
			frames, _ := following(nil, false)
			frames.JSON = asJSON
			var out strings.Builder
			_ = frames.Decode(&out, bytes.NewReader(b.line))
			text := strings.ReplaceAll(out.String(), "\n", "")
			if lines := out.Len() - len(text); int64(lines) != 2*frames.Counts.Own || strings.ContainsFunc(text, unicode.IsControl) {
				t.Errorf("%d of the channel's own gave %q", frames.Counts.Own, &out)
			}
		}
	})
}
