package editor_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func (c *client) hover(name, marked string) string {
	c.t.Helper()
	var result struct{ Contents struct{ Value string } }
	c.call("textDocument/hover", c.at(name, marked), &result)
	return result.Contents.Value
}

func (c *client) locations(method, name, marked string) (described []string) {
	c.t.Helper()
	var found []location
	c.call("textDocument/"+method, c.at(name, marked), &found)
	for _, at := range found {
		described = append(described, c.describe(at))
	}
	return described
}

func TestHover(t *testing.T) {
	inEachEncoding(t, monorepo, func(t *testing.T, c *client) {
		c.open(rover, units)
		for marked, want := range map[string][]string{
			"ch‸arge":         {"charge: u8 = 80", "Of the battery.", "Offset: 14. Size: 1 byte.", "Unit: %. Range: 0 to 100.", "Formerly level."},
			"message ‸Status": {"message rover.v1.Status", "Size: 31 bytes.", "Id: 0x0200 (512)."},
			"event Status‸":   {"Size: 31 bytes."},
			"v1.Sp‸eed":       {"message units.v1.Speed", `Over the \*ground\*.`, "Size: 3 bytes."},
			"‸Percent":        {"type units.v1.Percent = u8", "Unit: %. Range: 0 to 100."},
			"‸AXES":           {"const units.v1.AXES: u8 = 3", "How many there are.", "Unit: axes."},
			"Mode.R‸UN":       {"Mode.RUN = 1", "Deprecated: walk"},
			"= Mo‸de":         {"enum units.v1.Mode: u8"},
			"‸turn":           {"turn: i32 = 2", "Offset: 4. Size: 4 bytes."},
			"‸Order":          {"union rover.v1.Order", "Size: 8 bytes."},
			"‸Bump":           {"event rover.v1.Bump", "Size: 3 bytes, at least 2.", "derived from its name"},
			"‸side":           {"Offset: 2.", "An extension"},
			"rpc ‸Halt":       {"0x0300 (768)", "0x0301 (769)"},
			"rpc ‸Move":       {"MoveRequest: 5 bytes.", "Transfer: upload."},
			"‸MoveRequest":    {"message rover.v1.MoveRequest", "Size: 5 bytes."},
			"‸request {":      {"message rover.v1.MoveRequest"},
			": ‸Board":        {"service units.v1.Board", "Served by the node"},
			"@‸was":           {`@was("old_name")`},
			"shared/‸motion":  {"Namespace motion.v1, version 1."},
		} {
			contains(t, c.hover(rover, marked), want...)
		}
		contains(t, c.hover(units, "‸serial_no"), "attribute serial_no: u32", "Rpc GetSerialNo")
		equal(t, []string{c.hover(rover, "un‸ion")}, "")

		// An unsaved change in another package moves the field, and a half-typed line after it does not matter.
		c.replace(units, "mm_s: i16", "mm_s: i32")
		c.replace(rover, "gains: f32[AXES]", "gains: f32[")
		contains(t, c.hover(rover, "ch‸arge"), "Offset: 22.")
		if got := c.hover(rover, "‸mode:"); !strings.Contains(got, "mode: units.v1.Mode") || strings.Contains(got, "Offset") {
			t.Errorf("after a field of unknown size, the hover is:\n%s", got)
		}
	})
}

func TestInlayHints(t *testing.T) {
	inEachEncoding(t, monorepo, func(t *testing.T, c *client) {
		c.open(rover)
		params := c.file(rover)
		params["range"] = textRange{position{3, 0}, position{12, 0}}
		var hints []struct {
			Position position
			Label    string
		}
		c.call("textDocument/inlayHint", params, &hints)
		text := c.text(rover)
		for _, hint := range slices.Backward(hints) {
			at := c.offsetOf(c.text(rover), hint.Position)
			text = text[:at] + " ‹" + hint.Label + "›" + text[at:]
		}
		contains(t, unawkward.Replace(text), `message Status ‹31 bytes, id 0x0200› {
    motion: Motion ‹offset 1, 13 bytes›
    // Of the battery.
    charge: Percent = 80 @was("level") ‹offset 14, 1 byte›
    limit: units.v1.Speed ‹offset 15, 3 bytes›
    gains: f32[AXES] ‹offset 18, 12 bytes›
    mode: Mode = Mode.RUN ‹offset 30, 1 byte›
}
union Order ‹8 bytes› { stop: bool = 1 ‹offset 4, 1 byte›  turn: i32 = 2 ‹offset 4, 4 bytes› }
message Log { kind`)
		contains(t, string(c.try("textDocument/inlayHint", c.file(rover)).Result), `"id 0x0300"`, `"3 bytes, at least 2, id 0x`)
	})
}

func TestDefinition(t *testing.T) {
	inEachEncoding(t, monorepo, func(t *testing.T, c *client) {
		c.open(rover)
		for marked, want := range map[string]string{
			": ‸Motion":      "motion.rho:3 Motion",
			"uni‸ts.v1":      "units.rho:4 Speed",
			"‸Percent":       "units.rho:5 Percent",
			"AXES‸":          "units.rho:1 AXES",
			"= ‸Mode":        "units.rho:7 Mode",
			"‸RUN":           "units.rho:7 RUN",
			"‸Board":         "units.rho:9 Board",
			"‸GetSerialNo":   "units.rho:9 serial_no",
			"‸MoveRequest":   "rover.rho:17 Move",
			"{ ‸STATUS":      "rover.rho:4 Status",
			"event ‸Status":  "rover.rho:4 Status",
			"shared/mo‸tion": "motion.rho:1 ",
			"‸f32":           "",
		} {
			equal(t, []string{c.definition(rover, marked)}, want)
		}
		equal(t, []string{c.definition(motion, "‸Speeds")}, "units.rho:6 Speeds")
		equal(t, c.locations("typeDefinition", motion, "‸Speeds"), "units.rho:4 Speed")
		equal(t, c.locations("typeDefinition", motion, "‸axes"), "units.rho:4 Speed")

		var links []struct {
			Range  textRange
			Target string
		}
		c.call("textDocument/documentLink", c.file(rover), &links)
		equal(t, []string{c.covered(rover, links[0].Range), links[0].Target}, `"shared/motion/motion.rho"`, c.uri(motion))
	})
}

