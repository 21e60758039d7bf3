package editor_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

// page is a document as markdown-it renders it. The cells of a row are joined by "¦", and "↵" is a line break.
type page struct{ Lines, Anchors, Links, Markup []string }

func render(t *testing.T, markdown string) (p page) {
	t.Helper()
	dir := t.TempDir()
	testenv.NodeProject(t, dir)
	testenv.WriteFiles(t, dir, map[string]string{"render.mjs": read(t, "testdata/render.mjs"), "page.md": markdown})
	if err := json.Unmarshal([]byte(testenv.Run(t, dir, "node", "render.mjs", "page.md")), &p); err != nil {
		t.Fatal(err)
	}
	for _, link := range p.Links {
		if !slices.Contains(p.Anchors, strings.TrimPrefix(link, "#")) {
			t.Errorf("the link to %q leads nowhere", link)
		}
	}
	if len(p.Links) == 0 || len(slices.Compact(slices.Sorted(slices.Values(p.Anchors)))) != len(p.Anchors) {
		t.Errorf("there are %d links, to the anchors %q", len(p.Links), p.Anchors)
	}
	return p
}

func document(t *testing.T, schema string) string {
	t.Helper()
	out := t.TempDir()
	testenv.Run(t, "", rho(t), "protocol", "generate", "--target", "markdown", "--out", out, schema)
	return read(t, out, "protocol.md")
}

func TestTheDocumentHasEveryConstruct(t *testing.T) {
	seen := strings.Join(render(t, document(t, "testdata/every.rho")).Lines, "\n") + "\n"
	for _, want := range []string{
		"# pump.v2\nA pump, with one of every construct.\nEach message of this namespace begins with the version byte 2.",
		"0x0200 (512) ¦ Plan ¦ 79 ¦ \n0x0300 (768) ¦ Alarm ¦ 3 ¦ The node",
		"0x0400 (1024) ¦ DoseRequest ¦ 80 ¦ The edge\n0x0401 (1025) ¦ DoseResponse ¦ 4 ¦ The node",
		"0x0500 (1280) ¦ GetTimeRequest ¦ 1 ¦ The node\n0x0501 (1281) ¦ GetTimeResponse ¦ 9 ¦ The edge\n0x0510 (1296) ¦ Midnight ¦ 1 ¦ The edge",
		`### Message Plan
What to pump.
It lasts until:↵- a restart↵- the next plan
Size: 79 bytes. Id: 0x0200 (512). It may grow at its end: a reader needs the first 75 bytes, and reads each extension that is there whole. Used in DoseRequest.
Offset ¦ Size ¦ Field ¦ Type ¦ Unit ¦ Range ¦ Default ¦ Description
0 ¦ 1 ¦ version ¦ u8 ¦  ¦  ¦  ¦ Always 2.
1 ¦ 12 ¦ name ¦ string[12] ¦  ¦  ¦ "none" ¦ 
13 ¦ 11 ¦ doses ¦ units.v1.Volume[<=3] ¦  ¦  ¦  ¦ 
24 ¦ 1 ¦ state ¦ State ¦  ¦  ¦ FAULT ¦ 
25 ¦ 4 ¦ reserved ¦  ¦  ¦  ¦  ¦ Written as zeros, and never read.
29 ¦ 2 ¦ faults ¦ Faults ¦  ¦  ¦ DRY|HOT ¦ 
31 ¦ 12 ¦ target ¦ Target ¦  ¦  ¦  ¦ 
43 ¦ 8 ¦ gains ¦ f32[2] ¦  ¦ -0.5 to 1.5 ¦  ¦ 
51 ¦ 24 ¦ names ¦ (string[12])[2] ¦  ¦  ¦  ¦ 
75 ¦ 1 ¦ limit ¦ u8 ¦ % ¦ 0 to 100 ¦ 80 ¦ Extension.↵Formerly cap, most.
76 ¦ 3 ¦ inlet ¦ i16? ¦ kPa ¦  ¦  ¦ Extension.↵Deprecated: use target`,
		"It is open: any other tag is an unknown arm, whose 8 bytes are kept. Used in Plan.",
		"1 ¦ 3 ¦ volume ¦ units.v1.Volume ¦  ¦  ¦ \n7 ¦ 1 ¦ level ¦ u8 ¦ % ¦ 0 to 100 ¦ Of the tank.",
		"### Union Closed\nSize: 5 bytes. The tag is a u32 at offset 0, and the arm is at offset 4. A reader refuses any other tag.",
		"Type: i8. A value with no name passes through. Used in Plan, DoseError.",
		"0 ¦ OFF ¦ At rest.\n-1 ¦ FAULT ¦ Formerly BROKEN.↵In C, PUMP_FAULT.",
		"Mask ¦ Name\n0x0001 ¦ DRY\n0x0002 ¦ HOT",
		"DOSES ¦ u8 ¦ 3 ¦ doses ¦ How many doses a plan has.\nLABEL ¦ string[64] ¦ \"a|b\" ¦  ¦ \nSTRICT ¦ bool ¦ true ¦  ¦ Deprecated: it always is",
		"### Service Pump\nPumps.\nThe node serves it, and the edge uses it. It inherits from Board.",
		"Dose ¦ rpc ¦ 0x0400 (1024) ¦  ¦ Runs a plan.\nUpdate ¦ rpc, upload ¦ 0x0410 (1040) ¦  ¦ \nReadLog ¦ rpc, download",
		"Tick ¦ event ¦ 0x0310 (784) ¦ Board ¦ Once a second.\nAlarm ¦ event ¦ 0x0300 (768) ¦  ¦ When a fault begins.",
		"### Service Clock\nThe edge serves it, and the node uses it.",
		"Request ¦ 0x0400 (1024) ¦ DoseRequest ¦ 80\nResponse ¦ 0x0401 (1025) ¦ DoseResponse ¦ 4\n" +
			"Failure ¦ 0x0FFF (4095) ¦ The byte 1, then an i32 code, then DoseError if the handler failed ¦ 5 or 7",
		"#### Message DoseError\nIt did not start.",
		"bytes go to the node after the request", "bytes come from the node before the response",
		"### Rpc GetSerial", "### Rpc GetSpeed", "### Rpc SetSpeed",
		"### Rpc Alone\nThe edge calls it. Its ids are derived from its name.",
		"# units.v1\nEach message of this namespace begins with the version byte 1.",
		"1 ¦ 2 ¦ ml ¦ u16 ¦ ml ¦ ",
	} {
		if !strings.Contains(seen, want) {
			t.Errorf("the document lacks:\n%s", want)
		}
	}
	if t.Failed() {
		t.Log(seen)
	}
}

