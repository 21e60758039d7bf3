package capture_test

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/rules-rho/rules_rho/rho/internal/tool/capture"
	"github.com/rules-rho/rules_rho/rho/link"
	"github.com/rules-rho/rules_rho/rho/schema"
)

var start = time.Date(2026, 3, 4, 5, 6, 7, 123456789, time.UTC)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func load(text string) *schema.Schema {
	return must(schema.Loader{FS: fstest.MapFS{"s.rho": {Data: []byte(text)}}}.Load("s.rho"))
}

// frame returns a record of format 1.
func frame(from capture.Side, id, tx uint16, payload ...byte) capture.Record {
	f := link.Frame{MsgID: id, TxID: tx, Payload: payload}
	return capture.Record{Kind: capture.Frame, From: from, Format: 1, Frame: f, Data: bytes.Trim(must(link.AppendFrame(nil, f)), "\x00")}
}

func write(records ...capture.Record) []byte {
	var file bytes.Buffer
	w := must(capture.NewWriter(&file))
	for _, r := range records {
		if err := w.Write(r); err != nil {
			panic(err)
		}
	}
	return file.Bytes()
}

// show gives all of a record but its time.
func show(r capture.Record) string {
	switch r.Kind {
	case capture.Up:
		return "up"
	case capture.Down:
		return "down: " + string(r.Data)
	case capture.Damage:
		return fmt.Sprintf("%v at %d %q: %v", r.From, r.Offset, r.Data, r.Reason)
	}
	text := fmt.Sprintf("%v format %d id %d", r.From, r.Format, r.Frame.MsgID)
	if decoder, err := r.Schema.Decoder(); err == nil {
		if message, err := decoder.Decode(r.Frame); err == nil {
			return fmt.Sprint(text, " ", message.Type(), " ", message)
		}
	}
	return fmt.Sprintf("%s %x", text, r.Frame.Payload)
}

func showTimed(r capture.Record) string { return r.Time.UTC().Format("15:04:05.000000000 ") + show(r) }

func readAll(r *capture.Reader) (lines []string, err error) {
	for {
		record, err := r.Next()
		if errors.Is(err, io.EOF) {
			return lines, nil
		} else if err != nil {
			return lines, err
		}
		lines = append(lines, showTimed(record))
	}
}

func read(file []byte) ([]string, error) { return readAll(capture.NewReader(bytes.NewReader(file))) }

