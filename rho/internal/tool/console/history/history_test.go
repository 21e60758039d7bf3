package history

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"testing/fstest"
	"time"

	"github.com/rules-rho/rules_rho/rho/internal/tool/capture"
	"github.com/rules-rho/rules_rho/rho/internal/tool/console/catalog"
	"github.com/rules-rho/rules_rho/rho/link"
	"github.com/rules-rho/rules_rho/rho/schema"
)

const (
	fastID, rareID = 1, 2
	end            = math.MaxInt64
)

var fast = Field{"a.v1.Fast", "n"}

// A feeder adds records at times of its own choosing.
type feeder struct {
	*History
	t      *testing.T
	schema *capture.Schema
	origin time.Time
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newFeeder(t *testing.T, options Options) *feeder {
	const source = "namespace a.v1  message Fast @id(1) { n: i64 }  message Rare @id(2) { n: i64 }"
	options.Given = capture.SchemaOf(must(schema.Loader{FS: fstest.MapFS{"a.rho": {Data: []byte(source)}}}.Load("a.rho")))
	f := &feeder{History: New(options), t: t, schema: options.Given, origin: time.Unix(1e9, 0)}
	if options.Live {
		f.origin = f.History.origin
	}
	t.Cleanup(f.Close)
	f.add(0, capture.Record{Kind: capture.Up})
	return f
}

func (f *feeder) add(at int64, r capture.Record) {
	r.Time, r.Schema = f.origin.Add(time.Duration(at)*time.Microsecond), f.schema
	if err := f.Add(r); err != nil {
		f.t.Fatal(err)
	}
}

func sample(id uint16, n int64) capture.Record {
	return capture.Record{Kind: capture.Frame, Format: 1, Frame: link.Frame{MsgID: id, Payload: little.AppendUint64([]byte{1}, uint64(n))}}
}

func (f *feeder) buckets(from, to, width int64) Buckets {
	return must(f.Series(f.t.Context(), SeriesQuery{Fields: []Field{fast}, From: from, To: to, Width: width})).Buckets[0]
}

// Most of this history is in the temporary file, and every answer is compared with one worked out from a plain list.
func TestAnswersAgreeWithAList(t *testing.T) {
	type entry struct {
		t, n int64
		id   uint16
	}
	f, random := newFeeder(t, Options{Memory: 2 * chunkSize}), rand.New(rand.NewPCG(1, 2))
	var all []entry
	for at := int64(1); len(all) < 40_000; at += random.Int64N(3) * 100 {
		e := entry{at, int64(random.Uint64()), fastID}
		if random.IntN(9000) == 0 {
			e.id = rareID
		}
		all = append(all, e)
		f.add(at, sample(e.id, e.n))
	}
	if f.store.fileSize < 4*chunkSize {
		t.Fatalf("only %d bytes went to the file", f.store.fileSize)
	}
	for range 40 {
		width := int64(1) << random.IntN(18)
		from := random.Int64N(f.Now()) / width * width
		to := from + width*random.Int64N(300)

		mine := slices.DeleteFunc(slices.Clone(all), func(e entry) bool { return e.id != fastID })
		index := func(t int64) int { return firstAfter(mine, t-1, func(e entry) int64 { return e.t }) }
		var want Buckets
		for i, e := range mine[max(0, index(from)-1):min(len(mine), index(to)+1)] {
			if n := uint64(e.n); i == 0 || want[len(want)-1].From/width != e.t/width {
				want = append(want, Bucket{From: e.t, AfterGap: i == 0, Class: catalog.Signed, First: n, Low: n, High: n})
			}
			b := &want[len(want)-1]
			b.Changes = b.Count // No two of these random numbers are equal.
			b.To, b.Count, b.Last, b.Low, b.High = e.t, b.Count+1, uint64(e.n), uint64(min(int64(b.Low), e.n)), uint64(max(int64(b.High), e.n))
		}
		if got := f.buckets(from, to, width); !reflect.DeepEqual(got, want) {
			t.Fatalf("from %d to %d by %d there are %d buckets, which are not the %d expected", from, to, width, len(got), len(want))
		}

		wantLatest, gotLatest := map[uint16]int64{}, map[uint16]int64{}
		var wantRare, gotRare []int64
		for _, e := range all[:firstAfter(all, from, func(e entry) int64 { return e.t })] {
			if wantLatest[e.id] = e.n; e.id == rareID {
				wantRare = slices.Insert(wantRare, 0, e.t)
			}
		}
		for _, frame := range must(f.Latest(from, 0)) {
			gotLatest[frame.ID] = int64(little.Uint64(frame.Bytes[1:]))
		}
		frames, _, err := f.Frames(t.Context(), Filter{Text: "RARE", At: from, Before: end, Limit: 2})
		for _, frame := range frames {
			gotRare = append(gotRare, frame.T)
		}
		if err != nil || !reflect.DeepEqual(gotLatest, wantLatest) || !slices.Equal(gotRare, wantRare[:min(2, len(wantRare))]) {
			t.Fatalf("at %d the latest are %v and the rare %v, %v; want %v and %v", from, gotLatest, gotRare, err, wantLatest, wantRare)
		}
	}
}

func TestALiveHistoryForgetsItsOldestFramesButNoMessage(t *testing.T) {
	const count = 30_000
	f := newFeeder(t, Options{Live: true, Memory: 2 * chunkSize})
	f.add(1, sample(rareID, 5))
	for n := range int64(count) {
		f.add(2+n, sample(fastID, n))
	}
	kept, status := f.buckets(0, 1<<20, 1<<20)[0], f.Status(end)
	if len(f.store.sealed) != 2 || kept.Last != count-1 || kept.First != uint64(count-kept.Count) || kept.From != status.Start+1 {
		t.Errorf("%d chunks hold %+v, from %d", len(f.store.sealed), kept, status.Start)
	}
	if latest := must(f.Latest(end, 0)); len(latest) != 2 || latest[0].Name != "a.v1.Rare" || latest[1].Count != count {
		t.Errorf("the latest are %+v", latest)
	}
}

func TestGaps(t *testing.T) {
	const period = second / 10
	damage := capture.Record{Kind: capture.Damage, Data: []byte{1}, Reason: link.ErrShort, Offset: 9}
	for name, c := range map[string]struct {
		wait    int64
		between []capture.Record
		isGap   bool
	}{
		"on time":                      {period, nil, false},
		"held up in the host":          {2 * period, nil, false},
		"a silence":                    {10 * period, nil, true},
		"one frame damaged":            {2 * period, []capture.Record{damage}, true},
		"damage to some other message": {period, []capture.Record{damage}, false},
		"a quick replugging":           {period, []capture.Record{{Kind: capture.Down}, {Kind: capture.Up}}, true},
	} {
		f := newFeeder(t, Options{Memory: chunkSize})
		for n := range int64(30) {
			f.add(n*period, sample(fastID, n))
		}
		for _, r := range c.between {
			f.add(29*period, r)
		}
		f.add(29*period+c.wait, sample(fastID, 30))
		if buckets := f.buckets(28*period, 99*period, 1); buckets[len(buckets)-1].AfterGap != c.isGap {
			t.Errorf("%s: %+v", name, buckets)
		}
		if rate := must(f.Latest(25*period, 0))[0].Rate; rate != 10 {
			t.Errorf("the rate is %v", rate)
		}
	}
}

func TestHealthComesFromTheFrames(t *testing.T) {
	f := newFeeder(t, Options{Memory: chunkSize})
	frame := func(at int64, from capture.Side, seq uint8, id, tx uint16, payload ...byte) {
		f.add(at, capture.Record{Kind: capture.Frame, From: from, Format: 2, Seq: seq, Data: make([]byte, 8), Frame: link.Frame{MsgID: id, TxID: tx, Payload: payload}})
	}
	announce := func(at int64, seq, number uint8) {
		frame(at, capture.Node, seq, 0, 0, append([]byte{0x81, number, 0, 0, 0, 1, 2}, make([]byte, 15)...)...)
	}
	announce(0, 62, 0)
	frame(1000, capture.Host, 0, 0, 0, kindHello, 7, 0, 0, 0, 1)
	announce(5000, 63, 7)
	frame(6000, capture.Host, 1, 0x20, 1)
	frame(7000, capture.Host, 2, 0x20, 1)
	frame(900_000, capture.Node, 2, 0x21, 1) // Two frames are missing, and the answer to a repeat measures nothing.
	announce(3*second, 0, 0)
	announce(4*second, 1, 0)

	want := Counters{FramesIn: 5, FramesOut: 3, BytesIn: 50, BytesOut: 30, Lost: 2, Repeats: 1, Restarts: 1, Unknown: 3, RoundTrip: 4000}
	got := f.Status(end).Totals
	if got.T = 0; got != want {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
	if then := f.Status(second + 1); then.Totals.Restarts != 0 || then.Totals.Lost != 2 || then.Second.BytesIn != 30 || then.Peer.Slots != 2 {
		t.Errorf("after a second: %+v", then)
	}
	if quiet := f.Status(2 * second); quiet.Second.BytesIn != 0 {
		t.Errorf("in a quiet second: %+v", quiet.Second)
	}
}

func TestEventsDoNotWaitForEverForADescription(t *testing.T) {
	f := newFeeder(t, Options{Live: true, Memory: chunkSize})
	event := sample(fastID, 1)
	event.Format = 2
	f.add(0, event)
	if f.Release(f.origin.Add(time.Second)); len(must(f.Latest(end, 0))) != 0 {
		t.Error("the event did not wait")
	}
	f.Release(f.origin.Add(longestWait))
	f.add(longestWait.Microseconds(), event)
	if latest := must(f.Latest(end, 0)); len(latest) != 1 || latest[0].Count != 2 {
		t.Errorf("the latest are %+v", latest)
	}
}

func TestBucketsAreExactInJavaScript(t *testing.T) {
	got := must(json.Marshal(Buckets{
		{Class: catalog.Signed, First: 1<<64 - 5, Last: 1 << 63, Low: 1 << 53, High: 1<<53 - 1},
		{Class: catalog.Bits, AfterGap: true, High: 1<<64 - 1},
		{Class: catalog.Float, First: math.Float64bits(0.5), Low: math.Float64bits(math.Inf(-1))},
	}))
	const want = `[[0,0,0,0,0,-5,"-9223372036854775808","9007199254740992",9007199254740991],[0,0,0,0,1,0,0,0,"18446744073709551615"],[0,0,0,0,0,0.5,0,"-Infinity",0]]`
	if string(got) != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestIsText(t *testing.T) {
	for data, want := range map[string]bool{
		"ets Jun  8 2016\r\nrst:0x1\r\n": true, "\x1b[32mI (31) boot\x1b[0m": true, "température": true,
		"booting v2\r\n\x03\x01\x02\x9f\x01\x04\x80": true, "ok": false, "\x05\x10\x02\x9fA\x01\n\x80": false, "\xfe\xf8\x80\x98\xe6": false,
	} {
		if IsText([]byte(data)) != want {
			t.Errorf("IsText(%q) is not %v", data, want)
		}
	}
}
