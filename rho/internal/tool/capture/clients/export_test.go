package clients_test

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/rho/dynamic"
	"github.com/rules-rho/rules_rho/rho/internal/tool/capture"
	"github.com/rules-rho/rules_rho/rho/link"
	"github.com/rules-rho/rules_rho/rho/schema"
)

func (b *bench) sheet(name string) [][]string {
	text, hasMark := strings.CutPrefix(string(must(os.ReadFile(b.path("csv/"+name+".csv")))), "\uFEFF")
	if !hasMark {
		b.Errorf("%s has no byte order mark", name)
	}
	return must(csv.NewReader(strings.NewReader(text)).ReadAll())
}

func TestCSVHasAColumnForEachLeaf(t *testing.T) {
	b := everyConstruct(t)
	b.add(capture.Host, 2, link.Frame{MsgID: 0x0300, TxID: 10, Payload: b.wire("MoveRequest", `{"steps": 1}`)})
	b.add(capture.Node, 2, link.Frame{TxID: 10, Payload: []byte{0x84, 5, 0}})
	b.add(capture.Node, 2, link.Frame{Payload: []byte{0x85, 5, 0, 0x01, 0x03, 2, 3, 0, 0, 0}})
	b.add(capture.Node, 2, link.Frame{MsgID: 0x0300, Payload: b.wire("MoveRequest", `{"steps": 2}`)})
	b.add(capture.Node, 2, link.Frame{MsgID: link.FailureID, Payload: []byte{1, 0xFF, 0xFF, 0xFF, 0xFF}})
	b.succeed("export", b.save("run.pcapng"), "--to", "csv", "--out", "csv")
	sameLines(t, b.sheet("rho.FailedCall")[2][2:], []string{"node", "0", "lab.v2.Move", "FAIL"})
	var columns []string
	rows := b.sheet("lab.v2.All")
	for i, heading := range rows[0] {
		columns = append(columns, heading+"|"+rows[1][i]+"|"+rows[4][i])
	}
	sameLines(t, columns, strings.Split(`time of day (UTC)|2026-03-04T05:06:07.000000Z|2026-03-04T05:06:07.003000Z;time elapsed (s)|0.000000|0.003000;`+
		`sent by|node|node;tx id|0|0;on|true|false;a|255|0;b|-128|0;c|65535|0;d (°C)|-32768|0;e|4294967295|0;f|-2147483648|0;`+
		`g|18446744073709551615|0;h|-9223372036854775808|0;x|0.1|-0;y|0.30000000000000004|5e-324;mode|FAULT|5;small|LOW|0;wide|TOP|2;`+
		`faults|DRY|HOT|0x80|0;many|FIRST|LAST|0;name|Ünï "q"|;at.x (m)|1.5|0;at.y (m)|-2|0;to present|true|false;to.x (m)|3|;to.y (m)|4e+20|;`+
		`inlet (kPa)|-7|;grid[0][0]|1|0;grid[0][1]|NaN|0;grid[1][0]|'-Infinity|0;grid[1][1]|4|0;path count|1|0;path[0].x (m)|5|;`+
		`path[0].y (m)|Infinity|;path[1].x (m)||;path[1].y (m)||;next|goal|tag;next.goal.x (m)|7|;next.goal.y (m)|8|;next.rpm (rpm)||;`+
		`next.tag||9;open|9|;open.level||;open unknown arm|0x010203|;limit|3|80;hours|12|`, ";"))
	for name, want := range map[string]string{
		"lab.v2.MoveRequest": "host 9 -5", "rho.FailedCall": "node 9 lab.v2.Move BUSY", "lab.v2.MoveError": "node 9 44", "lab.v2.MoveResponse": "node 10 3",
	} {
		sameLines(t, b.sheet(name)[1][2:], strings.Fields(want))
	}
}

