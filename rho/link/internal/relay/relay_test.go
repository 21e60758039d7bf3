package relay

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"slices"
	"testing"
	"time"

	"github.com/rules-rho/rules_rho/rho/link/internal/channel"
)

// description has an upload under the ids 0x10 and 0x11, a download under 0x20, and a call under 0x30.
var description = func() []byte {
	records := []byte{0, 1, 'n', 1}
	for transfer, id := range []byte{0x30, 0x10, 0x20} {
		records = append(records, 4, 2, id, 0, 0, 0, 4, 2, id+1, 0, 0, 0, 6, 1, 'A'+id/16, byte(transfer), 1, 0)
	}
	return append([]byte{1, byte(len(records))}, records...)
}()

// A bench has a hub whose host has greeted a node, and a client that has greeted its mirror.
type bench struct {
	now    channel.Time
	host   *channel.Host
	hub    *Hub
	client *Client
	seq    uint8
}

func newBench(t testing.TB) *bench {
	b := &bench{host: channel.NewHost(0, true)}
	b.host.NewStream(0)
	b.hub = New(b.host, nil)
	b.client = b.hub.Join(0, func() {})
	b.host.Next(0)
	announcement := binary.LittleEndian.AppendUint32([]byte{0x81, 1, 0, 0, 0, 1, 4, 0, 1, 0, 2, 64, 0, byte(len(description)), 0, 0, 0}, crc32.ChecksumIEEE(description))
	b.fromNode(channel.Frame{Payload: append(announcement, 0)})
	b.fromNode(channel.Frame{Payload: append([]byte{0x83, 0, 0, 0, 0}, description...)})
	b.client.Receive(0, channel.Frame{Payload: []byte{1, 7, 0, 0, 0, 1}}, 0)
	if !b.hub.isReady() || len(b.hub.mirrored.rpcs) != 3 {
		t.Fatalf("the hub mirrors %+v", b.hub.mirrored)
	}
	return b
}

func (b *bench) fromNode(f channel.Frame) {
	switch arrival := b.host.Receive(b.now, f, b.seq); arrival.Kind {
	case channel.Event:
		b.hub.Event(f, arrival.Era)
	case channel.NewRequest:
		b.hub.Request(b.now, arrival.Request, f, false)
	}
	b.seq = (b.seq + 1) % 64
	b.hub.Settle(b.now)
}

func (b *bench) forClient() (frames []channel.Outgoing) {
	for {
		out, format, _ := b.client.Next(b.now)
		if format == 0 {
			return frames
		}
		frames = append(frames, out)
	}
}

func TestAStalledClientLosesItsOldestEventsAndCanCountThem(t *testing.T) {
	const lost = 10
	b := newBench(t)
	before := b.forClient()
	for i := range mostQueued + lost {
		b.fromNode(channel.Frame{MsgID: 0x40, Payload: binary.LittleEndian.AppendUint16(nil, uint16(i))})
	}
	after := b.forClient()
	if len(after) != mostQueued || after[0].Payload[0] != lost || after[0].Seq != before[len(before)-1].Seq+1+lost {
		t.Errorf("%d came, the first of them %+v", len(after), after[0])
	}
}

func TestAStalledClientKeepsOnlySoManyBytes(t *testing.T) {
	const size = 60_000
	b := newBench(t)
	b.forClient()
	for range 2 * mostQueuedBytes / size {
		b.fromNode(channel.Frame{MsgID: 0x40, Payload: make([]byte, size)})
	}
	if kept := len(b.forClient()); kept != 4<<20/size {
		t.Errorf("%d frames were kept", kept)
	}
}