func TestACommentStaysTextInTheDocument(t *testing.T) {
	texts := []string{
		`a | b \| c \\| d \`, "`", "``` x", "~~~", "| x |", "|---|", "---", "***", "===", "___", "# x #", "> x", "- x", "+ x", "* x", "1. x", "1) x", "-",
		"<b>x</b></td></table>", "<!-- x", `<a id="m">`, "&amp; &#124;", "[x](#nowhere)", "![x](y)", "[x]: y", "*x* _x_ __x__ ~~x~~ snake_case_", "$x$", "<br>", "𝛒",
	}
	var schema strings.Builder
	for i, text := range texts {
		fmt.Fprintf(&schema, "// %[2]s\nmessage M%[1]d @deprecated(%[2]q) {\n// %[2]s\n//\n// %[2]s\na: u8 @unit(%[2]q)\nb: string = %[2]q\nc: E\n}\n", i, text)
	}
	schema.WriteString("enum E {\n/* one\r\ttwo \x1b[2J\u2028 */\nA = 1 }")
	dir := t.TempDir()
	testenv.WriteFiles(t, dir, map[string]string{"a.rho": schema.String()})
	p := render(t, document(t, filepath.Join(dir, "a.rho")))
	seen := strings.Join(p.Lines, "\n")
	for i, text := range texts {
		for _, want := range []string{
			fmt.Sprintf("### Message M%d\n%s\nDeprecated: %[2]s\nSize", i, text),
			fmt.Sprintf("\n1 ¦ 1 ¦ a ¦ u8 ¦ %[1]s ¦  ¦ %[1]s↵%[1]s\n2 ¦ 64 ¦ b ¦ string[64] ¦  ¦ %[1]q ¦ \n", text),
		} {
			if !strings.Contains(seen, want) {
				t.Errorf("the document lacks:\n%s", want)
			}
		}
	}
	if !strings.Contains(seen, "1 ¦ A ¦ one two \uFFFD[2J") {
		t.Error("the comment of several lines is not in its cell")
	}
	// Ours are the banner, "version" in each table, and each "Deprecated:".
	if len(p.Markup) != 1+4*len(texts) {
		t.Errorf("the document has this markup: %v", p.Markup)
	}
}

func TestTheExamplesDocumentIsFresh(t *testing.T) {
	saved := read(t, "../../examples/motor/motorv1/protocol.md")
	if render(t, saved); saved != document(t, "../../examples/motor/motorv1/motor.rho") {
		t.Error("it is stale; in examples/motor/motorv1, run: rho protocol generate --target markdown --out . motor.rho")
	}
}

func TestCleanRemovesTheDocumentOfANamespaceThatIsGone(t *testing.T) {
	dir := t.TempDir()
	testenv.WriteFiles(t, dir, map[string]string{"a.rho": "namespace a.v1", "b.rho": "namespace b.v1"})
	generate := []string{"protocol", "generate", "--target", "markdown", "--out", "out", "--clean", "a.rho"}
	contains(t, testenv.Run(t, dir, rho(t), append(generate, "b.rho")...), "out/a/v1/protocol.md", "out/b/v1/protocol.md")
	testenv.Run(t, dir, rho(t), generate...)
	left, _ := filepath.Glob(filepath.Join(dir, "out/*/*/*.md"))
	equal(t, left)
}