func TestCSVHasTheValuesThatDecodeShows(t *testing.T) {
	eachRandom(t, func(b *bench) {
		name := b.save("run.pcapng")
		b.succeed("export", name, "--to", "csv", "--out", "csv")
		sheets := map[*schema.Message][][]string{}
		for _, line := range b.decode(name, "--json") {
			message, want := b.leaves(line)
			if message == nil {
				continue
			} else if sheets[message] == nil {
				sheets[message] = b.sheet(message.FullName())
			}
			cells := map[string]string{}
			for i, heading := range sheets[message][0][4:] {
				if path, rest, _ := strings.Cut(heading, " "); (rest == "" || rest[0] == '(') && sheets[message][1][4+i] != "" {
					cells[path] = sheets[message][1][4+i]
				}
			}
			sheets[message] = slices.Delete(sheets[message], 1, 2)
			for _, l := range want {
				if !sameCell(l, cells[l.path]) {
					b.Fatalf("%s.%s is %q, and decode has %q", message, l.path, cells[l.path], l.value)
				}
				delete(cells, l.path)
			}
			if len(cells) > 0 {
				b.Fatalf("%s also has %v", message, cells)
			}
		}
	})
}

func sameCell(l leaf, cell string) bool {
	want, cell := fmt.Sprint(l.value), strings.TrimPrefix(cell, "'")
	switch t := l.of.(type) {
	case schema.Text:
		return string([]rune(must(strconv.Unquote(`"`+strings.ReplaceAll(cell, `"`, `\"`)+`"`)))) == want
	case *schema.Enum:
		number, err := strconv.ParseInt(want, 10, 64)
		if err != nil {
			number = int64(must(strconv.ParseUint(want, 10, 64)))
		}
		return cell == dynamic.Enum{Type: t, Number: number}.String()
	case *schema.Union:
		return cell == want || want == "0" && cell == "" || slices.ContainsFunc(t.Arms, func(arm *schema.Field) bool { return arm.Name == cell && fmt.Sprint(arm.Tag) == want })
	}
	if l.of == schema.F32 || l.of == schema.F64 {
		return fmt.Sprint(strconv.ParseFloat(cell, 64)) == fmt.Sprint(strconv.ParseFloat(want, 64))
	}
	return cell == want
}

// formulas has what a device might say, and the cell for it.
var formulas = [][2]string{
	{"=1+1", "'=1+1"}, {"+1+1", "'+1+1"}, {"-1+1", "'-1+1"}, {"@SUM(1)", "'@SUM(1)"}, {" =1+1", "' =1+1"}, {"＝1+1", "'＝1+1"},
	{"\t=1+1", `'\t=1+1`}, {"a\r\n=1+1", `a\r\n=1+1`}, {`a",=1+1,"`, `a",=1+1,"`}, {"a;=1+1;", `a\x3b=1+1;`}, {`a;"=1+1";`, `a\x3b"=1+1";`},
	{"007", "'007"}, {"'a", "''a"}, {"a; b\\", `a; b\\`}, {"a\xff\x1b", `a\xff\x1b`},
}

func exportFormulas(t *testing.T) *bench {
	b := everyConstruct(t)
	for _, f := range formulas {
		b.add(capture.Node, 1, link.Frame{MsgID: 0x0201, Payload: append([]byte("\x02"+f[0]), make([]byte, 16-len(f[0]))...)})
	}
	b.succeed("export", b.save("run.pcapng"), "--to", "csv", "--out", "csv")
	return b
}

func TestTextInCSVIsMarkedAsText(t *testing.T) {
	rows := exportFormulas(t).sheet("lab.v2.Note")
	for i, f := range formulas {
		sameLines(t, rows[1+i][4:], f[1:])
	}
}

func TestASpreadsheetRunsNoFormula(t *testing.T) {
	if testing.Short() {
		t.Skip("LibreOffice is large, and slow to start")
	}
	b := exportFormulas(t)
	testenv.WriteFiles(t, b.dir, map[string]string{"csv/control.csv": "\"=1+1\"\r\n"})
	// The options are the separator, the quote, UTF-8 and the first line, and at their end that formulas are run.
	for _, separator := range []string{"44", "59", "9"} {
		testenv.Run(t, b.dir, "soffice", "-env:UserInstallation=file://"+b.path("office"), "--headless", "--convert-to", "fods", "--outdir", separator,
			"--infilter=CSV:"+separator+",34,76,1,,0,false,true,false,false,false,0,true", "csv/control.csv", "csv/lab.v2.Note.csv", "csv/lab.v2.All.csv")
		for name, want := range map[string]bool{"control": true, "lab.v2.Note": false, "lab.v2.All": false} {
			if text := string(must(os.ReadFile(b.path(separator + "/" + name + ".fods")))); strings.Contains(text, "table:formula=") != want {
				t.Errorf("with the separator %s, %s has a formula: %v", separator, name, !want)
			}
		}
	}
	for _, want := range []string{`office:value="-32768"`, `office:value="0.1"`, "<text:p>d (°C)<", "<text:p>time of day (UTC)<"} {
		if !strings.Contains(string(must(os.ReadFile(b.path("44/lab.v2.All.fods")))), want) {
			t.Errorf("the sheet lacks %s", want)
		}
	}
}

