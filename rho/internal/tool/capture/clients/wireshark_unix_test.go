//go:build unix

package clients_test

import (
	"encoding/xml"
	"fmt"
	"math"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/rho/dynamic"
	"github.com/rules-rho/rules_rho/rho/internal/tool/capture"
	"github.com/rules-rho/rules_rho/rho/link"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// tshark runs with the schema's dissectors, and not as root, for whom it loads no Lua.
func (b *bench) tshark(args ...string) string {
	b.Helper()
	for _, plugin := range lines(b.succeed("generate", "--target", "wireshark", "--out", "lua", "-I", "schema", "schema")) {
		args = append(args, "-X", "lua_script:"+plugin)
	}
	var ids []string
	for _, id := range b.ids {
		ids = append(ids, fmt.Sprint(id.ID, "=", id.Message))
	}
	cmd := exec.CommandContext(b.Context(), testenv.Tool(b, "tshark"), append(args, "-n", "-o", "rho.ids:"+strings.Join(ids, " "))...)
	var diagnostics strings.Builder
	cmd.Dir, cmd.Env, cmd.Stderr = b.dir, []string{"HOME=" + b.dir, "LC_ALL=C.UTF-8"}, &diagnostics
	if os.Geteuid() == 0 {
		const nobody = 65534
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	out, err := cmd.Output()
	if err != nil || strings.Contains(diagnostics.String(), "Lua") || strings.Contains(string(out), "Lua Error") {
		b.Fatalf("tshark: %v\n%s%s", err, &diagnostics, regexp.MustCompile(`.*Lua Error.*`).Find(out))
	}
	return string(out)
}

// An item is a line of Wireshark's tree.
type item struct {
	Name  string `xml:"name,attr"`
	Label string `xml:"showname,attr"`
	Show  string `xml:"show,attr"`
	Items []item `xml:",any"`
}

func (i item) all() (items []item) {
	for _, inner := range i.Items {
		items = append(append(items, inner), inner.all()...)
	}
	return items
}

func (b *bench) dissect(name string) []item {
	// Control characters in text are no XML.
	pdml := regexp.MustCompile(`[\x00-\x08\x0B\x0C\x0E-\x1F\x{FFFE}\x{FFFF}]`).ReplaceAllString(b.tshark("-r", name, "-T", "pdml", "-J", "rho"), "?")
	var document item
	must(0, xml.Unmarshal([]byte(strings.ToValidUTF8(pdml, "?")), &document))
	return document.Items
}

// compareWithDecode holds the value of each field to decode's JSON, and its label to decode's text.
func compareWithDecode(b *bench) {
	name := b.save("run.pcapng")
	packets, texts, compared := b.dissect(name), b.decode(name), 0
	if len(packets) != len(b.records) || len(texts) != len(packets) {
		b.Fatalf("%d packets and %d lines for %d records", len(packets), len(texts), len(b.records))
	}
	for i, line := range b.decode(name, "--json") {
		message, want := b.leaves(line)
		items := packets[i].all()
		root := slices.IndexFunc(items, func(it item) bool { return it.Name == "rho.message" })
		if (message == nil) != (root < 0) || root >= 0 && items[root].Show != message.FullName() {
			b.Fatalf("packet %d is another message than %s", i+1, line)
		} else if message == nil {
			continue
		}
		got, text := valueItems(items[root+1].Items), texts[i]
		if len(got) != len(want) {
			b.Fatalf("packet %d has %d values, and decode %d: %s", i+1, len(got), len(want), line)
		}
		for j, l := range want {
			path := regexp.MustCompile(`\[\d+\]`).ReplaceAllString(l.path, "")
			if !strings.HasSuffix(got[j].Name, path[max(0, strings.LastIndex(path, ".")):]) || !sameValue(l, got[j].Show) {
				b.Fatalf("packet %d has %s = %q, and decode %s = %q", i+1, got[j].Name, got[j].Show, l.path, l.value)
			}
			if _, isText := l.of.(schema.Text); !isText {
				_, said, _ := strings.Cut(got[j].Label, ": ")
				said, _, _ = strings.Cut(said, " ")
				place := regexp.MustCompile(`[ \[{]` + regexp.QuoteMeta(said) + `\b`).FindStringIndex(text)
				if place == nil {
					b.Fatalf("packet %d has %q, which does not come next in %s", i+1, got[j].Label, texts[i])
				}
				text = text[place[1]:]
			}
			compared++
		}
	}
	if b.Logf("%d values in %d packets", compared, len(packets)); compared == 0 {
		b.Error("nothing was compared")
	}
}

// valueItems leaves out headings, messages and the bits of flags.
func valueItems(items []item) (values []item) {
	for _, it := range items {
		isHeading := it.Name == "" || strings.HasPrefix(it.Name, "_ws.") || it.Name == "rho.unknown_arm" || !strings.Contains(it.Label, ":")
		if !isHeading {
			values = append(values, it)
		}
		// An arm's label is set by the dissector, and a flag's by Wireshark.
		if isHeading || len(it.Items) > 0 && !strings.HasSuffix(it.Items[0].Label, ": True") && !strings.HasSuffix(it.Items[0].Label, ": False") {
			values = append(values, valueItems(it.Items)...)
		}
	}
	return values
}

func sameValue(l leaf, shown string) bool {
	want := fmt.Sprint(l.value)
	switch l.of {
	case schema.Bool:
		return must(strconv.ParseBool(shown)) == l.value
	case schema.F32, schema.F64:
		// Wireshark prints 15 digits of a field. The label has them all.
		x, y := must(strconv.ParseFloat(want, 64)), 0.0
		y, _ = strconv.ParseFloat(strings.Replace(shown, "-nan", "nan", 1), 64)
		return x == y || math.IsNaN(x) && math.IsNaN(y) || strconv.FormatFloat(x, 'g', 15, 64) == strconv.FormatFloat(y, 'g', 15, 64) ||
			math.Abs(x) > 1.79769313486231e308 && math.IsInf(y, 0)
	}
	if _, isText := l.of.(schema.Text); isText && strings.ContainsFunc(want, func(c rune) bool { return c == '\uFFFD' || !strconv.IsPrint(c) }) {
		// Each program has its own way to show what is not text.
		return shown != ""
	}
	return shown == want
}

func TestTsharkShowsWhatDecodeShows(t *testing.T) {
	t.Run("every construct", func(t *testing.T) { compareWithDecode(everyConstruct(t)) })
	eachRandom(t, compareWithDecode)
}

func TestFiltersFindFieldsByTheirPaths(t *testing.T) {
	b := everyConstruct(t)
	b.ids = []capture.ID{{ID: 77, Message: "lab.v2.Loose"}}
	b.addInBothFormats(77, []byte{2, 1, 2, 3})
	b.succeed("check", "schema")
	filter := strings.ReplaceAll(`(@c > 100 && @x == 0.1 && @g == 18446744073709551615 && @mode == -1 && @small < 0 && @faults.HOT == 1 && `+
		`@faults.BOTH == 0 && @many.LAST == 1 && @at.x == 1.5 && @to.x == 3 && @path.x == 5 && @next == "goal" && @next.goal.y == 8 && `+
		`@name contains "q" && count(@grid) == 4 && rho.format == 2) || (@next == "tag" && @mode != "RUN" && @limit == 80 && !@hours && rho.format == 1) || `+
		`(rho.from == "host" && lab.v2.MoveRequest) || (rho.code == -6 && lab.v2.MoveError.blocked_at == 44) || (lab.v2.Loose.and == 2 && rho.extra == 03 && rho.seq)`,
		"@", "lab.v2.All.")
	got := lines(b.tshark("-r", b.save("run.pcapng"), "-Y", filter, "-T", "fields", "-e", "frame.number", "-e", "_ws.col.Source", "-e", "_ws.col.Info"))
	for i := range got {
		got[i] = got[i][:min(len(got[i]), 72)]
	}
	sameLines(t, got, []string{
		"2\tnode\tlab.v2.All on=true a=255 b=-128 c=65535 d=-32768 e=4294967295 f=-",
		"3\tnode\tlab.v2.All on=false a=0 b=0 c=0 d=0 e=0 f=0 g=0 h=0 x=-0 y=5e-324",
		"5\thost\ttx=9 lab.v2.MoveRequest steps=-5",
		"6\tnode\ttx=9 call failed with BUSY: lab.v2.MoveError blocked_at=44",
		"8\tnode\tlab.v2.Loose end=1 and=2",
	})
}

func TestTsharkNamesDamageFailuresAndTheChannelsOwnMessages(t *testing.T) {
	b := everyConstruct(t)
	b.records = nil
	var want []string
	add := func(info string, r capture.Record) { b.records, want = append(b.records, r), append(want, info) }
	own := func(info string, payload ...byte) {
		b.add(capture.Node, 2, link.Frame{Payload: payload})
		want = append(want, info)
	}
	add("connected", capture.Record{Kind: capture.Up})
	for _, reason := range capture.Reasons {
		add(fmt.Sprintf("6 bytes, %v: boot..", reason), capture.Record{Kind: capture.Damage, Reason: reason, Data: []byte("boot\x1b\n")})
	}
	for code := link.CodeUnknown; code <= 1; code++ {
		b.add(capture.Node, 1, link.Frame{MsgID: link.FailureID, Payload: []byte{1, byte(code), byte(code >> 8), byte(code >> 16), byte(code >> 24)}})
		want = append(want, "call failed with "+code.String())
	}
	own("ANNOUNCE number=7 revision=1 slots=2 max_payload=3 queue=4 piece=5 description_size=6 description_check=4294967295 build_size=2",
		0x81, 7, 0, 0, 0, 1, 2, 3, 0, 4, 0, 5, 0, 6, 0, 0, 0, 255, 255, 255, 255, 2, 'v', '1')
	own("LATE lab.v2.MoveResponse done=3", 0x85, 1, 0, 0x01, 0x03, 2, 3, 0, 0, 0)
	own("PIECE serial=1 offset=2", 0x86, 1, 2, 0, 0, 0)
	own("PROGRESS serial=1, too short", 0x87, 1)
	own("a channel's message of an unknown kind")
	b.addInBothFormats(0x0201, nil)
	b.addInBothFormats(0x0999, slices.Repeat([]byte{1}, 600))
	want = append(want, slices.Repeat([]string{"id 513: lab.v2.Note takes 17 bytes, and there are 0"}, 2)...)
	want = append(want, "id 2457: unknown id", "id 2457: unknown id")
	add("disconnected: gone", capture.Record{Kind: capture.Down, Data: []byte("gone")})
	sameLines(t, lines(b.tshark("-r", b.save("run.pcapng"), "-T", "fields", "-e", "_ws.col.Info")), want)
}

func TestTsharkFindsFramesInATCPStream(t *testing.T) {
	b := everyConstruct(t)
	stream := []byte("boot")
	for _, r := range b.records {
		stream = append(append(stream, 0), r.Data...)
	}
	var dump strings.Builder
	for segment := range slices.Chunk(append(stream, 0), 50) {
		fmt.Fprintf(&dump, "000000 % x\n", segment)
	}
	testenv.WriteFiles(t, b.dir, map[string]string{"dump.txt": dump.String()})
	testenv.Run(t, b.dir, "text2pcap", "-q", "-T", "5760,40000", "dump.txt", "tcp.pcapng")
	got := b.tshark("-r", "tcp.pcapng", "-d", "tcp.port==5760,rho_tcp", "-T", "fields", "-E", "aggregator=/s", "-e", "rho.noise", "-e", "rho.message")
	sameLines(t, strings.Fields(got), strings.Fields("boot"+strings.Repeat(" lab.v2.All", 4)+" lab.v2.MoveRequest lab.v2.MoveError"))
}

func TestThePluginsOfSeveralSchemasLoadTogether(t *testing.T) {
	wide := "message Wide {"
	for i := range 300 {
		wide += fmt.Sprintf(" f%d: u8", i)
	}
	b := newBench(t, map[string]string{
		"ip.rho":     `namespace ip include "shared.rho" message src @id(1) { p: P }`,
		"b.rho":      `namespace b include "shared.rho" message M @id(2) { p: P  wide: Wide } ` + wide + "}",
		"shared.rho": `namespace shared message P { x: u8 }`,
	})
	b.addInBothFormats(1, []byte{1, 1, 7})
	m := dynamic.New(must(b.schema.Message("M")))
	must(0, m.Set("wide.f299", 9))
	b.addInBothFormats(2, must(m.MarshalBinary()))
	got := b.tshark("-r", b.save("run.pcapng"), "-T", "fields", "-e", "rho.ip.src.p.x", "-e", "b.M.p.x", "-e", "b.Wide.f299")
	sameLines(t, lines(got), []string{"7\t\t", "7\t\t", "\t0\t9", "\t0\t9"})
}

func TestACaptureOpensAfterWiresharkHasSavedIt(t *testing.T) {
	b := everyConstruct(t)
	// This schema takes several comments, and differs from its twin only in the last.
	twin := func(name, unit string) string {
		other := newBench(t, map[string]string{"s.rho": "//" + strings.Repeat("€", 50_000) + "\nmessage M @id(7) { x: u8 @unit(\"" + unit + "\") }"})
		other.addInBothFormats(7, []byte{1, 5})
		return other.path(other.save(name))
	}
	testenv.WriteFiles(t, b.dir, map[string]string{"reflashed.pcapng": string(must(os.ReadFile("../testdata/reflashed.pcapng")))})
	files := []string{b.save("run.pcapng"), twin("volts.pcapng", "V"), "reflashed.pcapng", twin("amps.pcapng", "A")}
	var want []string
	for _, file := range files {
		want = append(want, lines(b.succeed("decode", file))...)
	}
	if text := strings.Join(want, "\n"); !strings.Contains(text, "{x: 5 A}") || !strings.Contains(text, "node id=7 (0x0007) tx=0 pump.v1.Flow {on: true, level: 2}") {
		t.Fatal(text)
	}
	testenv.Run(t, b.dir, "mergecap", append([]string{"-a", "-w", "merged.pcapng"}, files...)...)
	sameLines(t, b.decode("merged.pcapng"), want)
	testenv.Run(t, b.dir, "editcap", "-a", "2:a remark", "--discard-capture-comment", "merged.pcapng", "edited.pcapng")
	sameLines(t, b.decode("edited.pcapng"), want)
	testenv.Run(t, b.dir, "editcap", "-r", "merged.pcapng", "part.pcapng", "6-8")
	sameLines(t, b.decode("part.pcapng"), want[5:8])

	// A filter drops the frames in which the node described itself, and the first frame here came before those.
	testenv.WriteFiles(t, b.dir, map[string]string{"filtered.pcapng": b.tshark("-r", "merged.pcapng", "-Y", "rho.id == 7", "-w", "-")})
	sameLines(t, b.decode("filtered.pcapng"), slices.DeleteFunc(want, func(line string) bool { return !strings.Contains(line, " id=7 ") }))
}