func TestReferences(t *testing.T) {
	inEachEncoding(t, monorepo, func(t *testing.T, c *client) {
		c.open(units)
		equal(t, c.locations("references", units, "message ‸Speed"),
			"rover.rho:8 units.v1.Speed", "motion.rho:3 Speed", "motion.rho:3 Speeds", "units.rho:4 Speed", "units.rho:6 Speed")
		equal(t, c.locations("references", units, "[‸AXES"), "rover.rho:9 AXES", "units.rho:1 AXES", "units.rho:6 AXES")
		equal(t, c.locations("references", units, "‸RUN"), "rover.rho:10 RUN", "units.rho:7 RUN")
		equal(t, c.locations("references", rover, "message ‸Status"), "rover.rho:3 STATUS", "rover.rho:4 Status", "rover.rho:15 Status")
		equal(t, c.locations("references", rover, "‸HALT_REQUEST"), "rover.rho:3 HALT_REQUEST", "rover.rho:18 Halt")

		var found []location
		params := c.at(units, "‸Percent")
		params["context"] = object{"includeDeclaration": false}
		c.call("textDocument/references", params, &found)
		equal(t, []string{fmt.Sprint(len(found)), c.describe(found[0])}, "1", "rover.rho:7 Percent")
		c.call("textDocument/documentHighlight", c.at(units, "const ‸AXES"), &found)
		equal(t, []string{fmt.Sprint(len(found)), c.covered(units, found[1].Range)}, "2", "AXES")
	})
}

type documentSymbol struct {
	Name                  string
	Kind                  int
	Range, SelectionRange textRange
	Children              []documentSymbol
}

func TestSymbols(t *testing.T) {
	inEachEncoding(t, monorepo, func(t *testing.T, c *client) {
		c.open(rover)
		c.replace(rover, "rpc Halt {}", "rpc Halt { request { half:")
		var symbols []documentSymbol
		c.call("textDocument/documentSymbol", c.file(rover), &symbols)
		var outline func([]documentSymbol) string
		outline = func(symbols []documentSymbol) (text string) {
			for _, s := range symbols {
				contains(t, c.covered(rover, s.Range), s.Name)
				if text += fmt.Sprint(" ", c.covered(rover, s.SelectionRange), ":", s.Kind); len(s.Children) > 0 {
					text += " {" + outline(s.Children) + " }"
				}
			}
			return text
		}
		contains(t, outline(symbols), " MessageId:10 { STATUS:22 ", " Order:23 { stop:8 turn:8 }",
			" Rover:11 { Status:24 Bump:24 { force:8 extensions:19 { side:8 } } Move:6 { request:23 { steps:8 } } Halt:6 { request:23 { half:8 } } }")

		var found []struct {
			Location      location
			ContainerName string
		}
		c.call("workspace/symbol", object{"query": "btry"}, &found)
		equal(t, []string{fmt.Sprint(len(found)), c.describe(found[0].Location), found[0].ContainerName}, "1", "power.rho:2 Battery", "power.v1")
	})
	c := launch(t, t.TempDir()).initialize(nil)
	c.openAs("a.rho", "message M { a: u8 }")
	contains(t, string(c.try("textDocument/documentSymbol", c.file("a.rho")).Result), `"location":`, `"containerName":"M"`)
}

func TestSemanticTokens(t *testing.T) {
	inEachEncoding(t, monorepo, func(t *testing.T, c *client) {
		c.open(rover)
		c.replace(rover, "union Order { stop", "/* one\n😀 */ union Order { message")
		var result struct{ Data []int }
		c.call("textDocument/semanticTokens/full", c.file(rover), &result)
		var at position
		var seen strings.Builder
		for token := range slices.Chunk(result.Data, 5) {
			if at.Line += token[0]; token[0] > 0 {
				at.Character = 0
			}
			at.Character += token[1]
			if text := c.covered(rover, textRange{at, position{at.Line, at.Character + token[2]}}); text != "/*😀*/" {
				fmt.Fprintf(&seen, "%s=%s%s ", text, c.tokenTypes[token[3]], strings.TrimPrefix(fmt.Sprint("+", token[4]), "+0"))
			}
		}
		contains(t, seen.String(),
			`namespace=keyword rover=namespace v1=namespace include=keyword "shared/motion/motion.rho"=string enum=keyword MessageId=enum+1 STATUS=enumMember+1 0x200=number`,
			`Motion=struct // Of the battery.=comment charge=property+1 Percent=type 80=number @=decorator was=decorator "level"=string`,
			"units=namespace v1=namespace Speed=struct gains=property+1 f32=type+8 AXES=variable+2 mode=property+1 Mode=enum Mode=enum RUN=enumMember+4",
			"/* one=comment 😀 */=comment union=keyword Order=struct+1 message=property+1",
			"MoveRequest=struct", "Rover=interface+1 Board=interface event=keyword Status=struct event=keyword Bump=event+1",
			"rpc=keyword Move=method+1 request=keyword steps=property+1 i32=type+8 upload=keyword")
	})
}