type mcap struct {
	Schemas  map[string]json.RawMessage
	Messages []struct{ Topic, Time, JSON string }
	Chunks   int
}

func (b *bench) exportMCAP(name string) mcap {
	b.succeed("export", name, "--to", "mcap", "--out", "run.mcap")
	testenv.NodeProject(b, b.dir)
	testenv.WriteFiles(b, b.dir, map[string]string{"read.mjs": string(must(os.ReadFile("testdata/read_mcap.mjs")))})
	return parse[mcap](testenv.Run(b, b.dir, "node", "read.mjs", "run.mcap"))
}

func TestMCAPHasItsOwnMappingOfEachConstruct(t *testing.T) {
	b := everyConstruct(t)
	for range 2500 {
		b.records = append(b.records, b.records[0], b.records[4])
	}
	file := b.exportMCAP(b.save("run.pcapng"))
	if len(file.Messages) != 5007 || file.Chunks < 2 {
		t.Errorf("%d messages in %d chunks", len(file.Messages), file.Chunks)
	}
	var got []string
	for _, m := range slices.Concat(file.Messages[1:3], file.Messages[4:7]) {
		got = append(got, m.Time+" "+m.Topic+" "+m.JSON)
	}
	sameLines(t, got, []string{
		`1772600767001000000 /node/lab/v2/All {"on":true,"a":255,"b":-128,"c":65535,"d":-32768,"e":4294967295,"f":-2147483648,` +
			`"g":18446744073709551615,"h":-9223372036854775808,"x":0.1,"y":0.30000000000000004,"mode":-1,"small":-128,"wide":18446744073709551615,` +
			`"faults":{"value":131,"flags":{"DRY":true,"HOT":true,"BOTH":false}},"many":{"value":9223372036854775809,"flags":{"FIRST":true,"LAST":true}},` +
			`"name":"Ünï \"q\"","at":{"x":1.5,"y":-2},"to":{"x":3,"y":4e+20},"inlet":-7,"grid":[{"items":[1,null]},{"items":[null,4]}],"path":[{"x":5}],` +
			`"next":{"tag_":1,"goal":{"x":7,"y":8}},"open":{"tag":9,"unknown":[1,2,3]},"limit":3,"hours":12,"non_finite":[` +
			`{"path":"grid[0].items[1]","value":"NaN"},{"path":"grid[1].items[0]","value":"-Infinity"},{"path":"path[0].y","value":"Infinity"}]}`,
		`1772600767002000000 /node/lab/v2/All {"on":false,"a":0,"b":0,"c":0,"d":0,"e":0,"f":0,"g":0,"h":0,"x":-0,"y":5e-324,"mode":5,"small":0,"wide":2,` +
			`"faults":{"value":0,"flags":{"DRY":false,"HOT":false,"BOTH":false}},"many":{"value":0,"flags":{"FIRST":false,"LAST":false}},"name":"",` +
			`"at":{"x":0,"y":0},"grid":[{"items":[0,0]},{"items":[0,0]}],"path":[],"next":{"tag_":4294967295,"tag":9},"open":{"tag":0},"limit":80}`,
		`1772600767004000000 /host/lab/v2/MoveRequest {"steps":-5,"tx_id":9}`,
		`1772600767005000000 /node/rho/FailedCall {"rpc":"lab.v2.Move","code":-6,"tx_id":9}`,
		`1772600767005000000 /node/lab/v2/MoveError {"blocked_at":44,"tx_id":9}`,
	})
	for _, want := range []string{
		`"mode":{"type":"integer","oneOf":[{"title":"IDLE","const":0},{"title":"RUN","const":16},{"title":"FAULT","const":-1}]}`,
		`"d":{"description":"Unit: °C.","type":"integer"}`,
	} {
		if !strings.Contains(string(file.Schemas["/node/lab/v2/All"]), want) {
			t.Errorf("the schema lacks %s", want)
		}
	}
}