func sameLines(t *testing.T, got, want []string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

// sample has two schemas, the first of several files and the second of several comments.
func sample(padding int) (records []capture.Record, lines []string) {
	first := capture.SchemaOf(must(schema.Loader{SearchPath: []string{"lib"}, FS: fstest.MapFS{
		"app/s.rho":          {Data: []byte("\uFEFFnamespace a.v1\r\ninclude \"../other/s.rho\" include \"deep/units.rho\"\r\nmessage M @id(7) { p: b.v2.P }\r\nmessage Loose { x: Volts }")},
		"other/s.rho":        {Data: []byte("namespace b.v2 message P { x: u8 }")},
		"lib/deep/units.rho": {Data: []byte(`namespace a.v1 type Volts = u8 @unit("V")`)},
	}}.Load("app/s.rho")), capture.ID{ID: 9, Message: "a.v1.Loose"})
	second := capture.SchemaOf(load("//" + strings.Repeat("€", padding) + "\nmessage N @id(7) { y: i16 }"))
	records = []capture.Record{
		{Kind: capture.Up},
		{Kind: capture.Damage, Data: []byte("boot"), Reason: link.ErrCOBS, Offset: 3},
		frame(capture.Node, 7, 0, 1, 2, 3), frame(capture.Host, 9, 5, 1, 12), frame(capture.Node, 7, 0, 1, 2, 3),
		{Kind: capture.Down, Data: []byte("gone")},
	}
	for i := range records {
		records[i].Time, records[i].Schema = start.Add(time.Duration(i)*time.Second), []*capture.Schema{first, second}[i/4]
	}
	return records, []string{
		"05:06:07.123456789 up",
		`05:06:08.123456789 node at 3 "boot": bad COBS encoding`,
		"05:06:09.123456789 node format 1 id 7 a.v1.M {p: {x: 3}}",
		"05:06:10.123456789 host format 1 id 9 a.v1.Loose {x: 12 V}",
		"05:06:11.123456789 node format 1 id 7 N {y: 770}",
		"05:06:12.123456789 down: gone",
	}
}

func TestACaptureOpensWithItsOwnSchemas(t *testing.T) {
	records, want := sample(50_000)
	sameLines(t, must(read(write(records...))), want)
}

func TestAPacketHasTheDocumentedBytes(t *testing.T) {
	r := frame(capture.Host, 0x5B2E, 0, 1, 0xE8, 3)
	r.Time = time.Unix(0, 0x0102030405060708)
	want := "06000000" + "48000000" + "00000000" + "0403020108070605" + "1c000000" + "1c000000" +
		"000c000472686f0000000000" + "04010100" + "032e5b0102030601e8037961" + "0200040002000000" + "00000000" + "48000000"
	if got := hex.EncodeToString(write(r)); !strings.HasSuffix(got, want) {
		t.Errorf("got %s", got)
	}
}

func TestACaptureCutAtAnyByteOpensUpToItsLastWholeRecord(t *testing.T) {
	records, want := sample(1)
	file := write(records...)
	var ends []int
	for i := range records {
		ends = append(ends, len(write(records[:i+1]...)))
	}
	for size := range len(file) + 1 {
		whole, atEnd := slices.BinarySearch(ends, size)
		if atEnd {
			whole++
		}
		r := capture.NewReader(bytes.NewReader(file[:size]))
		sameLines(t, must(readAll(r)), want[:whole])
		if atEnd && r.WasCut() || size%4 != 0 && !r.WasCut() {
			t.Fatalf("at %d bytes, WasCut is %v", size, r.WasCut())
		}
		// After a loss of power, zeros may stand for what was never written.
		if size >= len(capture.Magic) {
			got, err := read(append(file[:size:size], make([]byte, 4096)...))
			if err != nil || len(got) < whole {
				t.Fatalf("with zeros after %d bytes: %d records, %v", size, len(got), err)
			}
			sameLines(t, got, want[:len(got)])
		}
	}
}

func TestReadingResumesAtAnyMark(t *testing.T) {
	file := must(os.ReadFile("testdata/reflashed.pcapng"))
	want := must(read(file))
	r := capture.NewReader(bytes.NewReader(file))
	sameLines(t, must(readAll(capture.Resume(bytes.NewReader(file), r.Mark()))), want)
	for i := range want {
		must(r.Next())
		sameLines(t, must(readAll(capture.Resume(bytes.NewReader(file), r.Mark()))), want[i:])
	}
}

// These files were recorded once. They stand for those that users keep, so they are never written again.
func TestRecordedFilesStillOpen(t *testing.T) {
	for _, name := range []string{"testdata/plain", "testdata/reflashed"} {
		want := strings.Split(strings.TrimSpace(string(must(os.ReadFile(name+".txt")))), "\n")
		sameLines(t, must(read(must(os.ReadFile(name+".pcapng")))), want)
	}
}

func block(order binary.AppendByteOrder, kind uint32, body string) []byte {
	data := must(hex.DecodeString(strings.ReplaceAll(body, " ", "")))
	size := uint32(len(data) + 12)
	return order.AppendUint32(append(order.AppendUint32(order.AppendUint32(nil, kind), size), data...), size)
}

func TestWhatOtherProgramsAndLaterReleasesAddIsSkipped(t *testing.T) {
	records, want := sample(1)
	big, mark := binary.BigEndian, "000c0004 72686f00 00000000"
	file := slices.Concat(write(records...),
		block(big, 0x0A0D0D0A, "1a2b3c4d 00010000 ffffffffffffffff"),
		block(big, 1, "00010000 00000000"),
		// Times are in 1,024ths of a second, from 00:01:00.
		block(big, 1, "00fc0000 00000000 00090001 8a000000 000e0008 000000000000003c"),
		block(big, 0xBAD, "01020304"),
		block(big, 6, "00000000 00000000 00000000 00000010 00000010"+mark+"04040000"),
		block(big, 6, "00000001 00000000 00000000 00000010 00000010"+mark+"04630000"),
		block(big, 6, "00000001 00000000 00000600 00000014 00000014"+mark+"06050000 ffff 6f6b"),
		block(big, 6, "00000001 00000000 00000800 00000014 00000014"+mark+"04030063 6f6b6179"),
		block(big, 6, "00000001 00000000 00000800 00000014 00000020"+mark+"04010000 6f6b6179"),
	)
	sameLines(t, must(read(file)), append(want, "00:01:01.500000000 down: ok",
		`00:01:02.000000000 node at 0 "okay": damaged`, `00:01:02.000000000 node at 0 "okay": cut off by the end of the stream`))
}

func TestBadFilesAreRefusedWithTheCause(t *testing.T) {
	records, _ := sample(1)
	good := write(records...)
	changed := func(old, with string) string { return strings.Replace(string(good), old, with, 1) }
	for want, file := range map[string]string{
		"no pcapng capture":                 "\x00\x03\x2e\x5b",
		"gunzip":                            "\x1f\x8b\x08\x00",
		"editcap -F pcapng":                 "\xd4\xc3\xb2\xa1\x02\x00",
		"later release":                     changed(`"version":1`, `"version":2`),
		"at byte 40: its schema cannot be":  changed(`"files":[`, `"files":{`),
		"at byte 0: a block's two lengths":  changed("\x28\x00\x00\x00", "\x2c\x00\x00\x00"),
		"a block claims 4294967280 bytes":   string(good) + "\x06\x00\x00\x00\xf0\xff\xff\xffmore",
		"interface 9, which was not":        string(good) + string(block(binary.LittleEndian, 6, "09000000"+strings.Repeat("00", 16))),
		"a packet is longer than its block": string(good) + string(block(binary.LittleEndian, 6, strings.Repeat("01", 20))),
	} {
		if _, err := read([]byte(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestARecordedSchemaReadsNoFile(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("disk.rho", []byte("message D {}"), 0o666); err != nil {
		t.Fatal(err)
	}
	file := write(capture.Record{Kind: capture.Up, Time: start, Schema: capture.SchemaOf(load("/*3456789012345678*/ message M {}"))})
	file = bytes.Replace(file, []byte("/*3456789012345678*/"), []byte(`include \"disk.rho\"`), 1)
	_, err := must(capture.NewReader(bytes.NewReader(file)).Next()).Schema.Load()
	if err == nil || !strings.Contains(err.Error(), `cannot find "disk.rho"`) {
		t.Errorf("got %v", err)
	}
}

func FuzzReader(f *testing.F) {
	records, _ := sample(1)
	f.Add(write(records...))
	f.Add(must(os.ReadFile("testdata/reflashed.pcapng")))
	f.Fuzz(func(t *testing.T, file []byte) {
		var kept []capture.Record
		var want []string
		for r := capture.NewReader(bytes.NewReader(file)); ; {
			record, err := r.Next()
			if err != nil {
				break
			}
			record.Time = start
			kept, want = append(kept, record), append(want, showTimed(record))
		}
		sameLines(t, must(read(write(kept...))), want)
	})
}

func TestTheWriterStoresNoMoreIDsThanTheReaderTakes(t *testing.T) {
	loaded, record := load("namespace a.v1\nmessage M { x: u8 }"), frame(capture.Node, 7, 0, 1, 5)
	ids := slices.Repeat([]capture.ID{{ID: 7, Message: "a.v1.M"}}, 65537)
	record.Schema = capture.SchemaOf(loaded, ids[1:]...)
	if read := must(capture.NewReader(bytes.NewReader(write(record))).Next()); !strings.Contains(show(read), "a.v1.M") {
		t.Errorf("at the limit, the record is %s", show(read))
	}
	record.Schema = capture.SchemaOf(loaded, ids...)
	if err := must(capture.NewWriter(io.Discard)).Write(record); err == nil || !strings.Contains(err.Error(), "at most 65536") {
		t.Errorf("past the limit: %v", err)
	}
}