func TestOneCallTooManyEndsAClientsOldest(t *testing.T) {
	b := newBench(t)
	var late [][]byte
	for count := uint16(1); count <= 257; count++ {
		if len(late) > 0 {
			t.Fatalf("a call ended when only %d were under way", count-1)
		}
		b.client.Receive(0, channel.Frame{MsgID: 0x30, TxID: count, Payload: []byte{1}}, uint8(count%64))
		// The node says that each is under way, and answers none.
		for out, _, ok := b.host.Next(0); ok; out, _, ok = b.host.Next(0) {
			if out.MsgID == 0x30 {
				b.fromNode(channel.Frame{TxID: out.TxID, Payload: binary.LittleEndian.AppendUint16([]byte{0x84}, out.TxID)})
			}
		}
		for _, out := range b.forClient() {
			if out.MsgID == 0 && out.Payload[0] == 0x85 {
				late = append(late, out.Payload)
			}
		}
	}
	const firstTicket = 1
	want := append(binary.LittleEndian.AppendUint16([]byte{0x85, firstTicket, 0}, channel.FailureID), channel.Failure(channel.CodeNoMem, nil)...)
	if len(late) != 1 || !bytes.Equal(late[0], want) || len(b.hub.callers) != 256 {
		t.Errorf("the client got %x, want %x; %d calls are left", late, want, len(b.hub.callers))
	}
}

// countedIDs hands out tx_ids in order, and notes those that come back.
type countedIDs struct {
	last  uint16
	freed []uint16
}

func (c *countedIDs) Take() (uint16, bool) { c.last++; return c.last, true }
func (c *countedIDs) Free(txID uint16)     { c.freed = append(c.freed, txID) }

func TestOneCallTooManyEndsTheOldestOnAPlainLink(t *testing.T) {
	ids := &countedIDs{}
	hub := New(nil, ids)
	client := hub.Join(0, func() {})
	for count := range uint16(257) {
		client.PassPlain(channel.Frame{MsgID: 0x30, TxID: 1000 + count})
	}
	if !slices.Equal(ids.freed, []uint16{1}) {
		t.Errorf("the calls %v ended", ids.freed)
	}
	if hub.HeardPlain(channel.Frame{MsgID: 0x31, TxID: 1}) || !hub.HeardPlain(channel.Frame{MsgID: 0x31, TxID: 2}) {
		t.Error("the second call should get its answer, and the first none")
	}
}

// FuzzFrames has the node and the client say anything at all, so it covers the messages of both ends of a channel.
func FuzzFrames(f *testing.F) {
	// Each frame is its sender, the milliseconds before it in hundreds, its id, its tx_id, its length and its payload.
	f.Add([]byte{1, 0, 0x30, 1, 1, 1, 0, 0, 0, 1, 3, 0x84, 1, 0x20, 0, 0, 0x31, 1, 1, 1})
	f.Add([]byte{1, 0, 0x10, 1, 1, 1, 0, 0, 0, 1, 7, 0x87, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1, 8, 6, 1, 0, 0, 0, 0, 5, 5, 1, 101, 0, 1, 1, 9})
	f.Add([]byte{1, 0, 0x20, 1, 1, 1, 0, 0, 0, 1, 7, 0x87, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 8, 0x86, 1, 0, 0, 0, 0, 5, 5, 1, 0, 0, 1, 8, 7, 1, 0, 0, 0, 0, 9, 0})
	f.Add([]byte{0, 0, 0x30, 1, 1, 1, 1, 0, 0x31, 1, 1, 1, 1, 0, 0x31, 2, 1, 1, 1, 0, 0, 0, 6, 3, 0, 0, 0, 0, 4})
	f.Fuzz(func(t *testing.T, script []byte) {
		b := newBench(t)
		for len(script) >= 5 {
			size := min(int(script[4]), len(script)-5)
			frame := channel.Frame{MsgID: uint16(script[2]), TxID: uint16(script[3]), Payload: script[5:][:size]}
			if b.now += time.Duration(script[1]) * 100 * time.Millisecond; script[0]%2 == 0 {
				b.fromNode(frame)
			} else {
				b.client.Receive(b.now, frame, script[0]/2%64)
			}
			script = script[5+size:]
			// Neither end may have frames without end at one moment.
			for sent := 0; ; sent++ {
				b.hub.Settle(b.now)
				_, _, toNode := b.host.Next(b.now)
				if _, format, _ := b.client.Next(b.now); !toNode && format == 0 {
					break
				}
				if sent > mostQueued {
					t.Fatal("it never stops sending")
				}
			}
		}
		b.client.Leave(b.now)
		if left := len(b.hub.callers); left > 0 {
			t.Errorf("%d calls outlive their client", left)
		}
	})
}