func TestMCAPOfRandomSchemasFitsItsSchemas(t *testing.T) {
	eachRandom(t, func(b *bench) {
		name := b.save("run.pcapng")
		var got, want []string
		for _, m := range b.exportMCAP(name).Messages {
			got = append(got, strings.ReplaceAll(strings.TrimPrefix(m.Topic, "/node/"), "/", "."))
		}
		for _, line := range b.decode(name, "--json") {
			if message, _ := b.leaves(line); message != nil {
				want = append(want, message.FullName())
			}
		}
		sameLines(b, got, want)
	})
}

func TestAMessageThatChangesWithinACaptureIsKeptApart(t *testing.T) {
	b, name := everyConstruct(t), must(filepath.Abs("../testdata/reflashed.pcapng"))
	sameLines(t, lines(b.succeed("export", name, "--to", "csv", "--out", "csv")),
		[]string{"csv/pump.v1.Flow.csv", "csv/pump.v1.EchoRequest.csv", "csv/pump.v1.EchoResponse.csv", "csv/pump.v1.Flow-2.csv"})
	sameLines(t, slices.Concat(b.sheet("pump.v1.Flow")[1][4:], b.sheet("pump.v1.Flow-2")[1][4:], b.sheet("pump.v1.EchoRequest")[2][4:]), []string{"513", "true", "2", "9"})
	sameLines(t, slices.Sorted(maps.Keys(b.exportMCAP(name).Schemas)),
		[]string{"/host/pump/v1/EchoRequest", "/node/pump/v1/EchoResponse", "/node/pump/v1/Flow", "/node/pump/v1/Flow-2"})
}

func TestTheCommandsNameWhatIsWrong(t *testing.T) {
	b := everyConstruct(t)
	whole := string(must(os.ReadFile(b.path(b.save("run.pcapng")))))
	testenv.WriteFiles(t, b.dir, map[string]string{
		"cut.pcapng": whole[:len(whole)-9], "damaged.pcapng": whole + "not a block at all", "raw.pcapng": "\x00\x03raw bytes", "empty.pcapng": "",
		"bare.pcapng": strings.Replace(whole, `"files"`, `"other"`, 1), "old/kept.csv": "mine", "named.bin": whole,
	})
	for _, c := range []struct {
		args, want string
		ok         bool
	}{
		{"decode run.pcapng", `(?m)^05:06:07.004 host id=768 \(0x0300\) tx=9 lab.v2.MoveRequest \{steps: -5\}$`, true},
		{"decode --frame --json named.bin", `\{"time":"2026-03-04T05:06:07.004000Z","from":"host","id":768,`, true},
		{"decode cut.pcapng", `MoveRequest.*\n.*cut off`, true},
		{"decode damaged.pcapng", `MoveError.*\nrho: the capture is damaged at byte \d+`, false},
		{"decode raw.pcapng", `no pcapng`, false},
		{"decode bare.pcapng", `no schema was recorded; give --schema`, true},
		{"decode bare.pcapng --schema schema", `lab.v2.MoveRequest`, true},
		{"export cut.pcapng --to mcap --out cut.mcap", `cut off.*\n.* 5 messages exported`, true},
		{"export damaged.pcapng --to mcap --out damaged.mcap", `7 messages exported.*\n.*damaged at byte`, false},
		{"export run.pcapng --to mcap --out damaged.mcap", `is not empty`, false},
		{"export run.pcapng --to mcap --out old", `is a folder`, false},
		{"export run.pcapng --to csv --out old", `already has kept.csv`, false},
		{"export run.pcapng --to csv --out named.bin", `not a directory`, false},
		{"export empty.pcapng --to csv --out none", `has no messages`, false},
		{"export bare.pcapng --to csv --out given --schema schema", `7 messages exported`, true},
		{"export run.pcapng --out none", `"to" not set`, false},
		{"replay empty.pcapng --listen tcp://127.0.0.1:0", `no frame from a node`, false},
		{"replay run.pcapng --listen 5760", `neither tcp://`, false},
		{"replay run.pcapng --listen tcp://127.0.0.1:0 --speed 0", `above 0`, false},
	} {
		if stdout, stderr, ok := b.run(strings.Fields(c.args)...); ok != c.ok || !regexp.MustCompile(c.want).MatchString(stdout+stderr) {
			t.Errorf("%s succeeded: %v, with\n%s%s", c.args, ok, stdout, stderr)
		}
	}
}
